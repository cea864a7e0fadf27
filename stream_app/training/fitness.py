"""The fitness of a whole population, as a weighted mean over documents, on every core."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from stream_app.compiled import Bools, Floats, kernel
from stream_app.summarizer.greedy import take_best, weigh
from stream_app.summarizer.room import UNLIMITED, Room, measure_room
from stream_app.text.cutting import cut
from stream_app.training.example import Example
from stream_app.training.search import Fitness
from stream_app.training.settings import Settings
from stream_app.training.tally import Tally

# Fixed, so that the order of the sum, and with it the last digit, does not depend on the number of cores.
_DOCUMENTS_A_TASK = 16


def mean_fitness(documents: Sequence[Fitness], shares: Floats) -> Fitness:
    """Joins the fitness functions of single documents, which should spend their time in kernels."""

    def fitness(population: Floats) -> Floats:
        def task(first: int) -> Floats:
            total = np.zeros(len(population))
            for index in range(first, min(first + _DOCUMENTS_A_TASK, len(documents))):
                total += shares[index] * documents[index](population)
            return total

        with ThreadPoolExecutor(_cores()) as pool:
            return sum(pool.map(task, range(0, len(documents), _DOCUMENTS_A_TASK)), np.zeros(len(population)))

    return fitness


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def room_and_tally(example: Example, settings: Settings) -> tuple[Room, Tally]:
    """What a selector may take from this document, and the means to score what it took."""
    text, sentences = example.text, example.sentences
    room = measure_room(text, settings.length.budget(example))
    if not len(take_best(np.zeros(len(sentences)), room)):
        # No sentence fits, so a worker cuts the best one. That is a choice of one among cut sentences.
        ends = (cut(text, index, room.max_words, room.max_chars - 1) for index in range(len(sentences)))
        sentences = [text.source[start:end] for start, end in zip(text.sentence_starts, ends, strict=True)]
        room = room._replace(max_words=UNLIMITED, max_chars=UNLIMITED, max_sentences=1)
    return room, Tally(sentences, example.summaries, settings.fitness)


def weights_fitness(scaled: Floats, room: Room, tally: Tally) -> Fitness:
    """One document's score under each vector of feature weights."""
    return lambda population: tally.score(_select(population, scaled, room))


@kernel
def _select(population: Floats, scaled: Floats, room: Room) -> Bools:
    chosen = np.zeros((len(population), scaled.shape[1]), np.bool_)
    for vector in range(len(population)):
        for sentence in take_best(weigh(population[vector], scaled), room):
            chosen[vector, sentence] = True
    return chosen
