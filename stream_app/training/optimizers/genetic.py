"""The genetic algorithm of the MUSE paper, section 3.4."""

import numpy as np

from stream_app.jit.compiler import Floats
from stream_app.training.optimizers.search import Fitness, Generations, Search, normalized


def genetic_algorithm(
    fitness: Fitness, start: Floats, search: Search, random: np.random.Generator
) -> Generations:
    """The best vectors are kept in the next generation, so the best fitness never falls."""
    population = _first_population(start, search.population, random)
    scores = fitness(population)
    survivors = max(1, int(search.population * search.survivors))
    while True:
        yield population, scores
        kept = np.argsort(-scores, kind="stable")[:survivors]
        children = _children(population[kept], search.population - survivors, search, random)
        population = np.concatenate([population[kept], children])
        scores = np.concatenate([scores[kept], fitness(children)])


def _first_population(start: Floats, size: int, random: np.random.Generator) -> Floats:
    population = normalized(random.standard_normal((size, len(start))))
    if start.any():
        # Half of the population begins at the start vector and at growing distances from it.
        near = max(1, size // 2)
        population[:near] = normalized(start + np.linspace(0, 1, near)[:, None] * population[:near])
    return population


def _children(parents: Floats, count: int, search: Search, random: np.random.Generator) -> Floats:
    mothers, fathers = parents[random.integers(len(parents), size=(2, count))]
    children = np.where(random.random((count, 1)) < search.crossover, (mothers + fathers) / 2, mothers)
    factors = random.uniform(-search.mutation_range, search.mutation_range, children.shape)
    return normalized(np.where(random.random(children.shape) < search.mutation, factors * children, children))
