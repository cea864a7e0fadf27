"""From a document of any size to a pool that the genetic algorithm can search, and back."""

import numpy as np

from stream_app.jit.compiler import Floats, Ints, kernel, kernel_helper
from stream_app.limits import UNLIMITED
from stream_app.selection.budget import EXCLUDED, RemainingBudget
from stream_app.selection.greedy import take_best
from stream_app.selection.uam.candidate_table import POOL_SIZE, build_table
from stream_app.selection.uam.evolution import evolve
from stream_app.selection.uam.sentence_features import W_C, SentenceFeatures, own_terms

# In a summary with room for more sentences than this, those of the most merit go in without a search.
OPEN_PLACES = 40


@kernel
def search(features: SentenceFeatures, weights: Floats, budget: RemainingBudget, taken: Ints) -> Ints:
    """The sentences to add to `taken`, by falling score. If there are none yet and one fits, one at least."""
    scores, _ = own_terms(features, weights)
    merits = _merits(scores, weights[W_C], budget)
    greedy = take_best(merits, budget)
    sure = max(0, len(greedy) - OPEN_PLACES)
    settled = np.empty(len(taken) + sure, np.int32)
    for place in range(len(settled)):
        settled[place] = greedy[place] if place < sure else taken[place - sure]
    rest = _after(budget, greedy[:sure])
    sentences = take_best(
        merits,
        RemainingBudget(budget.words, budget.chars, rest.duplicate_group, UNLIMITED, UNLIMITED, POOL_SIZE),
    )
    chosen = np.full(len(scores), EXCLUDED, np.int32)
    for sentence in greedy[:sure]:
        chosen[sentence] = sentence
    if len(greedy):
        table = build_table(features, weights, scores, rest, sentences, settled)
        best = evolve(table, features.seed, len(settled) > 0)
        for member in range(len(sentences)):
            if best >> member & 1:
                chosen[sentences[member]] = sentences[member]
    return take_best(
        scores, RemainingBudget(budget.words, budget.chars, chosen, UNLIMITED, UNLIMITED, len(scores))
    )


@kernel_helper
def _merits(scores: Floats, coverage: float, budget: RemainingBudget) -> Floats:
    """The fitness that a sentence earns alone, over the share of the room that it takes."""
    merits = np.empty(len(scores))
    for sentence in range(len(scores)):
        share = max(
            budget.words[sentence] / max(budget.max_words, 1),
            (budget.chars[sentence] + 1) / max(budget.max_chars, 1),
            1 / max(budget.max_sentences, 1),
        )
        merits[sentence] = (scores[sentence] + coverage) / share
    return merits


@kernel_helper
def _after(budget: RemainingBudget, sure: Ints) -> RemainingBudget:
    """The room that is left, with only the sentences that still fit."""
    words, chars = budget.max_words, budget.max_chars
    used, duplicate_group = np.zeros(len(budget.words), np.int32), np.empty(len(budget.words), np.int32)
    for sentence in sure:
        words -= budget.words[sentence]
        chars -= budget.chars[sentence] + 1
        used[budget.duplicate_group[sentence]] = 1
    for sentence in range(len(duplicate_group)):
        fits = budget.words[sentence] <= words and budget.chars[sentence] < chars
        duplicate_group[sentence] = (
            budget.duplicate_group[sentence]
            if fits and not used[budget.duplicate_group[sentence]]
            else EXCLUDED
        )
    return RemainingBudget(
        budget.words, budget.chars, duplicate_group, words, chars, budget.max_sentences - len(sure)
    )
