"""The sentence features that the fitness uses, and the score that a sentence earns on its own."""

from typing import NamedTuple

import numpy as np

from stream_app.features.bags import Bags
from stream_app.jit.compiler import Bools, Floats, Ints, kernel, kernel_helper
from stream_app.text.analysis import (
    BOILERPLATE,
    ENDS_WITH_STOP,
    HEADING,
    QUESTION,
    REPEATS_TITLE,
    AnalyzedText,
)

# A vector of weights, under the names that the model file gives them. The first six score one sentence.
SCORE_PARTS = ("length", "sentence_position", "paragraph_position", "complete", "question", "topic")
PARAMETERS = (*SCORE_PARTS, "coverage", "overlap", "alpha", "beta", "theta")
W_L, W_W, W_T, W_V, W_I, W_CHI, W_C, W_O, ALPHA, BETA, THETA = range(len(PARAMETERS))

# The paper's weights are multiples of this, so the guard changes none of its denominators except zero.
SMALLEST_DENOMINATOR = 1 / 16
FEWEST_WORDS_OF_A_CLAUSE = 4


class SentenceFeatures(NamedTuple):
    # One item for each sentence.
    lengths: Ints
    places: Ints  # in the paragraph, from 0
    paragraph_places: Ints  # in the document, from 0
    paragraphs: Ints
    complete: Bools
    questions: Bools
    topic: Floats

    content: Bags  # the words that can overlap
    seed: int


def measure_sentences(text: AnalyzedText, content: Bags, term_weights: Floats) -> SentenceFeatures:
    flags, lengths = text.sentence_flags, np.diff(text.first_words)
    places, paragraph_places = _count_places(text.paragraphs, flags)
    return SentenceFeatures(
        lengths,
        places,
        paragraph_places,
        text.paragraphs,
        _looks_complete(flags, lengths),
        flags & QUESTION != 0,
        _topic_sums(term_weights.take(text.terms), lengths),
        content,
        int(text.term_hashes.sum()) >> 1,
    )


def _looks_complete(flags: Ints, lengths: Ints) -> Bools:
    """Approximates "has a subject and a verb". A final stop is required only if the text has any."""
    stopped = flags & ENDS_WITH_STOP != 0
    is_prose = (flags & (HEADING | BOILERPLATE) == 0) & (lengths >= FEWEST_WORDS_OF_A_CLAUSE)
    complete: Bools = is_prose & stopped if stopped.any() else is_prose
    return complete


@kernel
def _count_places(paragraphs: Ints, flags: Ints) -> tuple[Ints, Ints]:
    """A byline, a caption or a repeated title takes up no place."""
    places, paragraph_places = np.zeros(len(flags), np.int32), np.zeros(len(flags), np.int32)
    place = paragraph_place = 0
    for sentence in range(len(flags)):
        if place and paragraphs[sentence] != paragraphs[sentence - 1]:
            place, paragraph_place = 0, paragraph_place + 1
        places[sentence], paragraph_places[sentence] = place, paragraph_place
        place += not flags[sentence] & (BOILERPLATE | REPEATS_TITLE)
    return places, paragraph_places


def _topic_sums(word_weights: Floats, lengths: Ints) -> Floats:
    """The average word weighs 1, because χ² itself grows with the document and with the background."""
    sums = np.bincount(np.arange(len(lengths)).repeat(lengths), word_weights, len(lengths))
    total = float(sums.cumsum()[-1])
    return np.asarray(sums * (len(word_weights) / total if total > 0 else 0.0), np.float64)


@kernel_helper
def _guarded(denominator: float) -> float:
    """Keep a denominator away from zero. Its sign stays, as the paper's 2004 weights need negative ones."""
    if denominator < 0:
        return min(denominator, -SMALLEST_DENOMINATOR)
    return max(denominator, SMALLEST_DENOMINATOR)


@kernel
def score_sentences(features: SentenceFeatures, weights: Floats) -> tuple[Floats, Floats]:
    """Each sentence's sum of the weighted SCORE_PARTS, and those parts, in a row for each sentence."""
    sums, rows = np.zeros(len(features.lengths)), np.empty((len(features.lengths), len(SCORE_PARTS)))
    for each in range(len(sums)):
        rows[each, W_L] = features.lengths[each]
        rows[each, W_W] = 1 / _guarded(weights[ALPHA] + features.places[each])
        rows[each, W_T] = 1 / _guarded(weights[BETA] + features.paragraph_places[each])
        rows[each, W_V] = 1.0 if features.complete[each] else 0.0
        rows[each, W_I] = -1.0 if features.questions[each] else 0.0
        rows[each, W_CHI] = features.topic[each]
        for term in range(len(SCORE_PARTS)):
            rows[each, term] *= weights[term]
            sums[each] += rows[each, term]
    return sums, rows
