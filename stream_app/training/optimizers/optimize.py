"""Fits a vector of weights with the optimizer that the user chose."""

from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from stream_app.jit.compiler import Floats
from stream_app.training.optimizers.cma_es import cma_es
from stream_app.training.optimizers.genetic import genetic_algorithm
from stream_app.training.optimizers.search import Fitness, Progress, Search, normalized, quiet

_OPTIMIZERS = {"genetic": genetic_algorithm, "cma-es": cma_es}
_MIN_IMPROVEMENT = 1e-21


class Optimum(NamedTuple):
    vector: Floats
    fitness: float
    history: list[tuple[float, float]]  # for each generation, the best so far and the population's mean

    def record(self) -> dict[str, Any]:
        """The history, for a model file's `training` section. The report plots it."""
        return {"convergence": [[round(value, 5) for value in pair] for pair in self.history]}


def optimize(
    fitness: Fitness, start: Floats, search: Search, seed: int, progress: Progress = quiet
) -> Optimum:
    """Search until the best fitness stops rising. A start vector of zeros means a random start."""
    generations = _OPTIMIZERS[search.optimizer](
        fitness, normalized(start), search, np.random.default_rng(seed)
    )
    vector, best, stale, history = np.zeros(0), -np.inf, 0, []
    for number, (population, scores) in enumerate(islice(generations, search.generations), 1):
        stale += 1
        if scores.max() - best > _MIN_IMPROVEMENT:
            vector, best, stale = population[scores.argmax()], float(scores.max()), 0
        history.append((best, float(scores.mean())))
        progress(f"generation {number}: best {best:.4f}, mean {scores.mean():.4f}")
        if stale >= search.patience:
            break
    return Optimum(vector, best, history)
