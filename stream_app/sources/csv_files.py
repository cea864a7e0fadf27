"""Streams the rows of a CSV file as JSON objects, so that they are mapped like any other record."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple, TextIO

from stream_app.errors import DocumentError
from stream_app.messages.codecs import exact_json
from stream_app.messages.document import Document
from stream_app.messages.field_map import FieldMap
from stream_app.messages.reader import SizeLimit
from stream_app.sources.opening import to_utf8
from stream_app.sources.record import Body, Record
from stream_app.sources.tables import DELIMITERS, HEADER_WITHIN, BrokenQuoting, header_cells, read_rows


class NoHeader(DocumentError):
    """A table that may hold something other than documents."""


class Header(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]


def read_csv(
    text: TextIO, file: str, encoding: str | None, limit: SizeLimit, fields: FieldMap
) -> Iterator[Record]:
    # Room for a cell that is too large, so that it costs one row and not the rest of the file.
    csv.field_size_limit(max(csv.field_size_limit(), 5 * limit.largest))
    if (header := find_header(islice(text, HEADER_WITHIN), fields)) is None:
        cause = f"no column is named {fields.sources('text')[0]!r}; name yours with --field text=COLUMN"
        raise NoHeader("invalid_document", cause)
    keys = _keys(header.cells, fields)
    try:
        for line, cells in read_rows(text, *header):
            yield Record(file, _body(cells, keys, encoding, limit), line)
    except BrokenQuoting as error:
        raise _invalid(f"line {error.line}: broken quoting ({error}), so the rest was not read") from None


def find_header(lines: Iterable[str], fields: FieldMap) -> Header | None:
    """The first line, and the delimiter, that give a column for the text."""
    wanted = {name.casefold() for name in fields.sources("text")}
    for number, line in enumerate(lines, 1):
        readings = (Header(number, each, header_cells(line, each)) for each in DELIMITERS)
        if found := [each for each in readings if not wanted.isdisjoint(map(str.casefold, each.cells))]:
            return max(found, key=lambda each: len(each.cells))
    return None


def _keys(columns: list[str], fields: FieldMap) -> list[str]:
    """Each column's name, as the mapping spells it, because letter case does not count in a header."""
    paths = [path for name in (*Document.model_fields, *fields.paths) for path in fields.sources(name)]
    spellings = {path.casefold(): path for path in paths}
    keys = [spellings.get(column.casefold(), column) for column in columns]
    counts = Counter(keys)
    for sources in filter(None, fields.paths.values()):
        if not any(counts[spellings[path.casefold()]] for path in sources):
            raise _invalid(f"no column is named {sources[0]!r}")
    if twice := [path for name in Document.model_fields for path in fields.sources(name) if counts[path] > 1]:
        raise _invalid(f"two columns are named {twice[0]!r}")
    return keys


def _body(cells: list[str], keys: list[str], encoding: str | None, limit: SizeLimit) -> Body:
    if any(cells[len(keys) :]):
        return _invalid(
            f"{len(cells)} cells under {len(keys)} columns; put quotes around text with the delimiter"
        )
    if isinstance(problem := to_utf8("".join(cells), encoding, *limit), DocumentError):
        return problem
    row: dict[str, list[Any]] = {key: [] for key in keys if key}
    for key, cell in zip(keys, cells, strict=False):
        if key and cell:
            row[key].append(cell)
    # Columns that share a name, such as a corpus's summaries, become a list.
    return exact_json.dumps({key: each if each[1:] else next(iter(each), None) for key, each in row.items()})


def _invalid(cause: str) -> DocumentError:
    return DocumentError("invalid_document", cause)
