"""The `coverage` selection: predict which words and pairs a summary would use, then cover the most."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stream_app.compiled import Floats, Ints, at, kernel
from stream_app.features.table import FeatureTable
from stream_app.features.views import FeatureOptions, Views
from stream_app.summarizer.coverage.gains import Forecast, forecast, worth_of
from stream_app.summarizer.coverage.manners import readable_candidates
from stream_app.summarizer.coverage.network import USED, Network, predict
from stream_app.summarizer.coverage.pair_evidence import pair_evidence
from stream_app.summarizer.coverage.reading import Reading
from stream_app.summarizer.coverage.search import Prices, search
from stream_app.summarizer.coverage.term_evidence import term_evidence
from stream_app.summarizer.greedy import weigh
from stream_app.summarizer.model import Model
from stream_app.summarizer.room import EXCLUDED, Room
from stream_app.text.analysis import HEADING, Text
from stream_app.text.reduction import TextOptions, reduce_terms
from stream_app.text.terms import spellings

EVERY_WORD = FeatureOptions()
USUAL_WORDS = 60  # the length of summary that the networks' outputs are for

_STEMS = TextOptions(stemming="prefix")
_LENGTH_EFFECT = 0.8
_HEADING_APPEAL = 0.1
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
        text, views = table.text, table.views(EVERY_WORD)
        reading, terms, edges = read(text), views.term_bags, views.edges
        term_odds = predict(self.terms, term_evidence(reading, terms, edges))
        pair_odds = predict(self.pairs, pair_evidence(reading, terms, edges, term_odds[USED]))
        known = forecast(terms, term_odds, views.edge_bags, pair_odds, self.pair_weight)
        appeal = np.zeros(len(text.budget_words))
        if model.features:
            appeal = weigh(model.weight_vector, table.scaled(model.features, model.options))
        return CoverageRanking(
            views, known, appeal, _appraise(known, appeal, text.budget_words, text.sentence_flags)
        )


class CoverageRanking(NamedTuple):
    views: Views
    known: Forecast
    appeal: Floats
    scores: Floats

    def choose(self, room: Room, taken: Ints) -> Ints:
        flags = self.views.text.sentence_flags
        candidates = readable_candidates(room, flags, self.views.edge_bags, taken)
        room = Room(room.words, room.chars, candidates, room.max_words, room.max_chars, room.max_sentences)
        prices, promise = Prices(self.appeal.copy(), np.empty(len(flags)), flags), np.empty(len(flags))
        words, count = _price(room, self.scores, prices, promise)
        order = promise.argsort(kind="stable")[:count].astype(np.int32)
        chosen = search(self.known, length_factor(words), room, prices, order, taken).tolist()
        return np.array(sorted(chosen, key=self.scores.item, reverse=True), np.int32)

    def contributions(self) -> list[dict[str, float]]:
        bags, names = self.views.term_bags, spellings(self.views.text)
        odds = self.known.odds[USED, : len(bags.frequency)]
        starts, items, worth = bags.starts.tolist(), bags.items.tolist(), (odds / (1 + odds)).tolist()
        shares = (self.appeal / np.sqrt(np.maximum(1, self.views.text.budget_words))).tolist()
        explained = []
        for sentence, (score, share) in enumerate(zip(self.scores.tolist(), shares, strict=True)):
            terms = sorted(
                items[starts[sentence] : starts[sentence + 1]], key=worth.__getitem__, reverse=True
            )
            parts = {f"word:{names[term]}": worth[term] * share for term in terms[:_WORDS_EXPLAINED]}
            parts["other words"] = sum(worth[term] for term in terms[_WORDS_EXPLAINED:]) * share
            explained.append(parts | {"word pairs": score - sum(parts.values())})
        return explained


@kernel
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


@kernel
def _price(room: Room, scores: Floats, prices: Prices, promise: Floats) -> tuple[float, int]:
    """Fills `prices`, and `promise` lowest first. Returns the summary's likely words, and the candidates."""
    all_words = all_chars = candidates = 0
    for sentence in range(len(scores)):
        all_words, all_chars = all_words + room.words[sentence], all_chars + room.chars[sentence]
    by_length = min(float(room.max_words), room.max_chars * all_words / all_chars)
    by_count = room.max_sentences * all_words / len(scores)
    for sentence in range(len(scores)):
        words, chars = max(1, room.words[sentence]), room.chars[sentence] + 1
        prices.costs[sentence] = max(words / room.max_words, chars / room.max_chars)
        if by_count < min(by_length, float(all_words)):
            # When only sentences are counted, words are free, and the longest sentences would always win.
            prices.appeal[sentence], prices.costs[sentence] = prices.appeal[sentence] / math.sqrt(words), 1.0
        is_candidate = room.originals[sentence] != EXCLUDED
        promise[sentence] = -scores[sentence] / prices.costs[sentence] ** 0.3 if is_candidate else 1.0
        candidates += is_candidate
    return min(by_length, by_count), candidates
