"""A kernel checks its own arguments, and borrows its arrays from the caller."""

import gc
import sys
import weakref
from typing import NamedTuple

import numpy as np
import pytest

from stream_app.jit import cache
from stream_app.jit.cold_start import WhenMissing, when_missing
from stream_app.jit.compiler import kernel


class Pair(NamedTuple):
    numbers: np.ndarray
    factor: int


@pytest.fixture(autouse=True)
def _empty_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)


def test_an_array_is_never_read_as_one_of_another_kind():
    @kernel
    def total(numbers):
        result = 0.0
        for number in numbers.flat:
            result += number
        return result

    numbers = np.arange(-3, 9, dtype=np.int32)
    others = [numbers.astype(kind) for kind in (np.uint32, np.int64, np.float32)]
    for each in (numbers, *others, numbers[::2], numbers.reshape(3, 4)):
        assert total(each) == each.sum()


def test_a_number_is_never_read_as_one_of_another_kind():
    @kernel
    def double(number):
        return number + number

    assert [double(each) for each in (2, 0.25, np.uint64(2**62), np.int32(-3))] == [4, 0.5, 2**63, -6]
    with pytest.raises(OverflowError):
        double(2**70)


def test_a_read_only_array_is_not_written_to():
    @kernel
    def clear(numbers):
        numbers[0] = 0

    clear(np.ones(1, np.uint8))
    data = bytes([1, 2])
    with pytest.raises(Exception, match="readonly"):
        clear(np.frombuffer(data, np.uint8))
    assert list(data) == [1, 2]


def test_a_returned_view_keeps_its_array_alive_and_then_lets_it_go():
    @kernel
    def tail(numbers):
        return numbers[1:]

    tail(np.arange(2))
    numbers = np.arange(4)
    alive, view = weakref.ref(numbers), tail(numbers)
    del numbers
    gc.collect()
    assert (alive() is not None, view.tolist()) == (True, [1, 2, 3])
    del view
    assert alive() is None


def test_plain_python_returns_the_same_types_as_machine_code():
    @kernel
    def first(numbers):
        return Pair(numbers, numbers[0]), numbers[0] > 0

    def types():
        pair, is_positive = first(np.ones(1, np.int32))
        return type(pair), type(pair.factor), type(is_positive), len(first.signatures)

    with when_missing(WhenMissing.INTERPRET):
        assert types() == (Pair, int, bool, 0)
    assert types() == (Pair, int, bool, 1)


def test_calls_leave_no_reference_behind():
    @kernel
    def advance(pair):
        return Pair(pair.numbers, pair.factor + 1), pair.numbers[1:]

    def references():
        gc.collect()
        return [sys.getrefcount(each) for each in (pair, pair.numbers, Pair)]

    pair = Pair(np.arange(3), 1)
    assert advance(pair)[0].factor == 2
    before = references()
    for _ in range(100):
        advance(pair)
    assert references() == before
