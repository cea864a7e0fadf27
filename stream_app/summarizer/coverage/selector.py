"""The `coverage` selection: predict which words and pairs a summary would use, then cover the most."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stream_app.compiled import Floats, Ints
from stream_app.features.table import FeatureTable
from stream_app.features.views import FeatureOptions
from stream_app.summarizer.coverage.gains import Forecast
from stream_app.summarizer.coverage.network import USED, Network
from stream_app.summarizer.coverage.pricing import PROMISE, price
from stream_app.summarizer.coverage.reading import Reading
from stream_app.summarizer.coverage.scoring import foresee
from stream_app.summarizer.coverage.search import search
from stream_app.summarizer.greedy import weigh
from stream_app.summarizer.model import Model
from stream_app.summarizer.room import Room
from stream_app.text.analysis import Text
from stream_app.text.reduction import TextOptions, reduce_terms
from stream_app.text.terms import spellings

EVERY_WORD = FeatureOptions()
USUAL_WORDS = 60  # the length of summary that the networks' outputs are for

_STEMS = TextOptions(stemming="prefix")
_LENGTH_EFFECT = 0.8
_WORDS_EXPLAINED = 6


def read(text: Text) -> Reading:
    stems = reduce_terms(text, _STEMS)
    sentences = text.first_words, text.sentence_flags
    return Reading(
        text.terms, text.word_flags, *sentences, text.term_flags, text.term_spans, stems, text.title_terms
    )


def length_factor(words: float) -> float:
    """How much higher every item's odds are in a summary of this length than in a usual one."""
    return math.pow(min(max(words, 5), 600) / USUAL_WORDS, _LENGTH_EFFECT)


@dataclass(frozen=True)
class ByCoverage:
    terms: Network
    pairs: Network
    pair_weight: float

    def rank(self, table: FeatureTable, model: Model) -> "CoverageRanking":
        text = table.text
        appeal = np.zeros(len(text.budget_words))
        if model.features:
            appeal = weigh(model.weight_vector, table.scaled(model.features, model.options))
        seen = foresee(read(text), text.budget_words, self.terms, self.pairs, self.pair_weight, appeal)
        return CoverageRanking(table, appeal, *seen)


class CoverageRanking(NamedTuple):
    table: FeatureTable
    appeal: Floats
    known: Forecast
    scores: Floats
    groups: Ints

    def choose(self, room: Room, taken: Ints) -> Ints:
        flags = self.table.text.sentence_flags
        candidates, prices = np.empty_like(flags), np.empty((3, len(flags)))
        words, count = price(room, flags, self.groups, self.scores, self.appeal, taken, candidates, prices)
        room = Room(room.words, room.chars, candidates, room.max_words, room.max_chars, room.max_sentences)
        order = prices[PROMISE].argsort(kind="stable")[:count].astype(np.int32)
        chosen = search(self.known, length_factor(words), room, prices, flags, order, taken).tolist()
        return np.array(sorted(chosen, key=self.scores.item, reverse=True), np.int32)

    def contributions(self) -> list[dict[str, float]]:
        bags, names = self.table.views(EVERY_WORD).term_bags, spellings(self.table.text)
        odds = self.known.odds[USED, : len(bags.frequency)]
        starts, items, worth = bags.starts.tolist(), bags.items.tolist(), (odds / (1 + odds)).tolist()
        shares = (self.appeal / np.sqrt(np.maximum(1, self.table.text.budget_words))).tolist()
        explained = []
        for sentence, (score, share) in enumerate(zip(self.scores.tolist(), shares, strict=True)):
            terms = sorted(
                items[starts[sentence] : starts[sentence + 1]], key=worth.__getitem__, reverse=True
            )
            parts = {f"word:{names[term]}": worth[term] * share for term in terms[:_WORDS_EXPLAINED]}
            parts["other words"] = sum(worth[term] for term in terms[_WORDS_EXPLAINED:]) * share
            explained.append(parts | {"word pairs": score - sum(parts.values())})
        return explained
