"""What a document is about: χ² weights and collocations (Alfonseca and others, sections 2 and 3)."""

from typing import NamedTuple

import numpy as np

from stream_app.features.topic.background import (
    NO_COUNTS,
    Background,
    background_key,
)
from stream_app.features.topic.collocations import join_words
from stream_app.jit.compiler import Floats, Hashes, Ints, kernel, kernel_helper
from stream_app.text.analysis import BOILERPLATE, CAPITALIZED, FUNCTION_WORD, IN_DATELINE, AnalyzedText
from stream_app.text.words.terms import find_slot

# The rows of `TermWeights.tally`: a term's uses, the sentences that hold it, the last of those plus one,
# its uses with a capital and without, away from the start of a sentence, and its first word plus one,
# not counting datelines and credits.
COUNT, SPREAD, LAST, UPPER, LOWER, FIRST = range(6)

# With no background, a word's rate is guessed from its length, as short words are the common ones.
_GUESSED_WORDS = 1_000_000
_GUESSED_COUNTS = np.array([1000 * 0.7**letters + 40 for letters in range(13)])


class TermWeights(NamedTuple):
    weights: Floats  # χ² for each term: 0 for a function word, or one that is no commoner here than elsewhere
    tally: Ints  # a column for each term
    joined: Ints  # for each word, 1 if it continues a collocation, a name or a hyphenated word


def weigh_terms(text: AnalyzedText, background: Background | None = None) -> TermWeights:
    counts = background.get(background_key(text), NO_COUNTS) if background else NO_COUNTS
    terms, words = len(text.term_hashes), len(text.terms)
    term_weights = TermWeights(np.zeros(terms), np.zeros((6, terms), np.int32), np.zeros(words, np.int32))
    _find(
        text.codes, text.sentence_flags, text.first_words, text.word_starts, text.word_ends, text.word_flags,
        text.terms, text.term_flags, text.term_hashes, text.term_spans, not text.language,
        *counts, *term_weights,
    )  # fmt: skip
    return term_weights


@kernel
def _find(
    codes: Ints, sentence_flags: Ints, first_words: Ints, starts: Ints, ends: Ints, flags: Ints, terms: Ints,
    term_flags: Ints, hashes: Hashes, spans: Ints, is_unlisted: bool, slots: Ints, keys: Hashes, counts: Ints,
    pairs: Hashes, other_words: int, unlisted: float, weights: Floats, tally: Ints, joined: Ints,
) -> None:  # fmt: skip
    _weigh(
        codes, sentence_flags, first_words, flags, terms, term_flags, hashes, spans, is_unlisted, slots, keys,
        counts, other_words, unlisted, weights, tally,
    )  # fmt: skip
    join_words(codes, starts, ends, flags, terms, hashes, pairs, weights, tally[COUNT], tally[LOWER], joined)


@kernel_helper
def chi_square(count: float, words: float, other_count: float, other_words: float) -> float:
    """Pearson's statistic for a word in a document and in a collection. 0 unless the document has more."""
    excess = count * other_words - other_count * words
    uses, total = count + other_count, words + other_words
    return total * excess * excess / (words * other_words * uses * (total - uses)) if excess > 0 else 0.0


@kernel_helper
def is_name(tally: Ints, term: int) -> bool:
    """Whether most of a term's uses inside a sentence have a capital."""
    return bool(tally[UPPER, term] > tally[LOWER, term])


@kernel_helper
def letters(codes: Ints, start: int, end: int) -> int:
    """A word's length, up to 12. An ideograph or a Hangul syllable says as much as three letters."""
    return min(12, (end - start) * (3 if codes[start] >= 0x3400 else 1))


@kernel_helper
def is_hiragana(code: int) -> bool:
    """Japanese writes its endings and particles in it."""
    return 0x3041 <= code <= 0x3096


@kernel_helper
def is_particle(codes: Ints, start: int, end: int) -> bool:
    """In a language with no word list, the shortest words are taken for its function words."""
    return bool(
        codes[start] > 0x39 and codes[start] < 0x3000 and end - start <= (3 if codes[start] < 0x590 else 2)
    )


@kernel_helper
def _weigh(
    codes: Ints, sentence_flags: Ints, first_words: Ints, word_flags: Ints, terms: Ints, term_flags: Ints,
    hashes: Hashes, spans: Ints, is_unlisted: bool, slots: Ints, keys: Hashes, counts: Ints, other_words: int,
    unlisted: float, weights: Floats, tally: Ints,
) -> None:  # fmt: skip
    for sentence in range(len(first_words) - 1):
        for word in range(first_words[sentence], first_words[sentence + 1]):
            term = terms[word]
            tally[COUNT, term] += 1
            tally[SPREAD, term] += tally[LAST, term] != sentence + 1
            tally[LAST, term] = sentence + 1
            is_story = not (sentence_flags[sentence] & BOILERPLATE | word_flags[word] & IN_DATELINE)
            tally[FIRST, term] += (word + 1) * (is_story & (tally[FIRST, term] == 0))
            tally[UPPER if word_flags[word] & CAPITALIZED else LOWER, term] += word > first_words[sentence]
    for term in range(len(weights)):
        start, end = spans[term, 0] + 0, spans[term, 1] + 0
        if tally[COUNT, term] and not (term_flags[term] & FUNCTION_WORD or is_hiragana(codes[start] + 0)):
            if other_words:
                row = slots[find_slot(slots, keys, hashes[term])]
                other = counts[row - 1] if row else unlisted
            elif is_unlisted and tally[LOWER, term] > 1 and is_particle(codes, start, end):
                continue
            else:
                other = _GUESSED_COUNTS[letters(codes, start, end)]
            weights[term] = chi_square(tally[COUNT, term], len(terms), other, other_words or _GUESSED_WORDS)
