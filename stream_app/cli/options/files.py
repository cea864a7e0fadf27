"""The arguments of the commands that read files."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stream_app.cli.options.documents import READING, Reader, flag
from stream_app.cli.output.terminal import warn
from stream_app.errors import UserError

if TYPE_CHECKING:
    from stream_app.sources.record import Record

Paths = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="FILE",
        help="Folders, or JSON Lines, JSON, CSV, text, HTML or feed files. Without any, standard input.",
        show_default=False,
        readable=False,
    ),
]
Encoding = Annotated[
    str | None, flag("encoding", "The files' encoding, if not UTF-8.", READING, metavar="NAME")
]
AsJson = Annotated[bool, flag("json", "Print JSON Lines on a terminal too.")]
Jobs = Annotated[
    int | None, flag("jobs", "Processes for large input. One a core unless set.", min=1, max=256, metavar="N")
]


def are_several(paths: list[Path] | None) -> bool:
    """Whether a line's number alone would not tell which document is meant."""
    from stream_app.sources.files import is_folder

    return paths is not None and (len(paths) > 1 or is_folder(paths[0]))


def read_records(paths: list[Path] | None, reader: Reader, encoding: str | None) -> Iterator["Record"]:
    from stream_app.messages.codecs.codec import PLAIN_TEXT
    from stream_app.sources.files import Files
    from stream_app.sources.opening import STDIN

    if not paths and os.isatty(0):
        raise UserError("name a file, pipe documents in, or give - to type them")
    is_plain, limit = reader.codec is PLAIN_TEXT, reader.limit
    files = Files(encoding, limit.text, is_plain, _report_skip, limit.html, reader.fields, reader.records)
    return files.records(paths or [STDIN])


def _report_skip(path: Path) -> None:
    warn(f"{path}: skipped, as its name or its columns do not say that it holds documents")
