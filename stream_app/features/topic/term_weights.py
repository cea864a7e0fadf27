"""What a document is about: χ² weights and collocations (Alfonseca and others, sections 2 and 3)."""

from typing import NamedTuple

import numpy as np

from stream_app.features.topic.background import NO_COUNTS, Background, Counts, background_key
from stream_app.features.topic.collocations import join_words
from stream_app.jit.compiler import Floats, Ints, kernel, kernel_helper
from stream_app.jit.hash_table import find
from stream_app.text.analysis import (
    BOILERPLATE,
    CAPITALIZED,
    FUNCTION_WORD,
    IN_DATELINE,
    AnalyzedText,
    TextArrays,
)

# The rows of `TermWeights.stats`.
COUNT = 0  # the term's uses
SPREAD = 1  # how many sentences hold it
LAST = 2  # the last of those sentences, plus one
UPPER, LOWER = 3, 4  # its uses with a capital and without, except at the start of a sentence
FIRST = 5  # its first word outside datelines and credits, plus one

# With no background, a word's rate is guessed from its length, as short words are the common ones.
_GUESSED_WORDS = 1_000_000
_GUESSED_COUNTS = np.array([1000 * 0.7**letters + 40 for letters in range(13)])


class TermWeights(NamedTuple):
    weights: Floats  # χ² for each term: 0 for a function word, or one that is no commoner here than elsewhere
    stats: Ints  # a column for each term
    joined: Ints  # for each word, 1 if it continues a collocation, a name or a hyphenated word


def weigh_terms(text: AnalyzedText, background: Background | None = None) -> TermWeights:
    counts = background.get(background_key(text), NO_COUNTS) if background else NO_COUNTS
    terms, words = len(text.term_hashes), len(text.terms)
    term_weights = TermWeights(np.zeros(terms), np.zeros((6, terms), np.int32), np.zeros(words, np.int32))
    _weigh(text.arrays, not text.language, counts, term_weights)
    return term_weights


@kernel_helper
def chi_square(count: float, words: float, other_count: float, other_words: float) -> float:
    """Pearson's statistic for a word in a document and in a collection. 0 unless the document has more."""
    excess = count * other_words - other_count * words
    uses, total = count + other_count, words + other_words
    return total * excess * excess / (words * other_words * uses * (total - uses)) if excess > 0 else 0.0


@kernel_helper
def is_name(stats: Ints, term: int) -> bool:
    """Whether most of a term's uses inside a sentence have a capital."""
    return bool(stats[UPPER, term] > stats[LOWER, term])


@kernel_helper
def letters(codes: Ints, start: int, end: int) -> int:
    """A word's length, up to 12. An ideograph or a Hangul syllable says as much as three letters."""
    return min(12, (end - start) * (3 if codes[start] >= 0x3400 else 1))


@kernel_helper
def is_hiragana(code: int) -> bool:
    """Japanese writes its endings and particles in hiragana."""
    return 0x3041 <= code <= 0x3096


@kernel_helper
def is_particle(codes: Ints, start: int, end: int) -> bool:
    """In a language with no word list, the shortest words are taken for its function words."""
    return bool(
        codes[start] > 0x39 and codes[start] < 0x3000 and end - start <= (3 if codes[start] < 0x590 else 2)
    )


@kernel
def _weigh(text: TextArrays, is_unlisted: bool, background: Counts, out: TermWeights) -> None:
    """`is_unlisted` says that the text's language has no word list."""
    _count_uses(text, out.stats)
    _fill_weights(text, is_unlisted, background, out.stats, out.weights)
    join_words(text, background.pairs, out.weights, out.stats[COUNT], out.stats[LOWER], out.joined)


@kernel_helper
def _count_uses(text: TextArrays, stats: Ints) -> None:
    first_words, word_flags = text.first_words, text.word_flags
    for sentence in range(len(first_words) - 1):
        for word in range(first_words[sentence], first_words[sentence + 1]):
            term = text.terms[word]
            stats[COUNT, term] += 1
            stats[SPREAD, term] += stats[LAST, term] != sentence + 1
            stats[LAST, term] = sentence + 1
            is_story = not (text.sentence_flags[sentence] & BOILERPLATE | word_flags[word] & IN_DATELINE)
            stats[FIRST, term] += (word + 1) * (is_story & (stats[FIRST, term] == 0))
            stats[UPPER if word_flags[word] & CAPITALIZED else LOWER, term] += word > first_words[sentence]


@kernel_helper
def _fill_weights(
    text: TextArrays, is_unlisted: bool, background: Counts, stats: Ints, weights: Floats
) -> None:
    codes, other_words = text.codes, background.words or _GUESSED_WORDS
    for term in range(len(weights)):
        start, end = text.term_spans[term, 0], text.term_spans[term, 1]
        if stats[COUNT, term] and not (text.term_flags[term] & FUNCTION_WORD or is_hiragana(codes[start])):
            if background.words:
                row = find(background.table, text.term_hashes[term])
                other = background.counts[row] if row >= 0 else background.unlisted
            elif is_unlisted and stats[LOWER, term] > 1 and is_particle(codes, start, end):
                continue
            else:
                other = _GUESSED_COUNTS[letters(codes, start, end)]
            weights[term] = chi_square(int(stats[COUNT, term]), len(text.terms), other, other_words)
