"""Reads a corpus from CSV with named columns."""

import csv
import re
import zlib
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from stream_app.errors import DocumentError
from stream_app.sources.files import Files
from stream_app.sources.opening import as_text, open_bytes, to_utf8, undecodable
from stream_app.sources.record import Body, Record

TABLES = (".csv", ".tsv")

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 20
_SINGLE = ("id", "title", "text", "lang", "source", "format")
_NUMBERED = {"summaries": r"summar(y|ies)[ _.-]*\d*", "headlines": r"headlines?[ _.-]*\d*"}

Columns = dict[str, list[int]]


def read_table(path: Path, fields: Mapping[str, str], files: Files) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * files.max_bytes))
    try:
        with open_bytes(path) as stream, as_text(stream, files.encoding) as text:
            yield from _rows(text, str(path), fields, files)
    except DocumentError as error:
        yield Record(str(path), error)
    except UnicodeError:
        yield Record(str(path), undecodable(files.encoding))
    except (OSError, EOFError, zlib.error) as error:
        yield Record(str(path), _invalid(getattr(error, "strerror", None) or str(error)))


def _rows(text: TextIO, file: str, fields: Mapping[str, str], files: Files) -> Iterator[Record]:
    header_line, delimiter, header = _find_header(text, fields.get("text", "text"))
    columns = _columns(header, fields)
    rows = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = header_line + rows.line_num + 1
        try:
            if (cells := next(rows, None)) is None:
                return
        except csv.Error as error:
            raise _invalid(f"line {line}: broken quoting ({error}), so the rest was not read") from None
        if any(map(str.strip, cells)) and list(map(_plain, cells)) != header:
            yield Record(file, _body(cells, len(header), columns, files), line)


def _find_header(text: TextIO, text_column: str) -> tuple[int, str, list[str]]:
    """Find the first line, and the delimiter, that give a column with the text column's name."""
    for number, line in enumerate(islice(text, _HEADER_WITHIN), 1):
        for delimiter in _DELIMITERS:
            cells = csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True)
            if _plain(text_column) in (header := list(map(_plain, chain(*cells)))):
                return number, delimiter, header
    raise _invalid(f"no column is named {text_column!r}; name yours with --field text=COLUMN")


def _columns(header: list[str], fields: Mapping[str, str]) -> Columns:
    columns: Columns = {}
    for name in (*_SINGLE, *_NUMBERED):
        pattern = re.escape(_plain(fields[name])) if name in fields else _NUMBERED.get(name, name)
        columns[name] = [place for place, cell in enumerate(header) if cell and re.fullmatch(pattern, cell)]
        if fields.get(name) and not columns[name]:
            raise _invalid(f"no column is named {fields[name]!r}")
        if name in _SINGLE and len(columns[name]) > 1:
            raise _invalid(f"two columns are named {header[columns[name][0]]!r}")
    return columns


def _body(cells: list[str], width: int, columns: Columns, files: Files) -> Body:
    if any(map(str.strip, cells[width:])):
        return _invalid(
            f"{len(cells)} cells under {width} columns; put quotes around text with the delimiter"
        )
    if isinstance(problem := to_utf8("".join(cells), files.encoding, files.max_bytes), DocumentError):
        return problem
    body: dict[str, Any] = {}
    for name, places in columns.items():
        values = [value for place in places if place < len(cells) and (value := cells[place].strip())]
        body[name] = values if name in _NUMBERED else next(iter(values), None)
    return body | {"text": body["text"] or ""}


def _plain(name: str) -> str:
    return name.strip().strip("\ufeff").casefold()


def _invalid(cause: str) -> DocumentError:
    return DocumentError("invalid_document", cause)
