"""Trains the default headline method: each word's chance of being in a person's headline."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from stream_app.errors import UserError
from stream_app.features.topic.background import Background
from stream_app.features.topic.term_weights import weigh_terms
from stream_app.headlines.clauses.clause import read_clause
from stream_app.headlines.clauses.opening import find_opening
from stream_app.headlines.clauses.signals import OFFSETS, SIGNALS, read_signals
from stream_app.jit.compiler import Floats, Ints
from stream_app.models.model_file import ModelFile, parse_model_file, read_model_file
from stream_app.text.analysis import AnalyzedText
from stream_app.text.syntax.weights import GROUPS
from stream_app.training.corpora.example import Example, shares
from stream_app.training.fit.starting_model import starting_content
from stream_app.training.optimizers.search import Progress
from stream_app.training.scoring.tokens import tokenize
from stream_app.training.settings import Settings

_SHRINKAGE = 8.0
_NEWTON_STEPS = 8
_STEM = 5  # letters
_DIGITS = 3


def fit_headline_weights(
    examples: Sequence[Example], settings: Settings, start: ModelFile | None, progress: Progress
) -> dict[str, Any]:
    """Only the headline section changes, or its fallback if the model uses the parser."""
    content = starting_content(settings, start or read_model_file("default"))
    background = {key: counts.build() for key, counts in parse_model_file(content).background.items()}
    progress(f"reading the openings of {len(examples)} documents")
    parts = shares(examples, settings.corpus_weights) * len(examples)
    read = [labelled_words(example.text, example.headlines, background) for example in examples]
    if not any(len(used) for _, used in read):
        progress(f"the headline weights stay as they were: they apply only to {', '.join(sorted(GROUPS))}")
        return content
    if not any(used.any() for _, used in read):
        raise UserError("no headline shares a word with the opening of its document")
    rows, labels = map(np.concatenate, zip(*read, strict=True))
    weights = logistic_regression(rows, labels, parts.repeat([len(used) for _, used in read]))
    section = {"method": "phrases", "weights": by_signal(weights)}
    if content.get("headline", {}).get("method") == "parser":
        section = {**content["headline"], "fallback": section}
    return {**content, "headline": section}


def by_signal(weights: Floats) -> dict[str, list[float]]:
    parts = np.split(weights.round(_DIGITS) + 0.0, OFFSETS[1:-1])
    return dict(zip(SIGNALS, (part.tolist() for part in parts), strict=True))


def labelled_words(
    text: AnalyzedText, headlines: Sequence[str], background: Background
) -> tuple[Ints, Floats]:
    """The signals of each word of the opening, and the share of it that the headlines use, in any form."""
    term_weights = weigh_terms(text, background)
    if (words := find_opening(text, term_weights)) is None or read_clause(text, words) is None:
        return np.zeros((0, len(SIGNALS)), np.int32), np.zeros(0)
    wanted = [{token[:_STEM] for token in tokenize(headline)} for headline in headlines]
    used, seen = [], set[str]()
    for start, end in words[["start", "end"]].tolist():
        stems = [token[:_STEM] for token in tokenize(text.source[start:end])]
        # A repeat earns nothing.
        hits = sum(stem in each for stem in stems if stem not in seen for each in wanted)
        used.append(hits / max(1, len(stems) * len(wanted)))
        seen.update(stems)
    return read_signals(text, term_weights, words)[:, :-1], np.array(used)


def logistic_regression(rows: Ints, labels: Floats, emphasis: Floats) -> Floats:
    """Newton's method, with weights drawn towards zero. A row lists the weights that its word adds up."""
    size = int(OFFSETS[-1])
    weights = np.zeros(size)
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-weights[rows].sum(axis=1)))
        errors, curvature = emphasis * (chances - labels), emphasis * chances * (1 - chances)
        gradient, hessian = _SHRINKAGE * weights, _SHRINKAGE * np.eye(size).ravel()
        spread = curvature.repeat(rows.shape[1])
        for signal in rows.T:
            gradient += np.bincount(signal, errors, size)
            hessian += np.bincount((signal[:, None] * size + rows).ravel(), spread, size * size)
        weights -= np.linalg.solve(hessian.reshape(size, size), gradient)
    return weights
