"""UAM's training (section 2.1): an outer genetic algorithm over the weights of the extractor's fitness."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from stream_app.compiled import Bools, Floats, kernel
from stream_app.messages.model_file import ModelFile, parse_model_file
from stream_app.messages.uam_section import UamSelection
from stream_app.summarizer.room import Room
from stream_app.summarizer.uam.search import search
from stream_app.summarizer.uam.selector import traits_of
from stream_app.summarizer.uam.traits import PARAMETERS, THETA, W_I, W_V, Traits
from stream_app.training.example import Example, shares
from stream_app.training.fitness import mean_fitness, room_and_tally
from stream_app.training.optimize import optimize
from stream_app.training.search import Fitness, Progress
from stream_app.training.settings import Settings
from stream_app.training.start import starting_content

# Sizes at which the terms matter about alike. Genes are multiples of these, and a cold start begins here.
_TYPICAL = UamSelection(
    method="uam", length=0.2, sentence_position=2, alpha=1, paragraph_position=1, beta=1, coverage=0.25,
    complete=0.25, question=2, overlap=0.25, theta=2, topic=0.1,
)  # fmt: skip
_SCALES = _TYPICAL.build().weights
_SMALLEST_UNIT = 0.005
_DIGITS = 4


def fit_uam_weights(
    examples: Sequence[Example], settings: Settings, start: ModelFile | None, progress: Progress
) -> dict[str, Any]:
    first = start.selection if start and isinstance(start.selection, UamSelection) else _TYPICAL
    content = {**starting_content(settings, start), "weights": {}}
    model = parse_model_file({**content, "selection": first.model_dump()}).build(settings.parser)
    progress(f"measuring {len(examples)} documents")

    def fitness_of(example: Example) -> Fitness:
        traits, (room, tally) = traits_of(example.prepared.table, model), room_and_tally(example, settings)
        return lambda population: tally.score(_select(population, traits, room))

    fitness = mean_fitness(list(map(fitness_of, examples)), shares(examples, settings.corpus_weights))
    genes = np.append(first.build().weights / _SCALES, 1.0)
    found = optimize(lambda each: fitness(_decoded(each)), genes, settings.search, settings.seed, progress)
    weights = dict(zip(PARAMETERS, _decoded(found.vector[None])[0].tolist(), strict=True))
    selection = {"method": "uam", **weights, "theta": int(weights["theta"])}
    return {**content, "selection": selection, "training": found.record()}


def _decoded(population: Floats) -> Floats:
    """The optimizers rescale every vector, but sizes matter here, so the last gene is the others' unit."""
    units = np.maximum(np.abs(population[:, -1:]), _SMALLEST_UNIT)
    weights: Floats = (population[:, :-1] / units * _SCALES).round(_DIGITS)
    weights[:, THETA] = np.abs(weights[:, THETA]).round()
    # Recall gains a little by paying for fragments, but a reader does not.
    weights[:, [W_V, W_I]] = weights[:, [W_V, W_I]].clip(min=0) + 0.0
    return weights


@kernel
def _select(population: Floats, traits: Traits, room: Room) -> Bools:
    chosen = np.zeros((len(population), len(room.words)), np.bool_)
    for vector in range(len(population)):
        for sentence in search(traits, population[vector], room, np.zeros(0, np.int32)):
            chosen[vector, sentence] = True
    return chosen
