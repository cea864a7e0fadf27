"""How often words occur in a collection, and which pairs of them belong together."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from stream_app.jit.compiler import Hashes, Ints, kernel, kernel_helper
from stream_app.jit.hash_table import HashTable, add, new_table
from stream_app.text.analysis import AnalyzedText
from stream_app.text.language.lexicon import index_words


class Counts(NamedTuple):
    """One language's counts."""

    table: HashTable
    counts: Ints  # for each row of the table
    pairs: HashTable  # the collocations, by `pair_key`
    words: int  # the size of the collection; 0 if there is none
    unlisted: float  # the count that a word is given when it was too rare to be listed


_UNLISTED_WITHIN = 10_000  # an unlisted word is taken to be rarer than one in this many words

# By language code, or by script for text in a language that has no word list.
Background = Mapping[str, Counts]

NO_COUNTS = Counts(new_table(0), np.zeros(0, np.int32), new_table(0), 0, 0.0)


def background_key(text: AnalyzedText) -> str:
    return text.language or text.script


def index_counts(words: int, counts: Mapping[str, int], collocations: Sequence[Sequence[str]]) -> Counts:
    table, rows = index_words([*counts, *(word for pair in collocations for word in pair)])
    unlisted = min(min(counts.values(), default=1) // 2, words // _UNLISTED_WITHIN)
    by_row = np.full(len(rows), unlisted, np.int32)
    by_row[rows[: len(counts)]] = list(counts.values())
    paired = table.keys[rows[len(counts) :]]
    pairs = _index_pairs(pair_key(paired[::2], paired[1::2]), new_table(len(collocations)))
    return Counts(table, by_row, pairs, words, float(unlisted))


@kernel_helper
def pair_key(first: Any, second: Any) -> Any:
    """One key for two term hashes in order. It also takes two arrays of them."""
    return first * np.uint64(0x9E3779B97F4A7C15) + second


@kernel
def _index_pairs(keys: Hashes, table: HashTable) -> HashTable:
    for row in range(len(keys)):
        add(table, keys[row], row)
    return table
