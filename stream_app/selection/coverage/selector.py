"""The `coverage` selection: predict which words and pairs a summary would use, then cover the most."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stream_app.features.inputs import EVERY_WORD
from stream_app.features.table import FeatureTable
from stream_app.jit.compiler import Floats, Ints, kernel, kernel_helper
from stream_app.selection.budget import RemainingBudget, is_standalone
from stream_app.selection.coverage.gains import OverlapForecast
from stream_app.selection.coverage.network import USED, Network
from stream_app.selection.coverage.readability import readable_groups
from stream_app.selection.coverage.scoring import predict_overlap
from stream_app.selection.coverage.search import search
from stream_app.selection.coverage.sentence_costs import SEARCH_PRIORITY, measure_costs
from stream_app.selection.greedy import best_first
from stream_app.selection.weighted import FeatureWeights, WeightedSelector
from stream_app.text.analysis import TextArrays
from stream_app.text.words.terms import spellings

USUAL_WORDS = 60  # the length of summary that the networks' outputs are for

_LENGTH_EFFECT = 0.8
_WORDS_EXPLAINED = 6
# A factor on the odds of a second use. A reader of news gains little from hearing the lead's names again.
_NEWS_REPEATS = 0.6


@kernel_helper
def length_factor(words: float) -> float:
    """How much higher every item's odds are in a summary of this length than in a usual one."""
    return math.pow(min(max(words, 5.0), 600.0) / USUAL_WORDS, _LENGTH_EFFECT)


@dataclass(frozen=True)
class CoverageSelector:
    terms: Network
    pairs: Network
    pair_weight: float
    weights: FeatureWeights

    def rank(self, table: FeatureTable) -> "CoverageRanking":
        text = table.text
        feature_boost = np.zeros(len(text.budget_words))
        if self.weights.names:
            feature_boost = WeightedSelector(self.weights).rank(table).scores
        inputs, networks = table.inputs(EVERY_WORD), (self.terms, self.pairs, self.pair_weight)
        items = (inputs.term_bags, inputs.edges, inputs.edge_bags)
        predicted = predict_overlap(text.arrays, text.budget_words, items, *networks, feature_boost)
        return CoverageRanking(table, feature_boost, *predicted)


class CoverageRanking(NamedTuple):
    table: FeatureTable
    feature_boost: Floats
    forecast: OverlapForecast
    scores: Floats

    def choose(self, budget: RemainingBudget, taken: Ints) -> Ints:
        text = self.table.text.arrays
        if not is_standalone(budget):
            pairs = self.table.inputs(EVERY_WORD).edge_bags
            budget = budget._replace(
                duplicate_group=readable_groups(budget, text.sentence_flags, pairs, taken)
            )
        chosen = _choose(text, self.forecast, self.scores, self.feature_boost, budget, taken).tolist()
        return np.array(sorted(chosen, key=self.scores.item, reverse=True), np.int32)

    def contributions(self) -> list[dict[str, float]]:
        bags, names = self.table.inputs(EVERY_WORD).term_bags, spellings(self.table.text)
        odds = self.forecast.odds[USED, : len(bags.frequency)]
        starts, items, item_gains = bags.starts.tolist(), bags.items.tolist(), (odds / (1 + odds)).tolist()
        shares = (self.feature_boost / np.sqrt(np.maximum(1, self.table.text.budget_words))).tolist()
        explained = []
        for sentence, (score, share) in enumerate(zip(self.scores.tolist(), shares, strict=True)):
            terms = sorted(
                items[starts[sentence] : starts[sentence + 1]], key=item_gains.__getitem__, reverse=True
            )
            parts = {f"word:{names[term]}": item_gains[term] * share for term in terms[:_WORDS_EXPLAINED]}
            parts["other words"] = sum(item_gains[term] for term in terms[_WORDS_EXPLAINED:]) * share
            explained.append(parts | {"word pairs": score - sum(parts.values())})
        return explained


@kernel
def _choose(
    text: TextArrays, forecast: OverlapForecast, scores: Floats, feature_boost: Floats,
    budget: RemainingBudget, taken: Ints,
) -> Ints:  # fmt: skip
    costs = np.empty((SEARCH_PRIORITY + 1, len(budget.words)))
    length = length_factor(measure_costs(text, budget, scores, feature_boost, taken, costs))
    odds = (length, length * (_NEWS_REPEATS if budget.lead >= 0 else 1.0))
    order = best_first(costs[SEARCH_PRIORITY], budget.duplicate_group)
    return search(forecast, odds, budget, costs, order, taken)
