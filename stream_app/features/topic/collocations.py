"""Finds the words that count as one: names, hyphenated words, and pairs that keep company."""

import numpy as np

from stream_app.features.topic.background import has_pair, pair_key
from stream_app.jit.compiler import Floats, Hashes, Ints, kernel_helper
from stream_app.text.analysis import CAPITALIZED, HAS_DIGIT, UNSPACED_WORD


def code_points(characters: str) -> Ints:
    return np.array(list(map(ord, characters)), np.int32)


_NAME_LINKS = np.array(list(map(int.from_bytes, b"of de da di du del van von bin ibn".split())), np.int32)
_SUFFIXES = code_points("市県县縣町区區村州省庁局所社党者法員")  # town, party, company and the like
HYPHENS = code_points("-‐‑־・·")  # with the dots that part a foreign name in Chinese and Japanese


@kernel_helper
def is_among(value: int, values: Ints) -> bool:
    """One function for every list, where `in` compiles again for each length of tuple."""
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
    codes: Ints, starts: Ints, ends: Ints, flags: Ints, terms: Ints, hashes: Hashes, known: Hashes,
    weights: Floats, counts: Ints, smalls: Ints, joined: Ints,
) -> None:  # fmt: skip
    """`smalls` counts each term's uses with no capital."""
    # Each term's usual follower, by Boyer and Moore's vote, then how often it really follows.
    followers, votes = np.zeros(len(weights), np.int32), np.zeros(len(weights), np.int32)
    uses, pairs, size = np.zeros(len(weights), np.int32), np.zeros(len(terms), np.int32), 0
    for word in range(1, len(terms)):
        gap, between = starts[word] - ends[word - 1], codes[ends[word - 1]]
        capitals = flags[word - 1] & flags[word] & CAPITALIZED
        if (gap == 1 and between == 0x20) or (gap == 0 and not (flags[word - 1] | flags[word]) & HAS_DIGIT):
            pairs[size] = word
            size += weights[terms[word - 1]] * weights[terms[word]] > 0
            if (
                word > 1
                and flags[word] & flags[word - 2] & CAPITALIZED
                and starts[word - 1] - ends[word - 2] == 1
            ):
                link = 0  # as in "Bank of England"
                for i in range(starts[word - 1], min(ends[word - 1], starts[word - 1] + 4)):
                    link = link << 8 | codes[i]
                if is_among(link, _NAME_LINKS) and weights[terms[word - 2]] * weights[terms[word]]:
                    joined[word - 1] = joined[word] = 1
        elif gap == 1:
            joined[word] = is_among(between + 0, HYPHENS)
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
        before, term, code, previous = (
            terms[word - 1],
            terms[word],
            codes[starts[word]],
            codes[starts[word - 1]],
        )
        together = uses[before] * (followers[before] == term)
        if not (flags[word] & (CAPITALIZED | UNSPACED_WORD) | together >> 1 | len(known)):
            continue
        is_proper = smalls[before] < max(1, counts[before] - 1) or joined[word - 1] > 0
        is_name = is_proper and flags[word - 1] & flags[word] & CAPITALIZED > 0
        is_habit = together > 1 and 4 * together >= counts[before] + counts[term]
        # A dictionary splits a name that it lacks into single characters, and a loan word into scraps.
        is_scrap = code >= 0x3400 and flags[word] & UNSPACED_WORD > 0 and ends[word] - starts[word] == 1
        follows_scrap = ends[word - 1] - starts[word - 1] == 1 and counts[before] == counts[term]
        is_scrap = is_scrap and (follows_scrap or is_among(code + 0, _SUFFIXES))
        is_loan = 0x30A1 <= code <= 0x30FF and 0x30A1 <= previous <= 0x30FF
        is_known = has_pair(known, pair_key(hashes[before], hashes[term]))
        joined[word] |= is_name or is_habit or is_scrap or is_loan or is_known
