"""A table's cells as text, for the terminal and the report alike. Scores are in percent."""

from collections.abc import Sequence
from typing import NamedTuple

from stream_app.training.scoring.comparison import Estimate, Row, Table

LEGEND = "Scores in percent. ± is half the 95% interval. ▲ ▼: better or worse than the baseline (p < 0.05)."


class Grid(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    labels: int  # the number of columns on the left that label a row


def grids(table: Table) -> list[Grid]:
    """The systems side by side for each corpus and language, if there are several, and then their ranking."""
    return [_side_by_side(table), _ranking(table)] if len(table.rows) > 1 else [_ranking(table)]


def overview(tables: Sequence[Table]) -> Grid:
    """Every measure side by side, over all documents. The tables must be about the same systems."""
    first = tables[0]
    names = sorted(first.overall, key=lambda name: -first.gain(first.overall[name]))
    rows = [[name, *(_short(table, table.overall[name]) for table in tables)] for name in names]
    title = f"{first.subject.capitalize()}: all measures, against {first.baseline}"
    return Grid(title, ["system", *(table.measure.title for table in tables)], rows, 1)


def _side_by_side(table: Table) -> Grid:
    def cells(row: Row) -> list[str]:
        scores = (_short(table, row.systems[name]) if name in row.systems else "" for name in table.overall)
        return [row.label, row.language or "", str(row.documents), *scores]

    title = f"{_title(table)}, against {table.baseline}"
    return Grid(title, ["corpus", "lang", "docs", *table.overall], list(map(cells, table.rows)), 3)


def _ranking(table: Table) -> Grid:
    def cells(name: str) -> list[str]:
        each = table.overall[name]
        interval = f"{100 * each.low:.1f} to {100 * each.high:.1f}"
        test = [f"{100 * each.difference:+.1f}{_mark(table, each)}", f"{each.p:.4f}"]
        own = [name, str(each.documents), f"{100 * each.mean:.1f}", interval]
        return own + (["", ""] if name == table.baseline else test)

    names = sorted(table.overall, key=lambda name: -table.gain(table.overall[name]))
    title = f"{_title(table)}, {table.rows[-1].corpus or 'mean of the corpora'}"
    header = ["system", "docs", "score", "95% interval", f"against {table.baseline}", "p"]
    return Grid(title, header, list(map(cells, names)), 1)


def _title(table: Table) -> str:
    return f"{table.subject.capitalize()}: {table.measure.title}"


def _short(table: Table, estimate: Estimate) -> str:
    return f"{100 * estimate.mean:.1f} ±{50 * (estimate.high - estimate.low):.1f}{_mark(table, estimate)}"


def _mark(table: Table, estimate: Estimate) -> str:
    return {1: " ▲", 0: "  ", -1: " ▼"}[table.standing(estimate)]
