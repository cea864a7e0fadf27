"""Fits a vector of weights with the optimizer that the user chose."""

import numpy as np

from stream_app.jit.compiler import Floats
from stream_app.training.optimizers.cma_es import adapt
from stream_app.training.optimizers.genetic import breed
from stream_app.training.optimizers.search import Fitness, Found, Progress, Search, follow, normalized, quiet

_OPTIMIZERS = {"genetic": breed, "cma-es": adapt}


def optimize(fitness: Fitness, start: Floats, search: Search, seed: int, progress: Progress = quiet) -> Found:
    """Zeros are a cold start. The absolute values of every vector tried sum to 1."""
    generations = _OPTIMIZERS[search.optimizer](
        fitness, normalized(start), search, np.random.default_rng(seed)
    )
    return follow(generations, search, progress)
