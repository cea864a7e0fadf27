"""The extractor as a model's selection method."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from stream_app.compiled import Floats, Ints
from stream_app.features.table import FeatureTable
from stream_app.summarizer.model import Model
from stream_app.summarizer.room import Room
from stream_app.summarizer.topics import find_topics
from stream_app.summarizer.uam.search import search
from stream_app.summarizer.uam.traits import OWN_TERMS, Traits, measure_traits, own_terms


class SetRanking(NamedTuple):
    traits: Traits
    weights: Floats
    scores: Floats
    terms: Floats

    def choose(self, room: Room, taken: Ints) -> Ints:
        return search(self.traits, self.weights, room, taken)

    def contributions(self) -> list[dict[str, float]]:
        return [dict(zip(OWN_TERMS, row, strict=True)) for row in self.terms.tolist()]


@dataclass(frozen=True, eq=False)
class BySet:
    """UAM: the set of sentences with the highest fitness."""

    weights: Floats  # in the order of PARAMETERS

    def rank(self, table: FeatureTable, model: Model) -> SetRanking:
        traits = traits_of(table, model)
        return SetRanking(traits, self.weights, *own_terms(traits, self.weights))


def traits_of(table: FeatureTable, model: Model) -> Traits:
    options = model.options
    if options.text.stop_words == "none":
        # Nearly every pair of sentences would overlap in "the" and "of".
        options = options._replace(text=replace(options.text, stop_words="auto"))
    topics = find_topics(table.text, model.background)
    return measure_traits(table.text, table.views(options).term_bags, topics.weights)
