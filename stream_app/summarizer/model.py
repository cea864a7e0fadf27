"""A model, ready to run. It never changes, so a swap is one assignment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from stream_app.compiled import Floats, Ints
from stream_app.features.table import FeatureTable
from stream_app.features.views import FeatureOptions
from stream_app.summarizer.background import Background
from stream_app.summarizer.greedy import take_best, weigh
from stream_app.summarizer.headline.brief import Headliner
from stream_app.summarizer.room import Room


class Ranking(Protocol):
    """A selection method's view of one document."""

    @property
    def scores(self) -> Floats:
        """Each sentence's worth on its own."""

    def choose(self, room: Room, taken: Ints) -> Ints:
        """Sentences that fit `room`, best first. `taken` are in the summary already, and paid for."""

    def contributions(self) -> list[dict[str, float]]:
        """For each sentence, the named parts of its score."""


class Selector(Protocol):
    def rank(self, table: FeatureTable, model: "Model") -> Ranking: ...


class WeightedRanking(NamedTuple):
    model: "Model"
    scaled: Floats
    scores: Floats

    def choose(self, room: Room, taken: Ints) -> Ints:
        return take_best(self.scores, room)

    def contributions(self) -> list[dict[str, float]]:
        parts = (self.scaled.T * self.model.weight_vector).tolist()
        return [dict(zip(self.model.features, row, strict=True)) for row in parts]


class ByScore:
    """MUSE: a weighted sum of the scaled features, and the best sentences that fit."""

    def rank(self, table: FeatureTable, model: "Model") -> WeightedRanking:
        scaled = table.scaled(model.features, model.options)
        return WeightedRanking(model, scaled, weigh(model.weight_vector, scaled))


@dataclass(frozen=True, eq=False)
class Model:
    id: str
    name: str
    weights: Mapping[str, float] = field(repr=False)
    options: FeatureOptions = field(repr=False)
    selector: Selector = field(repr=False)
    headliner: Headliner = field(repr=False)
    background: Background = field(repr=False)

    @cached_property
    def features(self) -> tuple[str, ...]:
        # Sorted, so that the order of keys in a file cannot change a sum's last digit.
        return tuple(sorted(name for name, weight in self.weights.items() if weight))

    @cached_property
    def weight_vector(self) -> Floats:
        return np.array([self.weights[name] for name in self.features], np.float64)
