"""The length limits on a summary, and what is left of them in one document."""

import math
from typing import NamedTuple

import numpy as np

from stream_app.jit.compiler import Floats, Hashes, Ints, kernel, kernel_helper
from stream_app.jit.hash_table import add, new_table
from stream_app.limits import DEFAULT_WORDS, UNLIMITED, Budget
from stream_app.text.analysis import BOILERPLATE, REPEATS_TITLE, AnalyzedText

EXCLUDED = -1
_FNV_PRIME = np.uint64(0x100000001B3)


class RemainingBudget(NamedTuple):
    """What a selector may still add to a summary."""

    words: Ints  # each sentence's length in words
    chars: Ints  # each sentence's length; it costs one more, for the space that joins it to the next
    # Equal sentences share a number, and a summary holds one of them at most. EXCLUDED ones are not chosen.
    duplicate_group: Ints
    max_words: int
    max_chars: int  # one more than the limit, because the last sentence needs no joining space
    max_sentences: int

    def best(self, scores: Floats) -> int:
        """The candidate with the top score, whether it fits or not."""
        return int(np.where(self.duplicate_group == EXCLUDED, -np.inf, scores).argmax())

    def claim(self, wanted: list[int]) -> tuple[list[int], "RemainingBudget"]:
        """Take each of these sentences in turn if it fits. Returns those taken and the remaining budget."""
        words, chars = self.max_words, self.max_chars
        taken: list[int] = []
        is_free = np.ones(len(self.duplicate_group) + 1, np.bool_)
        is_free[EXCLUDED] = False
        for sentence in wanted:
            group, size = self.duplicate_group.item(sentence), self.chars.item(sentence) + 1
            fits = len(taken) < self.max_sentences and self.words.item(sentence) <= words and size <= chars
            if fits and is_free[group]:
                words, chars, is_free[group] = words - self.words.item(sentence), chars - size, False
                taken.append(sentence)
        groups = np.where(is_free.take(self.duplicate_group), self.duplicate_group, EXCLUDED)
        places = self.max_sentences - len(taken)
        return taken, RemainingBudget(self.words, self.chars, groups, words, chars, places)


@kernel_helper
def spend(budget: RemainingBudget, chosen: Ints) -> RemainingBudget:
    """What is left once these sentences are in the summary. Only those that still fit remain candidates."""
    words, chars, size = budget.max_words, budget.max_chars, len(budget.words)
    used, groups = np.zeros(size, np.int32), np.empty(size, np.int32)
    for sentence in chosen:
        words, chars = words - budget.words[sentence], chars - budget.chars[sentence] - 1
        used[budget.duplicate_group[sentence]] = 1
    for sentence in range(size):
        group = budget.duplicate_group[sentence]
        fits = budget.words[sentence] <= words and budget.chars[sentence] < chars
        groups[sentence] = group if fits and not used[group] else EXCLUDED
    return RemainingBudget(
        budget.words, budget.chars, groups, words, chars, budget.max_sentences - len(chosen)
    )


def starting_budget(text: AnalyzedText, limits: Budget) -> RemainingBudget:
    if not any(limits):
        limits = Budget(max_words=DEFAULT_WORDS)
    # Rounded first, because 0.1 * 30 is a little over 3 in floating point.
    by_ratio = max(1, math.ceil(round(len(text.sentence_starts) * (limits.ratio or 1), 9)))
    return RemainingBudget(
        text.budget_words,
        text.budget_chars,
        _number_candidates(text.sentence_flags, text.first_words, text.terms, text.term_hashes),
        min(limits.max_words or UNLIMITED, UNLIMITED),
        min(limits.max_chars or UNLIMITED, UNLIMITED) + 1,
        min(limits.max_sentences or UNLIMITED, by_ratio),
    )


@kernel
def _number_candidates(flags: Ints, first_words: Ints, terms: Ints, term_hashes: Hashes) -> Ints:
    """Group equal sentences. Exclude titles, boilerplate and wordless ones, unless nothing else is left."""
    duplicate_group = np.zeros(len(flags), np.int32)
    faults = np.zeros(len(flags), np.int32)
    table = new_table(len(flags))
    fewest_faults = 3
    for sentence in range(len(flags)):
        digest = np.uint64(0)
        for word in range(first_words[sentence], first_words[sentence + 1]):
            digest = (digest ^ (digest >> np.uint64(29)) ^ term_hashes[terms[word]]) * _FNV_PRIME
        duplicate_group[sentence] = add(table, digest, sentence)
        if first_words[sentence] == first_words[sentence + 1]:
            faults[sentence] = 3
        elif flags[sentence] & (BOILERPLATE | REPEATS_TITLE):
            faults[sentence] = 2 if flags[sentence] & BOILERPLATE else 1
        fewest_faults = min(fewest_faults, faults[sentence])
    for sentence in range(len(flags)):
        if faults[sentence] > fewest_faults:
            duplicate_group[sentence] = EXCLUDED
    return duplicate_group
