"""What the optimizers share. Each looks for the vector with the highest fitness."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal, NamedTuple

import numpy as np

from stream_app.jit.compiler import Floats

# A population, with a row for each vector, to a score for each.
Fitness = Callable[[Floats], Floats]
# Hears one line of news at a time.
Progress = Callable[[str], None]
# A population and its scores, for each generation, without end.
Generations = Iterator[tuple[Floats, Floats]]

MIN_IMPROVEMENT = 1e-21


def quiet(line: str) -> None:
    """Progress that is shown nowhere."""


@dataclass(frozen=True)
class Search:
    """The defaults are the MUSE paper's (section 3.4), which sets no limit on generations."""

    optimizer: Literal["genetic", "cma-es"] = "genetic"
    population: int = 500
    generations: int = 200
    patience: int = 1  # it stops after so many generations in a row with no better vector
    survivors: float = 0.2
    crossover: float = 0.8
    mutation: float = 0.03
    mutation_range: float = 0.3


CMA_ES = Search("cma-es", population=40, patience=20)


class Found(NamedTuple):
    vector: Floats
    fitness: float
    history: list[tuple[float, float]]  # for each generation, the best so far and the population's mean

    def record(self) -> dict[str, Any]:
        """For a model file's `training`. The report plots it."""
        return {"convergence": [[round(value, 5) for value in pair] for pair in self.history]}


def follow(generations: Generations, search: Search, progress: Progress) -> Found:
    """Run until the best fitness reaches a plateau."""
    vector, best, stale, history = np.zeros(0), -np.inf, 0, []
    for number, (population, scores) in enumerate(islice(generations, search.generations), 1):
        stale += 1
        if scores.max() - best > MIN_IMPROVEMENT:
            vector, best, stale = population[scores.argmax()], float(scores.max()), 0
        history.append((best, float(scores.mean())))
        progress(f"generation {number}: best {best:.4f}, mean {scores.mean():.4f}")
        if stale >= search.patience:
            break
    return Found(vector, best, history)


def normalized(vectors: Floats) -> Floats:
    """Absolute values sum to 1. The paper's plain sum can be negative or tiny, and flip or blow one up."""
    sizes = np.abs(vectors).sum(axis=-1, keepdims=True)
    return vectors / np.where(sizes > 0, sizes, 1)
