"""Streams the records of JSON Lines, of a JSON array, or of objects that span lines."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import TextIO

from stream_app.errors import DocumentError
from stream_app.messages.reader import SizeLimit
from stream_app.sources.json_values import RawValue, split_lines, split_values, split_wrapped
from stream_app.sources.opening import to_utf8
from stream_app.sources.record import Record

PIECE_CHARS = 1 << 16

_OPENS_ARRAY = re.compile(r"\s*\[\s*([]{]|$)")
_CONTINUES_OBJECT = re.compile(r'\s*["},]|[ \t]+[^\s{]')
_CUT_SHORT = "not valid JSON: the file ends inside a bracket or a quote, so nothing from here on was read"


def read_json(stream: TextIO, file: str, encoding: str | None, limit: SizeLimit) -> Iterator[Record]:
    def records(values: Iterable[RawValue], counted: bool = False) -> Iterator[Record]:
        for item, value in enumerate(values, 1):
            if not value.closed:
                yield Record(file, DocumentError("invalid_json", _CUT_SHORT), value.line)
            elif (text := value.text).strip():
                yield Record(file, to_utf8(text, encoding, *limit), value.line, item if counted else None)

    chunks, line = _chunks(stream), 1
    # Blank lines, comments and other junk at the top say nothing about the layout.
    while (first := next(chunks, "")) and not first.lstrip().startswith(("{", "[")):
        yield from records(islice(split_lines(chain([first], chunks), line, limit.largest), 1))
        line += 1
    opening, spans_lines = _look_ahead(first, chunks)
    split = split_values if spans_lines else split_lines
    yield from records(split(chain(opening, chunks), line, limit.largest), counted=spans_lines)


def read_wrapped(
    stream: TextIO, file: str, encoding: str | None, limit: SizeLimit, path: str
) -> Iterator[Record]:
    """The records of the array at `path`. A file may hold several wrappers, such as the pages of an API."""
    items = count(1)
    for value in split_wrapped(_chunks(stream), path, limit.largest):
        if isinstance(value, int):
            yield Record(file, DocumentError("invalid_document", f"no array at {path!r} (--records)"), value)
        elif value.closed:
            yield Record(file, to_utf8(value.text, encoding, *limit), value.line, next(items))
        else:
            yield Record(file, DocumentError("invalid_json", _CUT_SHORT), value.line)


def _look_ahead(first: str, chunks: Iterator[str]) -> tuple[list[str], bool]:
    """The chunks read so far, and whether they open something other than JSON Lines.

    A complete first line is enough, so that a live pipe is not held up. A broken first line must not be
    taken for the start of an object that spans the lines after it.
    """
    opening = [first]
    if not first.lstrip().startswith("{") or first.rstrip().endswith("}"):
        return opening, bool(_OPENS_ARRAY.match(first))
    for chunk in chunks:
        starts_line = opening[-1].endswith("\n")
        opening.append(chunk)
        if starts_line and chunk.strip():
            return opening, bool(_CONTINUES_OBJECT.match(chunk))
        if len(opening) > 16 or chunk.rstrip().endswith("}"):
            break
    return opening, False


def _chunks(stream: TextIO) -> Iterator[str]:
    """Lines, with long ones in several chunks, none of which ends in the middle of an escape."""
    while chunk := stream.readline(PIECE_CHARS):
        if chunk.endswith("\\") and (len(chunk) - len(chunk.rstrip("\\"))) % 2:
            chunk += stream.read(1)
        # Joining files leaves byte-order marks between them.
        yield chunk.removeprefix("\ufeff") if chunk.startswith(("\ufeff{", "\ufeff[", "\ufeff\n")) else chunk
