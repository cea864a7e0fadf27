"""Reads and writes watchlist files: one term a line, or a CSV table of entries."""

import csv
import gzip
import io
import os
import re
import unicodedata
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from stream_app.errors import UserError
from stream_app.focus.entries import (
    DEFAULT_LIST,
    MAX_ENTRIES,
    Entry,
    Term,
    check_list_name,
    unsupported_syntax,
)
from stream_app.focus.watchlist import Watchlist
from stream_app.sources.opening import as_text, check_encoding, open_bytes, undecodable
from stream_app.sources.tables import (
    DELIMITERS,
    HEADER_WITHIN,
    BrokenQuoting,
    escape_formula,
    header_cells,
    read_rows,
    unescape_formula,
)
from stream_app.text.unicode.folding import fold

COLUMNS = ("name", "aliases", "exclude", "with", "match", "list", "focus")
MAX_FILE_CHARS = 50_000_000
MAX_WARNINGS = 20

_COMMENT = re.compile(r"(?:#+|//)(?:\s|$)")
_CONTROL = re.compile(r"[\x00-\x1f]")
_BETWEEN_VALUES = re.compile(r"[|\n]")
_TRUTH = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(("no", "n", "false", "0"), False)

_Row = tuple[int, dict[str, str]]  # a line's number, and its cells by column


def load_watchlist(
    *paths: str | os.PathLike[str], encoding: str | None = None, focus: bool = False
) -> Watchlist:
    """A watchlist of the entries in these files. A line that may not mean what it says gives a warning."""
    return Watchlist(
        each for path in paths for each in read_entries(Path(path), encoding, warnings.warn, focus)
    )


def read_entries(
    path: Path,
    encoding: str | None,
    warn: Callable[[str], None],
    focus: bool = False,
    list_name: str | None = None,
) -> list[Entry | Term]:
    """`focus` and `list_name` are for rows that do not say. With a list's name, a plain line is an entry."""
    if list_name is not None:
        check_list_name(list_name)
    lines, doubts = _read_text(path, encoding).split("\n"), list[str]()
    entries: dict[Entry | Term, None] = {}
    header = _find_header(lines, path, doubts)
    for number, cells in _table_rows(lines, *header, path) if header else _plain_rows(lines, 0, path):
        if _COMMENT.match(cells.get("name", "")):
            doubts.append(f"{path}:{number}: skipped as a comment")
            continue
        try:
            entry = _entry(cells, focus, list_name) if header or list_name else Term(cells["name"])
        except UserError as error:
            raise UserError(f"{path}:{number}: {error}") from None
        doubts += (f"{path}:{number}: {doubt}" for doubt in unsupported_syntax(entry))
        entries[entry] = None
        if len(entries) > MAX_ENTRIES:
            raise UserError(f"{path}: a watchlist is limited to {MAX_ENTRIES:,} entries")
    if not entries:
        raise UserError(f"{path} holds no names; `watchlist clear` removes the watchlist")
    spellings: dict[str, str] = {}
    for name in dict.fromkeys(entry.list for entry in entries):
        if (first := spellings.setdefault(fold(name).strip("."), name)) != name:
            doubts.append(f"{path}: {first!r} and {name!r} are two different lists")
    for doubt in doubts[:MAX_WARNINGS]:
        warn(doubt)
    if len(doubts) > MAX_WARNINGS:
        warn(f"{path}: and {len(doubts) - MAX_WARNINGS:,} more warnings")
    return list(entries)


def format_table(entries: Iterable[Entry | Term]) -> str:
    """A table that `read_entries` reads back. A plain term becomes the entry that is most like it."""
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow(COLUMNS)
    for each in entries:
        entry = each if isinstance(each, Entry) else Entry(each.name, match="exact", focus=True)
        values = ("|".join(values) for values in (entry.aliases, entry.exclude, entry.with_))
        cells = (entry.name, *values, entry.match, entry.list, "yes" if entry.focus else "")
        writer.writerow(map(escape_formula, cells))
    return text.getvalue()


def _read_text(path: Path, encoding: str | None) -> str:
    check_encoding(encoding)
    try:
        with open_bytes(path) as stream:
            text = as_text(stream, encoding).read(MAX_FILE_CHARS + 1)
        text.encode()
    except UnicodeError:
        raise UserError(f"{path}: {undecodable(encoding)}") from None
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise UserError(f"{path}: the gzip data is damaged") from None
    if len(text) > MAX_FILE_CHARS:
        raise UserError(f"{path}: a watchlist is limited to {MAX_FILE_CHARS:,} characters")
    return text.replace("\ufeff", "")


def _find_header(lines: list[str], path: Path, doubts: list[str]) -> tuple[int, str, list[str]] | None:
    """The number of the header's line, its delimiter and its columns. A plain list has none."""
    is_sheet, above = not {".csv", ".tsv"}.isdisjoint(map(str.lower, path.suffixes)), 0
    for number, line in enumerate(lines[:HEADER_WITHIN], 1):
        readings = [(delimiter, header_cells(line.casefold(), delimiter)) for delimiter in DELIMITERS]
        delimiter, cells = max(readings, key=lambda each: (len(set(each[1]) & set(COLUMNS)), len(each[1])))
        known = [cell for cell in cells if cell in COLUMNS]
        # Further down a plain list, "name" is a term like any other.
        if "name" in known and (len(known) > 1 or is_sheet or not above):
            if len(set(known)) < len(known):
                raise UserError(f"{path}:{number}: two columns are named {max(known, key=known.count)!r}")
            if above:
                doubts.append(f"{path}:{number}: the lines above this header are skipped")
            if unknown := [cell for cell in cells if cell and cell not in COLUMNS]:
                names = ", ".join(unknown)[:200]
                doubts.append(f"{path}:{number}: not read: {names}; the columns are {', '.join(COLUMNS)}")
            return number, delimiter, cells
        if known and len(cells) > 1 and (is_sheet or len(known) > 1):
            raise UserError(f"{path}:{number}: this looks like a header, but no column is called name")
        above += bool(line.strip(f" {DELIMITERS}")) and not line.startswith(("sep=", "#"))
    if is_sheet and any(len(header_cells(line, each)) > 1 for line in lines[:2] for each in DELIMITERS):
        doubts.append(f"{path}: no column is called name, so each whole line is one term")
    return None


def _plain_rows(lines: list[str], skipped: int, path: Path) -> Iterator[_Row]:
    for number, line in enumerate(map(str.strip, lines[skipped:]), skipped + 1):
        if _CONTROL.search(line):
            raise UserError(f"{path}:{number}: a tab or control character; a table needs a header with name")
        # A spreadsheet quotes a name that holds a comma or a quote.
        if len(line) > 1 and line[0] == line[-1] == '"':
            line = line[1:-1].replace('""', '"').strip()
        if line:
            yield number, {"name": line}


def _table_rows(
    lines: list[str], header_line: int, delimiter: str, header: list[str], path: Path
) -> Iterator[_Row]:
    if len(header) == 1:
        # With one column, nothing shows which delimiter the spreadsheet would have quoted.
        yield from _plain_rows(lines, header_line, path)
        return
    rest = (f"{line}\n" for line in lines[header_line:])
    try:
        for number, cells in read_rows(rest, header_line, delimiter, header, strict=False):
            if any(cells[len(header) :]) and not _COMMENT.match(cells[0]):
                cause = f"{len(cells)} cells under {len(header)} columns; quote a value with {delimiter!r}"
                raise UserError(f"{path}:{number}: {cause}")
            if any("\n" in cell and delimiter in cell for cell in cells):
                raise BrokenQuoting(number, "a quote is not closed on its line")
            named = dict(zip(header, cells, strict=False))
            yield number, {"name": cells[0]} if _COMMENT.match(cells[0]) else named
    except BrokenQuoting as error:
        raise UserError(f"{path}:{error.line}: broken quoting: {error}") from None


def _entry(row: dict[str, str], focus: bool, list_name: str | None) -> Entry:
    cells = {column: unescape_formula(cell) for column, cell in row.items()}
    if _CONTROL.search("".join("".join(cells.values()).split())):
        raise UserError("this row has a control character")
    if not cells.get("name"):
        raise UserError("this row has no name")
    if (wanted := _TRUTH.get(cells["focus"].casefold()) if cells.get("focus") else focus) is None:
        raise UserError(f"focus must be yes or no, not {cells['focus'][:40]!r}")
    return Entry(
        " ".join(cells["name"].split()),
        _values(cells.get("aliases")),
        _values(cells.get("exclude")),
        _values(cells.get("with")),
        cells.get("match", "").casefold() or "forms",  # type: ignore[arg-type]
        unicodedata.normalize("NFC", cells.get("list") or list_name or DEFAULT_LIST),
        wanted,
    )


def _values(cell: str | None) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, _BETWEEN_VALUES.split(cell)))) if cell else ()
