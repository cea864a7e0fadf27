"""A Bloom filter for kernels. It rules a key out with one read of memory, where a table needs several."""

import numpy as np

from stream_app.jit.compiler import Hashes, kernel_helper

_ONE, _LOW, _STEP, _HALF = np.uint64(1), np.uint64(63), np.uint64(6), np.uint64(32)


@kernel_helper
def new_filter(keys: int) -> Hashes:
    """With 16 bits for each key, about one absent key in a hundred passes."""
    return np.zeros(keys // 4 + 64, np.uint64)


@kernel_helper
def remember(bits: Hashes, key: np.uint64) -> None:
    bits[_item(bits, key)] |= _mask(key)


@kernel_helper
def may_hold(bits: Hashes, key: np.uint64) -> bool:
    return bool(bits[_item(bits, key)] & _mask(key) == _mask(key))


@kernel_helper
def _item(bits: Hashes, key: np.uint64) -> np.uint64:
    return (key >> _HALF) * np.uint64(len(bits)) >> _HALF


@kernel_helper
def _mask(key: np.uint64) -> np.uint64:
    return _ONE << (key & _LOW) | _ONE << (key >> _STEP & _LOW) | _ONE << (key >> _STEP >> _STEP & _LOW)
