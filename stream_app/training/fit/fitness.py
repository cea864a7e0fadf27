"""The fitness of a whole population, as a weighted mean over documents, on every core."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from stream_app.jit.compiler import Bools, Floats, kernel
from stream_app.limits import UNLIMITED
from stream_app.selection.budget import RemainingBudget, starting_budget
from stream_app.selection.greedy import take_best, weigh
from stream_app.text.truncation import cut
from stream_app.training.corpora.example import Example
from stream_app.training.optimizers.search import Fitness
from stream_app.training.scoring.batch_rouge import BatchRouge
from stream_app.training.settings import Settings

# A fixed size keeps the order of the sum, and so its rounding, the same on any number of cores.
_DOCUMENTS_A_TASK = 16


def mean_fitness(documents: Sequence[Fitness], shares: Floats) -> Fitness:
    """Average the documents' fitness functions. They run on threads, so they should work in kernels."""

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


def budget_and_rouge(example: Example, settings: Settings) -> tuple[RemainingBudget, BatchRouge]:
    """The document's length budget, and a scorer for its extracts."""
    text, sentences = example.text, example.sentences
    budget = starting_budget(text, settings.length.options(example).budget)
    if not len(take_best(np.zeros(len(sentences)), budget)):
        # No sentence fits, so a worker cuts the best one. Score that as choosing one cut sentence.
        ends = (cut(text, index, budget.max_words, budget.max_chars - 1) for index in range(len(sentences)))
        sentences = [text.source[start:end] for start, end in zip(text.sentence_starts, ends, strict=True)]
        budget = budget._replace(max_words=UNLIMITED, max_chars=UNLIMITED, max_sentences=1)
    return budget, BatchRouge(sentences, example.summaries, settings.fitness)


def weights_fitness(scaled: Floats, budget: RemainingBudget, rouge: BatchRouge) -> Fitness:
    """One document's score under each vector of feature weights."""
    return lambda population: rouge.score(_select(population, scaled, budget))


@kernel
def _select(population: Floats, scaled: Floats, budget: RemainingBudget) -> Bools:
    chosen = np.zeros((len(population), scaled.shape[1]), np.bool_)
    for vector in range(len(population)):
        for sentence in take_best(weigh(population[vector], scaled), budget):
            chosen[vector, sentence] = True
    return chosen
