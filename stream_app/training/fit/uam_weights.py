"""UAM's training (section 2.1): an outer genetic algorithm over the weights of the extractor's fitness."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from stream_app.jit.compiler import Bools, Floats, Ints, kernel
from stream_app.models.model_file import ModelFile, parse_model_file
from stream_app.models.sections.uam import UamSelection
from stream_app.selection.budget import RemainingBudget
from stream_app.selection.uam.search import search
from stream_app.selection.uam.sentence_features import PARAMETERS, THETA, W_I, W_V, SentenceFeatures
from stream_app.training.corpora.example import Example, shares
from stream_app.training.fit.fitness import mean_fitness, selection_problem
from stream_app.training.fit.starting_model import starting_content
from stream_app.training.optimizers.optimize import optimize
from stream_app.training.optimizers.search import Fitness, Progress
from stream_app.training.settings import Settings

# At these values the terms have similar influence. They are the genes' units and the default start.
_TYPICAL = UamSelection(
    method="uam", length=0.2, sentence_position=2, alpha=1, paragraph_position=1, beta=1, coverage=0.25,
    complete=0.25, question=2, overlap=0.25, theta=2, topic=0.1,
)  # fmt: skip
_SCALES = _TYPICAL.vector
_SMALLEST_UNIT = 0.005
_DIGITS = 4


def fit_uam_weights(
    examples: Sequence[Example], settings: Settings, start: ModelFile | None, progress: Progress
) -> dict[str, Any]:
    first = start.selection if start and isinstance(start.selection, UamSelection) else _TYPICAL
    content = {**starting_content(settings, start), "weights": {}}
    model = parse_model_file({**content, "selection": first.model_dump()}).build(settings.parser)
    selector = first.build(model.features, model.background)
    progress(f"measuring {len(examples)} documents")

    def fitness_of(example: Example) -> Fitness:
        features = selector.rank(example.analyzed.table).features
        taken, budget, rouge = selection_problem(example, settings)
        return lambda population: rouge.score(_select(population, features, budget, taken))

    fitness = mean_fitness(list(map(fitness_of, examples)), shares(examples, settings.corpus_weights))
    genes = np.append(first.vector / _SCALES, 1.0)
    optimum = optimize(lambda each: fitness(_decoded(each)), genes, settings.search, settings.seed, progress)
    weights = dict(zip(PARAMETERS, _decoded(optimum.vector[None])[0].tolist(), strict=True))
    selection = {"method": "uam", **weights, "theta": int(weights["theta"])}
    return {**content, "selection": selection, "training": optimum.record()}


def _decoded(population: Floats) -> Floats:
    """The optimizers normalize vectors, but scale matters here, so genes are divided by the last one."""
    units = np.maximum(np.abs(population[:, -1:]), _SMALLEST_UNIT)
    weights: Floats = (population[:, :-1] / units * _SCALES).round(_DIGITS)
    weights[:, THETA] = np.abs(weights[:, THETA]).round()
    # Rewarding fragments or questions would raise recall a little, but would read badly.
    weights[:, [W_V, W_I]] = weights[:, [W_V, W_I]].clip(min=0) + 0.0
    return weights


@kernel
def _select(population: Floats, features: SentenceFeatures, budget: RemainingBudget, taken: Ints) -> Bools:
    chosen = np.zeros((len(population), len(budget.words)), np.bool_)
    for vector in range(len(population)):
        for sentences in (taken, search(features, population[vector], budget, taken)):
            for sentence in sentences:
                chosen[vector, sentence] = True
    return chosen
