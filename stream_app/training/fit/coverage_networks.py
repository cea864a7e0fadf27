"""Trains the coverage selection: which of a document's terms and word pairs do its references use?"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import mean
from typing import Any

import numpy as np

from stream_app.errors import UserError
from stream_app.features.inputs import EVERY_WORD
from stream_app.jit.compiler import Ints
from stream_app.models.model_file import ModelFile
from stream_app.models.sections.coverage import CoverageSelection
from stream_app.selection.coverage.evidence import Inputs
from stream_app.selection.coverage.network import USED, predict
from stream_app.selection.coverage.pair_evidence import pair_evidence
from stream_app.selection.coverage.selector import length_factor
from stream_app.selection.coverage.term_evidence import term_evidence
from stream_app.text.analyzer import analyze
from stream_app.training.corpora.example import Example, shares
from stream_app.training.fit.starting_model import starting_content
from stream_app.training.optimizers.adam import Rows, as_json, fit_network
from stream_app.training.optimizers.search import Progress
from stream_app.training.settings import Settings

TERM_UNITS, PAIR_UNITS = 16, 8
PAIR_WEIGHT = 1.5

# This share of titles is hidden, so that the networks do not take a missing title for a sign of genre.
_WITHOUT_TITLE = 0.25
_MOST_USES = 8
_ROWS = 400_000


class LabelledDocument:
    """One document, and how often each reference uses each of its terms and pairs."""

    def __init__(self, example: Example, share: float, hide_title: bool) -> None:
        text, self.views = example.text, example.analyzed.table.inputs(EVERY_WORD)
        self.reading = text.arrays._replace(title_terms=text.title_terms[: 0 if hide_title else None])
        references = [analyze(reference) for reference in example.summaries]
        self._references = [each.term_hashes[each.terms].tolist() for each in references]
        self._hashes = text.term_hashes[: len(self.views.term_bags.frequency)]
        self.words = max(1, mean(map(len, self._references)))
        self.share = share

    def term_inputs(self) -> Inputs:
        return term_evidence(self.reading, self.views.term_bags, self.views.edges)

    def term_uses(self) -> Ints:
        return _count(self._hashes.tolist(), self._references)

    def pair_uses(self) -> Ints:
        _, sources, targets = self.views.edges
        pairs = list(zip(self._hashes[sources].tolist(), self._hashes[targets].tolist(), strict=True))
        return _count(pairs, map(pairwise, self._references))

    def rows(self, inputs: Inputs, uses: Ints, frequency: Ints, random: np.random.Generator) -> Rows:
        """Sample the rows, favouring frequent and used terms. The weights keep the sample unbiased."""
        most = np.minimum(frequency, _MOST_USES)
        uses = np.minimum(uses, most)
        hits = np.stack([(uses > 0).mean(axis=0), np.maximum(uses - 1, 0).mean(axis=0)], axis=1)
        trials = np.stack([np.ones(len(most)), np.minimum(uses, most - 1).mean(axis=0)], axis=1)
        interest = np.minimum(frequency, 4) * (1 + 2 * hits[:, 0])
        odds = np.minimum(1, interest * (_ROWS * self.share / max(1, interest.sum())))
        kept = random.random(len(odds)) < odds
        # Divide by the reference's length, as recall does.
        weight = (self.share / self.words / odds[kept])[:, None]
        shift = np.full_like(weight, math.log(length_factor(self.words)))
        columns = inputs.T[kept], trials[kept] * weight, hits[kept] * weight, shift
        return Rows(*(column.astype(np.float32) for column in columns))


def fit_coverage(
    examples: Sequence[Example], settings: Settings, start: ModelFile | None, progress: Progress
) -> dict[str, Any]:
    random = np.random.default_rng(settings.seed)
    known = start.selection if start and isinstance(start.selection, CoverageSelection) else None
    weights = shares(examples, settings.corpus_weights).tolist()
    progress(f"reading the references of {len(examples)} documents")
    documents = [
        LabelledDocument(*pair, random.random() < _WITHOUT_TITLE)
        for pair in zip(examples, weights, strict=True)
    ]

    progress("fitting the term network")
    rows = (
        each.rows(each.term_inputs(), each.term_uses(), each.views.term_bags.frequency, random)
        for each in documents
    )
    terms = fit_network(_joined(rows), TERM_UNITS, known.terms.build() if known else None, random)

    def pair_rows(each: LabelledDocument) -> Rows:
        log_odds = predict(terms, each.term_inputs())[USED]
        inputs = pair_evidence(each.reading, each.views.term_bags, each.views.edges, log_odds)
        return each.rows(inputs, each.pair_uses(), each.views.edge_bags.frequency, random)

    progress("fitting the pair network")
    pairs = fit_network(
        _joined(map(pair_rows, documents)), PAIR_UNITS, known.pairs.build() if known else None, random
    )
    weight = known.pair_weight if known else PAIR_WEIGHT
    return {
        **starting_content(settings, start),
        "weights": start.weights if start and known else {},
        "selection": {
            "method": "coverage",
            "terms": as_json(terms),
            "pairs": as_json(pairs),
            "pair_weight": weight,
        },
    }


def _count(items: Sequence[object], references: Iterable[Iterable[object]]) -> Ints:
    return np.array(
        [[counts.get(item, 0) for item in items] for counts in map(Counter, references)], np.int32
    )


def _joined(parts: Iterable[Rows]) -> Rows:
    inputs, trials, hits, shift = map(np.concatenate, zip(*parts, strict=True))
    if not len(inputs):
        raise UserError("the documents have too few words to train on")
    scale = 1 / trials[:, USED].mean()
    return Rows(inputs, trials * scale, hits * scale, shift)
