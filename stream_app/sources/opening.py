"""Opens files and standard input, gzipped or not, as bytes or as text."""

import gzip
import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from stream_app.errors import DocumentError, UserError
from stream_app.messages.reader import SizeLimit

STDIN = Path("-")
STDIN_NAME = "stdin"


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    # Not sys.stdin, whose lock aborts the interpreter's exit if a thread is still waiting for input.
    with open(0, "rb", closefd=False) if path == STDIN else path.open("rb") as stream:
        if stream.peek().startswith(b"\x1f\x8b"):
            yield gzip.GzipFile(fileobj=stream)  # type: ignore[misc]
        else:
            yield stream


def encoding_of(stream: io.BufferedReader, named: str | None) -> str:
    """The named encoding, else the one that a byte-order mark stands for, else UTF-8."""
    return named or json.detect_encoding(stream.peek(4)[:4])


def as_text(stream: io.BufferedReader, encoding: str | None) -> io.TextIOWrapper:
    """Text with plain line ends. `to_utf8` reports undecodable bytes later, for their record alone."""
    return io.TextIOWrapper(stream, encoding_of(stream, encoding), errors="surrogateescape")


def to_utf8(
    text: str, encoding: str | None, max_bytes: int, max_html_bytes: int = 0
) -> bytes | DocumentError:
    try:
        encoded = text.encode()
    except UnicodeEncodeError:
        return undecodable(encoding)
    limit = SizeLimit(max_bytes, max_html_bytes or max_bytes)
    return encoded if len(encoded) <= limit.largest else limit.error()


def undecodable(encoding: str | None) -> DocumentError:
    cause = f"not valid {encoding or 'UTF-8'}; name the file's encoding with --encoding, such as cp1252"
    return DocumentError("invalid_encoding", cause)


def check_encoding(name: str | None) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), name or "utf-8")
    except LookupError:
        raise UserError(f"unknown encoding {name!r}; try a name such as cp1252, gb18030 or utf-16") from None
