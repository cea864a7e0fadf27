"""Narrows a document of any size to the few candidates that the genetic algorithm can search."""

import numpy as np

from stream_app.jit.compiler import Floats, Ints, kernel, kernel_helper
from stream_app.limits import UNLIMITED
from stream_app.selection.budget import RemainingBudget, is_standalone, spend
from stream_app.selection.duplicates import EXCLUDED
from stream_app.selection.greedy import take_best
from stream_app.selection.uam.candidate_table import TABLE_SIZE, build_table
from stream_app.selection.uam.evolution import evolve
from stream_app.selection.uam.sentence_features import W_C, SentenceFeatures, score_sentences

# At most this many sentences are chosen by the search. In a longer summary, the rest are chosen greedily.
OPEN_PLACES = 40


@kernel
def search(features: SentenceFeatures, weights: Floats, budget: RemainingBudget, taken: Ints) -> Ints:
    """The sentences to add to `taken`, best first. An empty summary gets at least one, if any fits."""
    scores, _ = score_sentences(features, weights)
    densities = _densities(scores, weights[W_C], budget)
    greedy = take_best(densities, budget)
    # Some of the greedy set could lack a sentence that they need, so with units all of it stays or none.
    sure = max(0, len(greedy) - OPEN_PLACES)
    sure = len(greedy) if sure and is_standalone(budget) else sure
    settled = np.concatenate((greedy[:sure], taken))
    rest = spend(budget, greedy[:sure])
    worth_reading = max(len(greedy), int(budget.fill_share * len(scores)))
    sentences = _top(densities, rest, rest.duplicate_group, min(TABLE_SIZE, worth_reading))
    chosen = np.full(len(scores), EXCLUDED, np.int32)
    for sentence in greedy[:sure]:
        chosen[sentence] = sentence
    if len(sentences):
        table = build_table(features, weights, rest, sentences, settled)
        best = evolve(table, features.seed, len(settled) > 0)
        for member in range(len(sentences)):
            if best >> member & 1:
                chosen[sentences[member]] = sentences[member]
    return _top(scores, budget, chosen, len(scores))


@kernel_helper
def _top(scores: Floats, budget: RemainingBudget, groups: Ints, count: int) -> Ints:
    """The `count` best sentences that `groups` does not exclude, whatever their length."""
    words, chars, _, _, _, _, units, sizes, chosen, _, _ = budget
    return take_best(
        scores,
        RemainingBudget(words, chars, groups, UNLIMITED, UNLIMITED, count, units, sizes, chosen, 1.0, -1),
    )


@kernel_helper
def _densities(scores: Floats, coverage: float, budget: RemainingBudget) -> Floats:
    """The fitness that a sentence earns alone, divided by the share of the budget that it takes."""
    densities = np.empty(len(scores))
    for sentence in range(len(scores)):
        share = max(
            budget.words[sentence] / max(budget.max_words, 1),
            (budget.chars[sentence] + 1) / max(budget.max_chars, 1),
            1 / max(budget.max_sentences, 1),
        )
        densities[sentence] = (scores[sentence] + coverage) / share
    return densities
