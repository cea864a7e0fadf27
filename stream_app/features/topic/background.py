"""How often words occur in a collection, and which pairs of them belong together."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from stream_app.jit.compiler import Hashes, Ints, kernel_helper
from stream_app.text.analysis import AnalyzedText
from stream_app.text.language.lexicon import index_words as index_words


class Counts(NamedTuple):
    """One language's counts, as a hash table."""

    slots: Ints
    keys: Hashes
    counts: Ints
    pairs: Hashes  # the collocations, sorted
    words: int  # the size of the collection; 0 if there is none
    unlisted: float  # the count that a word is given when it was too rare to be listed


_UNLISTED_WITHIN = 10_000  # however short the list, a word that it lacks is rarer than one in so many

# By language code, or by script for text in a language that has no word list.
Background = Mapping[str, Counts]

NO_COUNTS = Counts(
    np.zeros(2, np.int32), np.zeros(0, np.uint64), np.zeros(0, np.int32), np.zeros(0, np.uint64), 0, 0.0
)


def background_key(text: AnalyzedText) -> str:
    return text.language or text.script


def index_counts(words: int, counts: Mapping[str, int], collocations: Sequence[Sequence[str]]) -> Counts:
    slots, keys, rows = index_words([*counts, *(word for pair in collocations for word in pair)])
    unlisted = min(min(counts.values(), default=1) // 2, words // _UNLISTED_WITHIN)
    by_row = np.full(len(keys), unlisted, np.int32)
    by_row[rows[: len(counts)]] = list(counts.values())
    paired = keys[rows[len(counts) :]]
    return Counts(slots, keys, by_row, np.sort(pair_key(paired[::2], paired[1::2])), words, float(unlisted))


@kernel_helper
def pair_key(first: Any, second: Any) -> Any:
    """For two hashes, or two arrays of them."""
    return first * np.uint64(0x9E3779B97F4A7C15) + second


@kernel_helper
def has_pair(pairs: Hashes, key: np.uint64) -> bool:
    low, high = 0, len(pairs)
    while low < high:
        middle = (low + high) // 2
        if pairs[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low < len(pairs) and bool(pairs[low] == key)
