"""CMA-ES, the evolution strategy that the MUSE paper leaves to future work."""

import numpy as np

from stream_app.extras import import_extra
from stream_app.jit.compiler import Floats
from stream_app.training.optimizers.search import Fitness, Generations, Search, normalized


def cma_es(fitness: Fitness, start: Floats, search: Search, random: np.random.Generator) -> Generations:
    options = {
        "popsize": search.population,
        # Without this, the library would seed numpy's global generator.
        "randn": lambda *shape: random.standard_normal(shape),
        "seed": np.nan,
        "verbose": -9,
    }
    # The library needs at least two dimensions, so an unused one is added.
    strategy = import_extra("cma", "CMA-ES", "train").CMAEvolutionStrategy(
        [*start, 0.0], 1 / len(start), options
    )
    if start.any():
        strategy.inject([np.append(start, 0.0)], force=True)
    while True:
        samples = strategy.ask()
        population = normalized(np.array(samples)[:, :-1])
        scores = fitness(population)
        yield population, scores
        strategy.tell(samples, (-scores).tolist())
