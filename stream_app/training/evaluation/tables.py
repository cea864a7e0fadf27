"""A table's cells as text, for the terminal and the report alike. Scores are in percent."""

from typing import NamedTuple

from stream_app.training.scoring.comparison import Estimate, Row, Table
from stream_app.training.scoring.statistics import SIGNIFICANT

LEGEND = (
    "Scores in percent. ± is half the 95% interval. ▲ ▼: above or below the baseline at p < 0.05, paired."
)


class Grid(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    labels: int  # the number of columns on the left that label a row


def grids(table: Table) -> list[Grid]:
    """The systems side by side for each corpus and language, if there are several, and then their ranking."""
    return [_side_by_side(table), _ranking(table)] if len(table.rows) > 1 else [_ranking(table)]


def _side_by_side(table: Table) -> Grid:
    def cells(row: Row) -> list[str]:
        scores = (_short(row.systems[name]) if name in row.systems else "" for name in table.overall)
        return [row.label, row.language or "", str(row.documents), *scores]

    title = f"{_title(table)}, against {table.baseline}"
    return Grid(title, ["corpus", "lang", "docs", *table.overall], list(map(cells, table.rows)), 3)


def _ranking(table: Table) -> Grid:
    def cells(name: str) -> list[str]:
        each = table.overall[name]
        interval = f"{100 * each.low:.1f} to {100 * each.high:.1f}"
        test = [f"{100 * each.difference:+.1f}{_mark(each)}", f"{each.p:.4f}"]
        own = [name, str(each.documents), f"{100 * each.mean:.1f}", interval]
        return own + (["", ""] if name == table.baseline else test)

    names = sorted(table.overall, key=lambda name: -table.overall[name].difference)
    title = f"{_title(table)}, {table.rows[-1].corpus or 'mean of the corpora'}"
    header = ["system", "docs", "score", "95% interval", f"against {table.baseline}", "p"]
    return Grid(title, header, list(map(cells, names)), 1)


def _title(table: Table) -> str:
    aspect = "F-measure" if table.measure.aspect == "f" else table.measure.aspect
    return f"{table.subject.capitalize()}: ROUGE-{table.measure.kind.upper()} {aspect}"


def _short(estimate: Estimate) -> str:
    return f"{100 * estimate.mean:.1f} ±{50 * (estimate.high - estimate.low):.1f}{_mark(estimate)}"


def _mark(estimate: Estimate) -> str:
    return "  " if estimate.p >= SIGNIFICANT else " ▲" if estimate.difference > 0 else " ▼"
