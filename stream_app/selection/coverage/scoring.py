"""From a text to its forecast and scores. It is one call, as each call from Python costs microseconds."""

import math

import numpy as np

from stream_app.features.bags import Bags, Edges
from stream_app.jit.compiler import Floats, Ints, at, kernel, kernel_helper
from stream_app.selection.coverage.gains import OverlapForecast, build_forecast, item_gain
from stream_app.selection.coverage.network import USED, Network, predict
from stream_app.selection.coverage.pair_evidence import pair_evidence
from stream_app.selection.coverage.term_evidence import term_evidence
from stream_app.text.analysis import HEADING, TextArrays

_HEADING_BOOST = 0.1


@kernel
def predict_overlap(
    text: TextArrays,
    words: Ints,
    items: tuple[Bags, Edges, Bags],
    terms: Network,
    pairs: Network,
    pair_value: float,
    feature_boost: Floats,
) -> tuple[OverlapForecast, Floats]:
    """The forecast, and the score of each sentence."""
    term_bags, edges, pair_bags = items
    term_odds = predict(terms, term_evidence(text, term_bags, edges))
    pair_odds = predict(pairs, pair_evidence(text, term_bags, edges, term_odds[USED]))
    forecast = build_forecast(term_bags, term_odds, pair_bags, pair_odds, pair_value)
    return forecast, _score_sentences(forecast, feature_boost, words, text.sentence_flags)


@kernel_helper
def _score_sentences(forecast: OverlapForecast, feature_boost: Floats, words: Ints, flags: Ints) -> Floats:
    """Turns the weighted sum of features in `feature_boost` into a factor, and returns the scores.

    A score is the gain divided by the square root of the length, so that neither long nor short ones win.
    """
    scores = np.zeros(len(words))
    for sentence in range(len(words)):
        feature_boost[sentence] = min(max(1 + feature_boost[sentence], 0.05), 20.0)
        if flags[sentence] & HEADING:
            feature_boost[sentence] *= _HEADING_BOOST
        gain = 0.0
        for entry in range(forecast.starts[sentence], forecast.starts[sentence + 1]):
            gain += item_gain(forecast, at(forecast.items, entry), 1.0)
        scores[sentence] = feature_boost[sentence] * gain / math.sqrt(max(1, words[sentence]))
    return scores
