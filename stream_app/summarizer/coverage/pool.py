"""A few sentences as a dense table, on which trying a set costs a handful of vector operations."""

from typing import NamedTuple

import numpy as np

from stream_app.compiled import Floats, Ints, at, step
from stream_app.summarizer.coverage.gains import Forecast, repeats, worth_of


class Pool(NamedTuple):
    """A member is a place in the pool. A row is an item that is in more than one sentence."""

    gains: Floats  # of each member, alone
    worth: Floats  # of each row
    uses: Floats  # of each row, by each member
    starts: Ints  # a member's entries in the next two
    rows: Ints
    decay: Floats


@step
def tabulate(known: Forecast, left: Floats, length: float, members: Ints, row_of: Ints) -> Pool:
    """`left` is the share of each item's worth that is not yet covered. `row_of` is zeros, and is left so."""
    entries = rows = 0
    for sentence in members:
        for entry in range(known.starts[sentence], known.starts[sentence + 1]):
            item = at(known.items, entry)
            is_new = (known.spread[item] > 1) & (row_of[item] == 0)
            rows += is_new
            row_of[item] += rows * is_new
            entries += 1
    width = (len(members) + 15) // 16 * 16  # whole vectors, so that no slow scalar loop follows them
    # Row 0 takes the items that are not shared, which saves a branch. Nothing reads it.
    pool = Pool(
        np.zeros(width),
        np.zeros(rows + 1),
        np.zeros((rows + 1, width)),
        np.zeros(len(members) + 1, np.int32),
        np.empty(entries + 1, np.int32),
        np.zeros(entries + 1),
    )
    size = 0
    for member in range(len(members)):
        for entry in range(known.starts[members[member]], known.starts[members[member] + 1]):
            item = at(known.items, entry)
            row, worth = at(row_of, item), worth_of(known, item, length) * left[item]
            uses, pool.decay[size] = repeats(known, entry, length)
            pool.gains[member] += worth * uses
            pool.worth[row], pool.uses[row, member], pool.rows[size] = worth, uses, row
            size += row > 0
        pool.starts[member + 1] = size
    for sentence in members:
        for entry in range(known.starts[sentence], known.starts[sentence + 1]):
            row_of[at(known.items, entry)] = 0
    return pool


@step
def take(pool: Pool, member: int, worth: Floats, gains: Floats) -> None:
    """Lower what every member would still gain, now that this one is in the summary."""
    for entry in range(pool.starts[member], pool.starts[member + 1]):
        row = at(pool.rows, entry)
        covered = worth[row] * (1 - pool.decay[entry])
        worth[row] -= covered
        for other in range(len(gains)):
            gains[other] -= covered * pool.uses[row, other]
