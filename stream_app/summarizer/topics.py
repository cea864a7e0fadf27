"""What a document is about: χ² weights and collocations (Alfonseca and others, sections 2 and 3)."""

from typing import NamedTuple

import numpy as np

from stream_app.compiled import Floats, Hashes, Ints, kernel, step
from stream_app.summarizer.background import (
    NO_COUNTS,
    Background,
    background_key,
    has_pair,
    pair_key,
)
from stream_app.text.analysis import CAPITALIZED, FUNCTION_WORD, GLUED, HAS_DIGIT, UNSPACED_WORD, Text
from stream_app.text.terms import find_slot, new_slots

# The rows of `Topics.tally`: a term's uses, the sentences that hold it, the last of those plus one,
# and its uses with a capital and without, away from the start of a sentence.
COUNT, SPREAD, LAST, UPPER, LOWER = range(5)

# With no background, a word's rate is guessed from its length, as short words are the common ones.
_GUESSED_WORDS = 1_000_000
_GUESSED_COUNTS = np.array([1000 * 0.7**letters + 40 for letters in range(13)])
_HYPHENS = (0x2D, 0x2010, 0x2011, 0x5BE, 0x30FB, 0xB7)  # with the dots that part a foreign name in CJK


class Topics(NamedTuple):
    weights: Floats  # χ² for each term: 0 for a function word, or one that is no commoner here than elsewhere
    tally: Ints  # a column for each term
    joined: Ints  # for each word, 1 if it continues a collocation, a name or a hyphenated word


def find_topics(text: Text, background: Background | None = None) -> Topics:
    counts = background.get(background_key(text), NO_COUNTS) if background else NO_COUNTS
    terms, words = len(text.term_hashes), len(text.terms)
    topics = Topics(np.zeros(terms), np.zeros((5, terms), np.int32), np.zeros(words, np.int32))
    _weigh(
        text.codes, text.first_words, text.word_flags, text.terms, text.term_flags, text.term_hashes,
        text.term_spans, *counts, topics.weights, topics.tally,
    )  # fmt: skip
    _join(
        text.codes, text.word_starts, text.word_ends, text.word_flags, text.terms, text.term_flags,
        text.term_hashes, counts.pairs, topics.tally, new_slots(words), np.empty(words, np.uint64),
        np.zeros((2, words), np.int32), topics.joined,
    )  # fmt: skip
    return topics


@step
def chi_square(count: float, words: float, other_count: float, other_words: float) -> float:
    """Pearson's statistic for a word in a document and in a collection. 0 unless the document has more."""
    excess = count * other_words - other_count * words
    uses, total = count + other_count, words + other_words
    return total * excess * excess / (words * other_words * uses * (total - uses)) if excess > 0 else 0.0


@step
def letters(codes: Ints, start: int, end: int) -> int:
    """A word's length, up to 12. An ideograph or a Hangul syllable says as much as three letters."""
    return min(12, (end - start) * (3 if codes[start] >= 0x3400 else 1))


@step
def is_particle(codes: Ints, start: int, end: int, flags: int) -> bool:
    """In a language with no word list, the shortest words are taken for its function words."""
    is_short = end - start <= (3 if codes[start] < 0x590 else 2)
    return is_short and not flags & (HAS_DIGIT | UNSPACED_WORD | CAPITALIZED)


@kernel
def _weigh(
    codes: Ints, first_words: Ints, word_flags: Ints, terms: Ints, term_flags: Ints, hashes: Hashes,
    spans: Ints, slots: Ints, keys: Hashes, counts: Ints, pairs: Hashes, other_words: int, unlisted: float,
    weights: Floats, tally: Ints,
) -> None:  # fmt: skip
    for sentence in range(len(first_words) - 1):
        for word in range(first_words[sentence], first_words[sentence + 1]):
            term = terms[word]
            tally[COUNT, term] += 1
            tally[SPREAD, term] += tally[LAST, term] != sentence + 1
            tally[LAST, term] = sentence + 1
            tally[UPPER if word_flags[word] & CAPITALIZED else LOWER, term] += word > first_words[sentence]
    for term in range(len(weights)):
        if tally[COUNT, term] and not term_flags[term] & FUNCTION_WORD:
            if other_words:
                row = slots[find_slot(slots, keys, hashes[term])]
                other = counts[row - 1] if row else unlisted
            else:
                other = _GUESSED_COUNTS[letters(codes, spans[term, 0], spans[term, 1])]
            weights[term] = chi_square(tally[COUNT, term], len(terms), other, other_words or _GUESSED_WORDS)


@kernel
def _join(
    codes: Ints, starts: Ints, ends: Ints, flags: Ints, terms: Ints, term_flags: Ints, hashes: Hashes,
    known: Hashes, tally: Ints, slots: Ints, keys: Hashes, pairs: Ints, joined: Ints,
) -> None:  # fmt: skip
    """`pairs` has two rows of zeros: for the pair that each word ends, plus one, and for each pair's uses."""
    distinct = 0
    for word in range(1, len(terms)):
        gap, between = starts[word] - ends[word - 1], codes[ends[word - 1]]
        if gap == 1 and between in _HYPHENS:
            joined[word] = 1
        elif (gap == 0 or (gap == 1 and between == 0x20)) and not (
            (term_flags[terms[word - 1]] | term_flags[terms[word]]) & FUNCTION_WORD
        ):
            key = pair_key(hashes[terms[word - 1]], hashes[terms[word]])
            slot = find_slot(slots, keys, key)
            if not slots[slot]:
                keys[distinct] = key
                distinct += 1
                slots[slot] = distinct
            pairs[0, word] = slots[slot]
            pairs[1, slots[slot] - 1] += 1
    for word in range(1, len(terms)):
        pair = pairs[0, word]
        if pair:
            before, term, uses = terms[word - 1], terms[word], pairs[1, pair - 1]
            is_name = flags[word - 1] & flags[word] & CAPITALIZED and tally[UPPER, before] > 0
            is_habit = uses > 1 and 4 * uses >= tally[COUNT, before] + tally[COUNT, term]
            is_counted = flags[word - 1] & HAS_DIGIT and flags[word] & UNSPACED_WORD and flags[word] & GLUED
            joined[word] = is_name or is_habit or is_counted != 0 or has_pair(known, keys[pair - 1])
