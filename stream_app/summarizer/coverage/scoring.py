"""From a text to its forecast and scores. It is one call, as each call from Python costs microseconds."""

import math

import numpy as np

from stream_app.compiled import Floats, Ints, at, kernel, step
from stream_app.features.bags import count_items, find_edges, term_sequences
from stream_app.summarizer.coverage.gains import Forecast, forecast, worth_of
from stream_app.summarizer.coverage.manners import group_near_duplicates
from stream_app.summarizer.coverage.network import USED, Network, predict
from stream_app.summarizer.coverage.pair_evidence import pair_evidence
from stream_app.summarizer.coverage.reading import Reading
from stream_app.summarizer.coverage.term_evidence import term_evidence
from stream_app.text.analysis import HEADING

_HEADING_APPEAL = 0.1


@kernel
def foresee(
    text: Reading, words: Ints, terms: Network, pairs: Network, pair_value: float, appeal: Floats
) -> tuple[Forecast, Floats, Ints]:
    """The forecast, the scores, and a number for each sentence that its near-duplicates share."""
    every_term = np.empty(len(text.stems), np.int32)
    for term in range(len(every_term)):
        every_term[term] = term
    sequences = term_sequences(text.terms, text.first_words, text.title_terms, every_term)
    term_bags, edges = count_items(sequences), find_edges(sequences)
    pair_bags = count_items(edges.sequences)
    term_odds = predict(terms, term_evidence(text, term_bags, edges))
    pair_odds = predict(pairs, pair_evidence(text, term_bags, edges, term_odds[USED]))
    known = forecast(term_bags, term_odds, pair_bags, pair_odds, pair_value)
    scores = _appraise(known, appeal, words, text.sentence_flags)
    return known, scores, group_near_duplicates(text.sentence_flags, pair_bags)


@step
def _appraise(known: Forecast, appeal: Floats, words: Ints, flags: Ints) -> Floats:
    """Turns the weighted sum of features in `appeal` into a factor, and returns the scores.

    A score is a gain over the root of the length: half-way between the total and the density.
    """
    scores = np.zeros(len(words))
    for sentence in range(len(words)):
        appeal[sentence] = min(max(1 + appeal[sentence], 0.05), 20.0)
        if flags[sentence] & HEADING:
            appeal[sentence] *= _HEADING_APPEAL
        gain = 0.0
        for entry in range(known.starts[sentence], known.starts[sentence + 1]):
            gain += worth_of(known, at(known.items, entry), 1.0)
        scores[sentence] = appeal[sentence] * gain / math.sqrt(max(1, words[sentence]))
    return scores
