"""Prints a list of things: as a table on a terminal, otherwise as JSON Lines."""

import json
import sys
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from rich.table import Column, Table

from stream_app.cli.output.terminal import harmless, make_console

Cell = str | list[str]


def utc_time(timestamp_ms: int) -> str:
    try:
        return f"{datetime.fromtimestamp(timestamp_ms / 1000, UTC):%Y-%m-%d %H:%M:%S}"
    except (ValueError, OverflowError, OSError):  # Any client can write any timestamp.
        return "?"


def printed_json(as_json: bool, objects: Iterable[dict[str, Any]]) -> bool:
    """Print JSON Lines if they were asked for or the output is not a terminal, and say whether it did."""
    if wanted := as_json or not sys.stdout.isatty():
        sys.stdout.writelines(f"{json.dumps(each)}\n" for each in objects)
    return wanted


def print_table(titles: Sequence[str], rows: Sequence[Sequence[Cell]], notes: Iterable[str]) -> None:
    console = make_console()
    table = Table(*(Column(title, overflow="fold") for title in titles), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*("\n".join(map(harmless, [cell] if isinstance(cell, str) else cell)) for cell in row))
    if rows:
        console.print(table)
    for note in notes:
        console.print(harmless(note), soft_wrap=True)
