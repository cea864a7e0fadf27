"""Finds the words that count as one: names, hyphenated words, and pairs that often occur together."""

import numpy as np

from stream_app.features.topic.background import pair_key
from stream_app.jit.compiler import Floats, Ints, kernel_helper
from stream_app.jit.hash_table import HashTable, find
from stream_app.text.analysis import CAPITALIZED, HAS_DIGIT, UNSPACED_WORD, TextArrays


def code_points(characters: str) -> Ints:
    return np.array(list(map(ord, characters)), np.int32)


_NAME_LINKS = np.array(list(map(int.from_bytes, b"of de da di du del van von bin ibn".split())), np.int32)
_SUFFIXES = code_points("市県县縣町区區村州省庁局所社党者法員")  # town, party, company and the like
HYPHENS = code_points("-‐‑־・·")  # with the dots inside a foreign name in Chinese and Japanese


@kernel_helper
def is_among(value: int, values: Ints) -> bool:
    """Like `in`, which numba would compile again for each length of tuple."""
    found = False
    for i in range(len(values)):
        found |= values[i] == value
    return found


@kernel_helper
def is_own_dot(codes: Ints, start: int, end: int) -> bool:
    """Whether the word is followed by a dot that is part of it, as in "U.S."."""
    return bool(
        start + 2 < end < len(codes) and codes[end] == codes[end - 2] == 0x2E and codes[end - 1] > 0x40
    )


@kernel_helper
def join_words(
    text: TextArrays, collocations: HashTable, weights: Floats, counts: Ints, lowercase: Ints, joined: Ints
) -> None:
    """Fill `joined`. `counts` holds each term's uses, and `lowercase` those without a capital."""
    codes, starts, ends, flags = text.codes, text.word_starts, text.word_ends, text.word_flags
    terms, hashes = text.terms, text.term_hashes
    # Boyer and Moore's majority vote finds each term's usual follower. `uses` then counts that pair.
    followers, votes = np.zeros(len(weights), np.int32), np.zeros(len(weights), np.int32)
    uses, pairs, size = np.zeros(len(weights), np.int32), np.zeros(len(terms), np.int32), 0
    for word in range(1, len(terms)):
        gap, between = starts[word] - ends[word - 1], codes[ends[word - 1]]
        capitals = flags[word - 1] & flags[word] & CAPITALIZED
        if (gap == 1 and between == 0x20) or (gap == 0 and not (flags[word - 1] | flags[word]) & HAS_DIGIT):
            pairs[size] = word
            size += weights[terms[word - 1]] * weights[terms[word]] > 0
            is_between_names = word > 1 and flags[word] & flags[word - 2] & CAPITALIZED
            if is_between_names and starts[word - 1] - ends[word - 2] == 1:
                link = 0  # as in "Bank of England"
                for i in range(starts[word - 1], min(ends[word - 1], starts[word - 1] + 4)):
                    link = link << 8 | codes[i]
                if is_among(link, _NAME_LINKS) and weights[terms[word - 2]] * weights[terms[word]]:
                    joined[word - 1] = joined[word] = 1
        elif gap == 1:
            joined[word] = is_among(between, HYPHENS)
        elif gap == 2 and between == 0x2E and capitals:
            joined[word] = ends[word - 1] - starts[word - 1] == 1  # an initial
    for pair in range(size):
        before, term = terms[pairs[pair] - 1], terms[pairs[pair]]
        if not votes[before]:
            followers[before] = term
        votes[before] += 1 if followers[before] == term else -1
    for pair in range(size):
        uses[terms[pairs[pair] - 1]] += followers[terms[pairs[pair] - 1]] == terms[pairs[pair]]
    for pair in range(size):
        word = pairs[pair]
        before, term = terms[word - 1], terms[word]
        code, previous = codes[starts[word]], codes[starts[word - 1]]
        together = uses[before] * (followers[before] == term)
        if not (flags[word] & (CAPITALIZED | UNSPACED_WORD) | together >> 1 | len(collocations.keys)):
            continue
        is_proper = lowercase[before] < max(1, counts[before] - 1) or joined[word - 1] > 0
        is_name = is_proper and flags[word - 1] & flags[word] & CAPITALIZED > 0
        is_frequent = together > 1 and 4 * together >= counts[before] + counts[term]
        # A dictionary splits a name that it lacks into single characters, and a loan word into fragments.
        is_fragment = code >= 0x3400 and flags[word] & UNSPACED_WORD > 0 and ends[word] - starts[word] == 1
        follows_fragment = ends[word - 1] - starts[word - 1] == 1 and counts[before] == counts[term]
        is_fragment = is_fragment and (follows_fragment or is_among(code, _SUFFIXES))
        is_loan = 0x30A1 <= code <= 0x30FF and 0x30A1 <= previous <= 0x30FF
        is_listed = find(collocations, pair_key(hashes[before], hashes[term])) >= 0
        joined[word] |= is_name or is_frequent or is_fragment or is_loan or is_listed
