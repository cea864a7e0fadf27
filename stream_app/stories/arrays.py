"""Arrays are kept as bytes, which cost a third of an array's overhead and need no encoding."""

import numpy as np
from numpy.typing import NDArray

from stream_app.jit.compiler import Ints, kernel_helper

Keys = NDArray[np.uint32]

_KEY, _INT = np.dtype("<u4"), np.dtype("<i4")


def as_keys(packed: bytes) -> Keys:
    return np.frombuffer(packed, _KEY)


def as_table(packed: bytes, columns: int) -> Ints:
    return np.frombuffer(packed, _INT).reshape(-1, columns)


@kernel_helper
def mix(first: int, second: int) -> int:
    """A 32-bit hash of two numbers, in order."""
    value = (np.uint64(first) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(second)) * np.uint64(
        0xBF58476D1CE4E5B9
    )
    value = (value ^ value >> np.uint64(31)) * np.uint64(0x94D049BB133111EB)
    return signed(value >> np.uint64(32))


@kernel_helper
def signed(value: np.uint64) -> int:
    """The value's lower 63 bits. Arithmetic that mixed it with a signed number would be in floats."""
    return np.int64(value & np.uint64(0x7FFFFFFFFFFFFFFF))  # type: ignore[return-value]


@kernel_helper
def first_at_least(keys: Keys, key: int) -> int:
    """The place of the first of the sorted keys that is not below `key`."""
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) >> 1
        if keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low


@kernel_helper
def contains(keys: Keys, key: int) -> bool:
    place = first_at_least(keys, key)
    return place < len(keys) and bool(keys[place] == key)


@kernel_helper
def sort_keys(keys: Keys) -> None:
    """A radix sort, which compiles in a fraction of the time that numba's own sort takes."""
    other, starts = np.empty(len(keys), np.uint32), np.empty(257, np.int64)
    for shift in range(0, 32, 8):
        for digit in range(257):
            starts[digit] = 0
        for key in keys:
            starts[(key >> shift & 255) + 1] += 1
        for digit in range(256):
            starts[digit + 1] += starts[digit]
        for key in keys:
            other[starts[key >> shift & 255]] = key
            starts[key >> shift & 255] += 1
        for place in range(len(keys)):
            keys[place] = other[place]


@kernel_helper
def sort_distinct(keys: Keys) -> int:
    """Sorts the distinct keys to the front, and returns their number."""
    sort_keys(keys)
    count = 0
    for place in range(len(keys)):
        if count == 0 or keys[place] != keys[count - 1]:
            keys[count] = keys[place]
            count += 1
    return count
