"""The length limits on a summary, and what is left of them in one document."""

import math
from typing import NamedTuple

import numpy as np

from stream_app.features.bags import empty_table
from stream_app.jit.compiler import Floats, Hashes, Ints, kernel
from stream_app.limits import DEFAULT_WORDS, UNLIMITED, Budget
from stream_app.text.analysis import BOILERPLATE, REPEATS_TITLE, AnalyzedText

EXCLUDED = -1


class RemainingBudget(NamedTuple):
    """What a selector may still add to a summary."""

    words: Ints  # each sentence's cost
    chars: Ints  # a sentence costs one character more than this: the space that joins it
    # Equal sentences share a number, and a summary holds one of them at most. EXCLUDED ones are not chosen.
    duplicate_group: Ints
    max_words: int
    max_chars: int  # with the one joining space that the last sentence does not need
    max_sentences: int

    def best(self, scores: Floats) -> int:
        """The candidate with the top score, whether it fits or not."""
        return int(np.where(self.duplicate_group == EXCLUDED, -np.inf, scores).argmax())

    def claim(self, wanted: list[int]) -> tuple[list[int], "RemainingBudget"]:
        """Takes these sentences in turn, where they fit. Returns them and the room that is left."""
        words, chars = self.max_words, self.max_chars
        taken: list[int] = []
        is_free = np.ones(len(self.duplicate_group) + 1, np.bool_)
        is_free[EXCLUDED] = False
        for sentence in wanted:
            original, size = self.duplicate_group.item(sentence), self.chars.item(sentence) + 1
            fits = len(taken) < self.max_sentences and self.words.item(sentence) <= words and size <= chars
            if fits and is_free[original]:
                words, chars, is_free[original] = words - self.words.item(sentence), chars - size, False
                taken.append(sentence)
        duplicate_group = np.where(is_free.take(self.duplicate_group), self.duplicate_group, EXCLUDED)
        return taken, RemainingBudget(
            self.words, self.chars, duplicate_group, words, chars, self.max_sentences - len(taken)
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
    """Leave out the title, boilerplate and sentences with no word, unless there is nothing better."""
    duplicate_group = np.zeros(len(flags), np.int32)
    faults = np.zeros(len(flags), np.int32)
    hashes = np.zeros(len(flags), np.uint64)
    table = empty_table(len(flags))
    fewest_faults = 3
    for sentence in range(len(flags)):
        digest = np.uint64(0)
        for word in range(first_words[sentence], first_words[sentence + 1]):
            digest = (digest ^ (digest >> np.uint64(29)) ^ term_hashes[terms[word]]) * np.uint64(
                0x100000001B3
            )
        slot = int(digest >> np.uint64(33)) & (len(table) - 1)
        while table[slot] and hashes[table[slot] - 1] != digest:
            slot = (slot + 1) & (len(table) - 1)
        if table[slot] == 0:
            table[slot], hashes[sentence] = sentence + 1, digest
        duplicate_group[sentence] = table[slot] - 1
        if first_words[sentence] == first_words[sentence + 1]:
            faults[sentence] = 3
        elif flags[sentence] & (BOILERPLATE | REPEATS_TITLE):
            faults[sentence] = 2 if flags[sentence] & BOILERPLATE else 1
        fewest_faults = min(fewest_faults, faults[sentence])
    for sentence in range(len(flags)):
        if faults[sentence] > fewest_faults:
            duplicate_group[sentence] = EXCLUDED
    return duplicate_group
