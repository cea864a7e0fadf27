"""The fitness of a whole population, as a weighted mean over documents, on every core."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stream_app.jit.compiler import Bools, Floats, Ints, kernel
from stream_app.limits import Budget
from stream_app.selection.budget import RemainingBudget, starting_budget
from stream_app.selection.extract import reserve
from stream_app.selection.greedy import take_best, weigh
from stream_app.selection.units import find_units
from stream_app.text.truncation import cut
from stream_app.training.corpora.example import Example, shares
from stream_app.training.optimizers.search import Fitness
from stream_app.training.scoring.batch_rouge import BatchRouge
from stream_app.training.scoring.rouge import Measure
from stream_app.training.scoring.tokens import tokenize
from stream_app.training.settings import Settings

# A fixed size keeps the order of the sum, and so its rounding, the same on any number of cores.
_DOCUMENTS_A_TASK = 16
# The lead is put first only if it scores at least this share of what the best single sentence scores.
_LEAST_LEAD_SHARE = 0.4


def mean_fitness(documents: Sequence[Fitness], weights: Floats) -> Fitness:
    """Average the documents' fitness functions. They run on threads, so they should work in kernels."""

    def fitness(population: Floats) -> Floats:
        def task(first: int) -> Floats:
            total = np.zeros(len(population))
            for index in range(first, min(first + _DOCUMENTS_A_TASK, len(documents))):
                total += weights[index] * documents[index](population)
            return total

        with ThreadPoolExecutor(_cores()) as pool:
            return sum(pool.map(task, range(0, len(documents), _DOCUMENTS_A_TASK)), np.zeros(len(population)))

    return fitness


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class SelectionProblem(NamedTuple):
    """One document, as the pipeline hands it to a selector, and a scorer for its extracts."""

    taken: Ints  # the sentences that are in the summary whatever the selector chooses
    budget: RemainingBudget
    rouge: BatchRouge


def selection_problem(example: Example, settings: Settings) -> SelectionProblem:
    """Mirrors `selection.extract.select`, doing once all that does not depend on the weights."""
    units = find_units(example.analyzed.table, settings.lead_first) if settings.standalone else None
    budget = starting_budget(example.text, settings.length.options(example).budget, units)
    taken, rest = reserve(budget, [])
    text = replace(example.text, sentence_starts=example.text.story_starts) if units else example.text
    spans = list(zip(text.sentence_starts.tolist(), text.sentence_ends.tolist(), strict=True))
    if not len(take_best(np.zeros(len(spans)), budget)):
        # Nothing fits, so a worker cuts the best sentence. Score that as choosing one cut sentence.
        shown = [budget.lead if budget.lead >= 0 else each for each in range(len(spans))]
        shown = [min(units.members(each), default=each) for each in shown] if units else shown
        spans = [(spans[each][0], cut(text, each, budget.max_words, budget.max_chars - 1)) for each in shown]
        rest = starting_budget(text, Budget(max_sentences=1))._replace(duplicate_group=budget.duplicate_group)
    sentences = [text.source[start:end] for start, end in spans]
    return SelectionProblem(taken, rest, BatchRouge(sentences, example.summaries, settings.fitness))


def favours_lead(examples: Sequence[Example], settings: Settings) -> bool:
    """Whether the references use the lead enough for every summary to open with it."""
    lead = best = 0.0
    for example, weight in zip(examples, shares(examples, settings.corpus_weights), strict=True):
        if (units := find_units(example.analyzed.table, True)) and units.lead >= 0:
            references = list(map(tokenize, example.summaries))
            scores = [Measure("1", "f").score(tokenize(each), references) for each in example.sentences]
            lead, best = lead + weight * scores[units.lead], best + weight * max(scores)
    return lead >= _LEAST_LEAD_SHARE * best


def weights_fitness(scaled: Floats, problem: SelectionProblem) -> Fitness:
    """One document's score under each vector of feature weights."""
    return lambda population: problem.rouge.score(_select(population, scaled, problem.budget, problem.taken))


@kernel
def _select(population: Floats, scaled: Floats, budget: RemainingBudget, taken: Ints) -> Bools:
    chosen = np.zeros((len(population), scaled.shape[1]), np.bool_)
    for vector in range(len(population)):
        for sentences in (taken, take_best(weigh(population[vector], scaled), budget)):
            for sentence in sentences:
                chosen[vector, sentence] = True
    return chosen
