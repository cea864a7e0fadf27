"""What the optimizers share. Each looks for the vector with the highest fitness."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from stream_app.jit.compiler import Floats

# Takes a population, with a row for each vector, and returns a score for each.
Fitness = Callable[[Floats], Floats]
# Receives each progress message.
Progress = Callable[[str], None]
# An endless series of generations, each a population and its scores.
Generations = Iterator[tuple[Floats, Floats]]


def quiet(line: str) -> None:
    """Discard a progress message."""


@dataclass(frozen=True)
class Search:
    """The defaults are the MUSE paper's (section 3.4), which sets no limit on generations."""

    optimizer: Literal["genetic", "cma-es"] = "genetic"
    population: int = 500
    generations: int = 200
    patience: int = 1  # the number of generations in a row with no better vector that ends the search
    survivors: float = 0.2
    crossover: float = 0.8
    mutation: float = 0.03
    mutation_range: float = 0.3


CMA_ES = Search("cma-es", population=40, patience=20)


def normalized(vectors: Floats) -> Floats:
    """Divide by the sum of absolute values. The paper's plain sum can be negative or close to zero."""
    sizes = np.abs(vectors).sum(axis=-1, keepdims=True)
    return vectors / np.where(sizes > 0, sizes, 1)
