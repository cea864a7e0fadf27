"""Writes summaries as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Callable, Iterable
from typing import Any

from stream_app.cli.output.summaries import write_lines
from stream_app.cli.output.terminal import harmless
from stream_app.messages.codecs import exact_json
from stream_app.sources.tables import escape_formula

COLUMNS = (
    *("id", "headline", "summary", "keywords", "watchlist", "language", "script"),
    *("lang", "source", "url", "published", "truncated", "model", "meta"),
)


def table_printer() -> Callable[[bytes], None]:
    """Prints the header, and returns a function that takes summaries as JSON Lines and prints their rows."""
    # Excel takes a file for UTF-8 only if it has a byte-order mark.
    write_lines("\ufeff".encode() + _rows([COLUMNS]))

    def show(lines: bytes) -> None:
        messages = (exact_json.loads(line.decode()) for line in lines.splitlines())
        write_lines(_rows([_cell(name, message.get(name)) for name in COLUMNS] for message in messages))

    return show


def _cell(name: str, value: Any) -> str:
    if name in ("keywords", "watchlist"):
        value = "|".join(value or ())
    text = "" if value is None else value if isinstance(value, str) else exact_json.dumps(value).decode()
    return escape_formula(harmless(text))


def _rows(rows: Iterable[Iterable[str]]) -> bytes:
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().encode(errors="replace")
