"""Trains the default headline method: each word's chance of being in a person's headline."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from stream_app.errors import UserError
from stream_app.features.topic.background import Background
from stream_app.features.topic.term_weights import weigh_terms
from stream_app.headlines.phrases.reading import read_opening
from stream_app.headlines.phrases.signals import OFFSETS, SIGNALS
from stream_app.headlines.phrases.words import FROM, RANK, TO, WORD
from stream_app.jit.compiler import Floats, Ints
from stream_app.models.model_file import ModelFile, parse_model_file, read_model_file
from stream_app.text.analysis import AnalyzedText
from stream_app.training.corpora.example import Example, shares
from stream_app.training.fit.starting_model import starting_content
from stream_app.training.optimizers.search import Progress
from stream_app.training.scoring.tokens import tokenize
from stream_app.training.settings import Settings

_SHRINKAGE = 8.0
_NEWTON_STEPS = 8
_UNLISTED_SHARE = 0.3
_DIGITS = 3


def fit_headline_weights(
    examples: Sequence[Example], settings: Settings, start: ModelFile | None, progress: Progress
) -> dict[str, Any]:
    """Only the headline section changes, or its fallback if the model uses the parser."""
    content = starting_content(settings, start or read_model_file("default"))
    background = {key: counts.build() for key, counts in parse_model_file(content).background.items()}
    progress(f"reading the openings of {len(examples)} documents")
    parts = shares(examples, settings.corpus_weights) * len(examples)
    rows, labels, emphasis = [], [], []
    for example, part in zip(examples, parts, strict=True):
        for text, share in _readings(example.text):
            signals, used = _labelled_words(text, example.headlines, background)
            rows.append(signals + OFFSETS[:-1])
            labels.append(used)
            emphasis.append(np.full(len(used), part * share))
    if not any(used.any() for used in labels):
        raise UserError("no headline shares a word with the opening of its document")
    weights = logistic_regression(np.concatenate(rows), np.concatenate(labels), np.concatenate(emphasis))
    by_signal = np.split(weights.round(_DIGITS) + 0.0, OFFSETS[1:-1])
    section = {
        "method": "phrases",
        "weights": dict(zip(SIGNALS, (w.tolist() for w in by_signal), strict=True)),
    }
    if content.get("headline", {}).get("method") == "parser":
        section = {**content["headline"], "fallback": section}
    return {**content, "headline": section}


def _readings(text: AnalyzedText) -> Iterator[tuple[AnalyzedText, float]]:
    """A document also counts as it would be read with no word lists, which is how most languages are read."""
    yield text, 1.0
    if text.language and text.script == "Latn":
        yield replace(text, language="", term_flags=np.zeros_like(text.term_flags)), _UNLISTED_SHARE


def _labelled_words(
    text: AnalyzedText, headlines: Sequence[str], background: Background
) -> tuple[Ints, Floats]:
    """Each word's signals, and the share of it that the headlines use. A repeat earns nothing."""
    _, table, signals = read_opening(text, weigh_terms(text, background))
    wanted = [set(tokenize(headline)) for headline in headlines]
    columns = np.flatnonzero(table[WORD] >= 0)
    seen: set[tuple[int, str]] = set()
    used = []
    for rank, start, end in table[[RANK, FROM, TO]].T[columns].tolist():
        tokens = tokenize(text.source[start:end])
        hits = sum(token in each for token in tokens if (rank, token) not in seen for each in wanted)
        used.append(hits / max(1, len(tokens) * len(wanted)))
        seen.update((rank, token) for token in tokens)
    return signals[columns], np.array(used)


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
