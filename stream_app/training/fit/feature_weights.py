"""MUSE's training: a weight for each sentence feature."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from stream_app.features.registry import MUSE_FEATURES
from stream_app.jit.compiler import Floats
from stream_app.models.model_file import ModelFile, parse_model_file
from stream_app.training.corpora.example import Example, shares
from stream_app.training.fit.fitness import mean_fitness, selection_problem, weights_fitness
from stream_app.training.fit.starting_model import starting_content
from stream_app.training.optimizers.optimize import optimize
from stream_app.training.optimizers.search import Fitness, Progress
from stream_app.training.settings import Settings

_DIGITS = 6


def fit_feature_weights(
    examples: Sequence[Example], settings: Settings, start: ModelFile | None, progress: Progress
) -> dict[str, Any]:
    known = start.weights if start else {}
    # A model sorts its features too, so scores are summed in the same order here and in a worker.
    names = tuple(sorted(set(settings.features or (*MUSE_FEATURES, *known))))
    content = {**starting_content(settings, start), "selection": {"method": "score"}}
    equal_weights = parse_model_file({**content, "weights": dict.fromkeys(names, 1.0)})
    options = equal_weights.build(settings.parser).features.options
    progress(f"computing {len(names)} features of {len(examples)} documents")
    matrices = [example.analyzed.table.scaled(names, options) for example in examples]
    problems = [selection_problem(example, settings) for example in examples]
    document_weights = shares(examples, settings.corpus_weights)

    def fitness_of(matrices: Sequence[Floats]) -> Fitness:
        return mean_fitness(list(map(weights_fitness, matrices, problems)), document_weights)

    if settings.prune is not None:
        kept = uncorrelated(matrices, fitness_of(matrices)(np.eye(len(names))), settings.prune)
        names, matrices = tuple(names[row] for row in kept), [matrix[kept] for matrix in matrices]
        progress(f"pruned to {len(names)} features: {', '.join(names)}")
    first = np.array([known.get(name, 0.0) for name in names])
    optimum = optimize(fitness_of(matrices), first, settings.search, settings.seed, progress)
    weights = dict(zip(names, optimum.vector.round(_DIGITS).tolist(), strict=True))
    return {**content, "weights": weights, "training": optimum.record()}


def uncorrelated(matrices: Sequence[Floats], alone: Floats, limit: float) -> list[int]:
    """The rows to keep. Of two that correlate above the limit, drop the one that scores less alone."""
    centered = (matrix - matrix.mean(axis=1, keepdims=True) for matrix in matrices)
    covariance = sum((rows @ rows.T / rows.shape[1] for rows in centered), np.zeros((len(alone), len(alone))))
    spread = np.sqrt(covariance.diagonal())
    too_close = np.abs(covariance) > limit * np.outer(spread, spread)
    kept: list[int] = []
    for row in np.argsort(-alone, kind="stable").tolist():
        if not too_close[row, kept].any():
            kept.append(row)
    return sorted(kept)
