"""A hash table from 64-bit keys to row numbers, for kernels. Callers keep their values in arrays, by row.

Keys that share a bucket form a binary tree that branches on one more bit of the key at each level.
So no search compares more than 65 keys, even in a document that was written to make them collide.
"""

from typing import NamedTuple

import numpy as np

from stream_app.jit.compiler import Hashes, Ints, kernel_helper

_MULTIPLIER, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)


class HashTable(NamedTuple):
    slots: Ints  # two children for each row, then the buckets; each holds a row plus one, or 0
    keys: Hashes  # the key of each row in use


@kernel_helper
def new_table(rows: int) -> HashTable:
    return HashTable(np.zeros(4 * rows + 1, np.int32), np.empty(rows, np.uint64))


@kernel_helper
def find(table: HashTable, key: np.uint64) -> int:
    """The key's row, or -1."""
    return int(table.slots[_find_slot(table, key)] - 1)


@kernel_helper
def add(table: HashTable, key: np.uint64, unused_row: int) -> int:
    """The key's row. A new key is given `unused_row`, as with `dict.setdefault`."""
    slot = _find_slot(table, key)
    if not table.slots[slot]:
        table.slots[slot], table.keys[unused_row] = unused_row + 1, key
    return int(table.slots[slot] - 1)


@kernel_helper
def _find_slot(table: HashTable, key: np.uint64) -> np.uint64:
    """The slot that holds the key, or the empty one where it belongs."""
    size, bits = np.uint64(2 * len(table.keys)), key
    slot = size + ((key * _MULTIPLIER >> _HALF) * size >> _HALF)
    while table.slots[slot] and table.keys[np.uint32(table.slots[slot] - 1)] != key:
        slot = np.uint64(2 * table.slots[slot] - 2) + (bits & np.uint64(1))
        bits >>= np.uint64(1)
    return slot
