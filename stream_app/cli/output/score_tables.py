"""What `train` and `evaluate` show: progress, and tables of scores."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.cells import cell_len

from stream_app.cli.output.terminal import harmless
from stream_app.training.evaluation.tables import LEGEND, Grid, grids, overview
from stream_app.training.optimizers.search import Progress
from stream_app.training.scoring.comparison import Table

_GAP = "  "


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """On a terminal, each line of progress replaces the last one. A log file gets every line."""
    if not sys.stderr.isatty():
        yield lambda line: print(harmless(line), file=sys.stderr, flush=True)
        return

    def show(line: str) -> None:
        fitting = harmless(line)[: shutil.get_terminal_size().columns - 1]
        print(f"\x1b[K{fitting}\r", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        show("")


def print_tables(tables: Sequence[Table], overviews: Sequence[Sequence[Table]]) -> None:
    """Print each of `tables` in full, and then one grid for each group of tables in `overviews`."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    for grid in (*(grid for table in tables for grid in grids(table)), *map(overview, overviews)):
        print(harmless(grid.title), *_lines(grid, width), sep="\n")
    print(LEGEND, flush=True)


def _lines(grid: Grid, width: int) -> Iterator[str]:
    """Columns that do not fit go into further blocks, each with the labels again."""
    rows = [list(map(harmless, row)) for row in (grid.header, *grid.rows)]
    first, *others = zip(*rows, strict=True)
    columns = [_padded(first, left=True), *map(_padded, others)]
    blocks = [columns[: grid.labels + 1]]
    for column in columns[grid.labels + 1 :]:
        if sum(cell_len(_GAP + each[0]) for each in (*blocks[-1], column)) > width:
            blocks.append(columns[: grid.labels])
        blocks[-1].append(column)
    for block in blocks:
        yield from ((_GAP + _GAP.join(cells)).rstrip() for cells in zip(*block, strict=True))
        yield ""


def _padded(cells: Sequence[str], left: bool = False) -> list[str]:
    width = max(map(cell_len, cells))
    return [cell + pad if left else pad + cell for cell in cells for pad in [" " * (width - cell_len(cell))]]
