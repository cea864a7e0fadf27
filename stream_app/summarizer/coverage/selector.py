"""The `coverage` selection: predict which words and pairs a summary would use, then cover the most."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stream_app.compiled import Floats, Ints, kernel
from stream_app.features.table import FeatureTable
from stream_app.features.views import FeatureOptions, Views
from stream_app.summarizer.coverage.gains import Gains, expect
from stream_app.summarizer.coverage.manners import readable_candidates
from stream_app.summarizer.coverage.network import USED, Network, predict
from stream_app.summarizer.coverage.pair_evidence import pair_evidence
from stream_app.summarizer.coverage.reading import Reading
from stream_app.summarizer.coverage.search import Problem, gains_alone, search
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
_WORDS_EXPLAINED = 6


def read(text: Text) -> Reading:
    stems = reduce_terms(text, _STEMS)
    sentences = text.first_words, text.sentence_flags
    return Reading(
        text.terms, text.word_flags, *sentences, text.term_flags, text.term_spans, stems, text.title_terms
    )


def length_shift(words: float) -> float:
    """What a summary of this length adds to every log odds."""
    return _LENGTH_EFFECT * math.log(min(max(words, 5), 600) / USUAL_WORDS)


@dataclass(frozen=True)
class ByCoverage:
    terms: Network
    pairs: Network
    pair_weight: float

    def rank(self, table: FeatureTable, model: Model) -> "CoverageRanking":
        views, reading = table.views(EVERY_WORD), read(table.text)
        term_odds = predict(self.terms, term_evidence(reading, views.term_bags, views.edges))
        pair_odds = predict(self.pairs, pair_evidence(reading, views.term_bags, views.edges, term_odds[USED]))
        tilt = weigh(model.weight_vector, table.scaled(model.features, model.options))
        gains = expect(views.term_bags, term_odds, views.edge_bags, pair_odds, self.pair_weight, 0.0)
        appeal, scores = _appraise(
            gains_alone(gains), tilt, table.text.budget_words, table.text.sentence_flags
        )
        return CoverageRanking(self, views, term_odds, pair_odds, gains, appeal, scores)


class CoverageRanking(NamedTuple):
    selector: ByCoverage
    views: Views
    term_odds: Floats
    pair_odds: Floats
    gains: Gains
    appeal: Floats
    scores: Floats

    def choose(self, room: Room, taken: Ints) -> Ints:
        views, flags = self.views, self.views.text.sentence_flags
        room = room._replace(originals=readable_candidates(room, flags, views.edge_bags, taken))
        appeal, costs, promise, words = _price(room, self.appeal, self.scores)
        gains = expect(
            views.term_bags,
            self.term_odds,
            views.edge_bags,
            self.pair_odds,
            self.selector.pair_weight,
            length_shift(words),
        )
        order = promise.argsort(kind="stable").astype(np.int32)[: np.count_nonzero(promise)]
        chosen = search(Problem(gains, room, appeal, costs, flags), order, taken)
        return chosen[(-self.scores[chosen]).argsort(kind="stable")]

    def contributions(self) -> list[dict[str, float]]:
        bags, names = self.views.term_bags, spellings(self.views.text)
        starts, items, worth = bags.starts.tolist(), bags.items.tolist(), self.gains.worth.tolist()
        shares = (self.scores / np.maximum(gains_alone(self.gains), 1e-12)).tolist()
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
def _appraise(gains: Floats, tilt: Floats, words: Ints, flags: Ints) -> tuple[Floats, Floats]:
    """A score is a gain over the root of the length: half-way between the total and the density."""
    appeal, scores = np.zeros(len(gains)), np.zeros(len(gains))
    for sentence in range(len(gains)):
        appeal[sentence] = min(max(1 + tilt[sentence], 0.05), 20.0) * (
            0.1 if flags[sentence] & HEADING else 1.0
        )
        scores[sentence] = appeal[sentence] * gains[sentence] / math.sqrt(max(1, words[sentence]))
    return appeal, scores


@kernel
def _price(room: Room, appeal: Floats, scores: Floats) -> tuple[Floats, Floats, Floats, float]:
    """Each sentence's appeal, cost and promise (negated; 0 if excluded), and the summary's likely words."""
    all_words = float(room.words.sum())
    by_length = min(room.max_words, room.max_chars * all_words / room.chars.sum())
    by_count = room.max_sentences * all_words / len(scores)
    appeal, costs, promise = appeal.copy(), np.ones(len(scores)), np.zeros(len(scores))
    for sentence in range(len(scores)):
        if by_count < min(by_length, all_words):
            # When only sentences are counted, words are free, and the longest sentences would always win.
            appeal[sentence] /= math.sqrt(max(1, room.words[sentence]))
        else:
            costs[sentence] = max(
                room.words[sentence] / room.max_words, (room.chars[sentence] + 1) / room.max_chars
            )
        if room.originals[sentence] != EXCLUDED:
            promise[sentence] = -scores[sentence] / costs[sentence] ** 0.3 - 1e-9
    return appeal, costs, promise, min(by_length, by_count)
