"""MUSE's selection: a weighted sum of the scaled features, and the best sentences that fit."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from stream_app.features.inputs import FeatureOptions
from stream_app.features.table import FeatureTable
from stream_app.jit.compiler import Floats, Ints
from stream_app.selection.budget import RemainingBudget
from stream_app.selection.greedy import take_best, weigh


class FeatureWeights:
    """A model's weights that are not zero, and the options that its features are computed with."""

    def __init__(self, by_name: Mapping[str, float], options: FeatureOptions) -> None:
        # Sorted, so that the order of keys in a file cannot change a sum's last digit.
        self.names = tuple(sorted(name for name, weight in by_name.items() if weight))
        self.vector = np.array([by_name[name] for name in self.names], np.float64)
        self.options = options


class WeightedRanking(NamedTuple):
    weights: FeatureWeights
    scaled: Floats
    scores: Floats
    skips: bool

    def choose(self, budget: RemainingBudget, taken: Ints) -> Ints:
        return take_best(self.scores, budget if self.skips else budget._replace(fill_share=0.0))

    def contributions(self) -> list[dict[str, float]]:
        parts = (self.scaled.T * self.weights.vector).tolist()
        return [dict(zip(self.weights.names, row, strict=True)) for row in parts]


class WeightedSelector(NamedTuple):
    weights: FeatureWeights
    skips: bool = True  # False stops at the first sentence that does not fit.

    def rank(self, table: FeatureTable) -> WeightedRanking:
        scaled = table.scaled(self.weights.names, self.weights.options)
        return WeightedRanking(self.weights, scaled, weigh(self.weights.vector, scaled), self.skips)
