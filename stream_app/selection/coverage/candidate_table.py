"""A few sentences as a dense table, on which trying a set costs a handful of vector operations."""

from typing import NamedTuple

import numpy as np

from stream_app.jit.compiler import Floats, Ints, at, kernel_helper
from stream_app.selection.coverage.gains import OverlapForecast, item_gain, repeats
from stream_app.selection.coverage.network import AGAIN, USED


class CandidateTable(NamedTuple):
    """A member is one of the sentences. A row is an item that occurs in more than one sentence."""

    gains: Floats  # each member's gain on its own
    item_gains: Floats  # each row's gain when it is first used
    uses: Floats  # how many times each member earns each row's gain
    starts: Ints  # where each member's entries start in `rows` and `decay`
    rows: Ints
    decay: Floats  # the share of the row's gain that remains once the member is chosen


@kernel_helper
def tabulate(
    forecast: OverlapForecast, left: Floats, factors: tuple[float, float], members: Ints, row_of: Ints
) -> CandidateTable:
    """`left` is the share of each item's gain that is not yet covered. `row_of` is zeroed scratch space."""
    entries = rows = 0
    for sentence in members:
        for entry in range(forecast.starts[sentence], forecast.starts[sentence + 1]):
            item = at(forecast.items, entry)
            is_new = (forecast.spread[item] > 1) & (row_of[item] == 0)
            rows += is_new
            row_of[item] += rows * is_new
            entries += 1
    width = (len(members) + 15) // 16 * 16  # padded to whole SIMD vectors, which is faster
    # Row 0 takes the items that are not shared, which saves a branch. Nothing reads it.
    table = CandidateTable(
        np.zeros(width),
        np.zeros(rows + 1),
        np.zeros((rows + 1, width)),
        np.zeros(len(members) + 1, np.int32),
        np.empty(entries + 1, np.int32),
        np.zeros(entries + 1),
    )
    size = 0
    for member in range(len(members)):
        for entry in range(forecast.starts[members[member]], forecast.starts[members[member] + 1]):
            item = at(forecast.items, entry)
            row, item_gains = at(row_of, item), item_gain(forecast, item, factors[USED]) * left[item]
            uses, table.decay[size] = repeats(forecast, entry, factors[AGAIN])
            table.gains[member] += item_gains * uses
            table.item_gains[row], table.uses[row, member], table.rows[size] = item_gains, uses, row
            size += row > 0
        table.starts[member + 1] = size
    for sentence in members:
        for entry in range(forecast.starts[sentence], forecast.starts[sentence + 1]):
            row_of[at(forecast.items, entry)] = 0
    return table


@kernel_helper
def cover(table: CandidateTable, member: int, item_gains: Floats, gains: Floats) -> None:
    """Lower what every member would still gain, now that this one is in the summary."""
    for entry in range(table.starts[member], table.starts[member + 1]):
        row = at(table.rows, entry)
        covered = item_gains[row] * (1 - table.decay[entry])
        item_gains[row] -= covered
        for other in range(len(gains)):
            gains[other] -= covered * table.uses[row, other]
