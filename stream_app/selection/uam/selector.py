"""The extractor as a model's selection method."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from stream_app.features.inputs import FeatureOptions
from stream_app.features.table import FeatureTable
from stream_app.features.topic.background import Background
from stream_app.features.topic.term_weights import weigh_terms
from stream_app.jit.compiler import Floats, Ints
from stream_app.selection.budget import RemainingBudget
from stream_app.selection.uam.search import search
from stream_app.selection.uam.sentence_features import (
    SCORE_PARTS,
    SentenceFeatures,
    measure_sentences,
    score_sentences,
)


class UamRanking(NamedTuple):
    features: SentenceFeatures
    weights: Floats
    scores: Floats
    parts: Floats

    def choose(self, budget: RemainingBudget, taken: Ints) -> Ints:
        return search(self.features, self.weights, budget, taken)

    def contributions(self) -> list[dict[str, float]]:
        return [dict(zip(SCORE_PARTS, row, strict=True)) for row in self.parts.tolist()]


@dataclass(frozen=True, eq=False)
class UamSelector:
    """UAM: the set of sentences with the highest fitness."""

    weights: Floats  # in the order of PARAMETERS
    options: FeatureOptions
    background: Background

    def rank(self, table: FeatureTable) -> UamRanking:
        options = self.options
        if options.text.stop_words == "none":
            # Nearly every pair of sentences would overlap in "the" and "of".
            options = options._replace(text=replace(options.text, stop_words="auto"))
        term_weights = weigh_terms(table.text, self.background).weights
        features = measure_sentences(table.text, table.inputs(options).term_bags, term_weights)
        return UamRanking(features, self.weights, *score_sentences(features, self.weights))
