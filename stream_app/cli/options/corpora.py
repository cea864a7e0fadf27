"""The arguments that name corpora, and the flags that say how to read them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stream_app.cli.options.documents import READING, flag, parse_fields
from stream_app.cli.options.files import Encoding
from stream_app.cli.options.groups import option_group
from stream_app.cli.output.terminal import warn
from stream_app.errors import UserError

if TYPE_CHECKING:
    from stream_app.training.corpora.example import Example, Target
    from stream_app.training.settings import Settings

_HELP = "JSON Lines or CSV files, or folders."


@dataclass
class Corpora:
    paths: Annotated[
        list[Path], typer.Argument(metavar="CORPUS", help=_HELP, show_default=False, readable=False)
    ]
    field: Annotated[
        list[str] | None,
        flag("field", "A field's path or column, as in summaries=abstract.", READING, metavar="NAME=PATH"),
    ] = None
    encoding: Encoding = None
    max_bytes: Annotated[
        int, flag("max-document-bytes", "Refuse larger records.", READING, min=1, max=10**9, metavar="N")
    ] = 1_000_000
    had_problems = False

    def read(self, needs: Sequence["Target"], settings: "Settings") -> list["Example"]:
        from stream_app.training.corpora.reader import CorpusReader

        reader = CorpusReader(self._report, parse_fields(self.field or []), self.encoding, self.max_bytes)
        examples = reader.read(self.paths, needs)
        if not examples:
            raise typer.Exit(1)  # The reader has said why.
        names = dict.fromkeys(example.corpus for example in examples)
        if unknown := [name for name in settings.corpus_weights if name not in names]:
            raise UserError(
                f"--corpus-weight: no corpus is named {unknown[0]!r}; they are {', '.join(names)}"
            )
        return examples

    def check_output(self, path: Path) -> None:
        """Check an output path before the work begins, so that a mistyped name wastes no time."""
        if path.is_dir():
            raise UserError(f"{path}: a folder, not a file")
        if not path.parent.is_dir():
            raise UserError(f"{path}: there is no folder {path.parent}")
        if path.exists() and any(each.exists() and path.samefile(each) for each in self.paths):
            raise UserError(f"{path}: writing it would overwrite a corpus")

    def _report(self, problem: str) -> None:
        self.had_problems = True
        warn(problem)


with_corpora = option_group("corpora", Corpora)
