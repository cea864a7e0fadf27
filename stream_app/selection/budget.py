"""The length limits on a summary, and what is left of them in one document."""

import math
from typing import NamedTuple

import numpy as np

from stream_app.jit.compiler import Floats, Ints, kernel, kernel_helper
from stream_app.limits import DEFAULT_WORDS, UNLIMITED, Budget
from stream_app.selection.duplicates import EXCLUDED, group_candidates
from stream_app.selection.units import Units
from stream_app.text.analysis import AnalyzedText

_FILL_SHARE = 0.5


class RemainingBudget(NamedTuple):
    """What a selector may still add to a summary."""

    words: Ints  # each sentence's length in words
    chars: Ints  # each sentence's length; it costs one more, for the space that joins it to the next
    # Equal sentences share a number, and a summary holds one of them at most. EXCLUDED ones are not chosen.
    duplicate_group: Ints
    max_words: int
    max_chars: int  # one more than the limit, because the last sentence needs no joining space
    max_sentences: int
    units: Ints  # a row for each sentence: itself, then the others that must come with it
    unit_sizes: Ints
    chosen: Ints  # for each sentence, 1 if it is in the summary
    # Once a sentence has not fitted, only this best share of all of them may fill what is left.
    fill_share: float
    lead: int  # as in `Units`

    def best(self, scores: Floats) -> int:
        """The candidate with the top score, whether it fits or not."""
        return int(np.where(self.duplicate_group == EXCLUDED, -np.inf, scores).argmax())


@kernel_helper
def is_standalone(budget: RemainingBudget) -> bool:
    return bool(budget.units.shape[1] > 1)


class Draft(NamedTuple):
    """A summary that a search is building."""

    sentences: Ints
    has_sentence: Ints
    has_group: Ints


@kernel_helper
def new_draft(budget: RemainingBudget) -> Draft:
    size = len(budget.words)
    return Draft(np.empty(size, np.int32), budget.chosen.copy(), np.zeros(size, np.int32))


@kernel_helper
def unit_cost(budget: RemainingBudget, draft: Draft, sentence: int) -> tuple[int, int, int]:
    """The words, characters and sentences that a unit would add. The last is 0 if it cannot be added."""
    words = chars = count = 0
    for place in range(budget.unit_sizes[sentence]):
        member = budget.units[sentence, place]
        if not draft.has_sentence[member]:
            group = budget.duplicate_group[member]
            if group == EXCLUDED or draft.has_group[group]:
                return 0, 0, 0
            words, chars, count = words + budget.words[member], chars + budget.chars[member] + 1, count + 1
    return words, chars, count


@kernel_helper
def add_unit(budget: RemainingBudget, draft: Draft, sentence: int, size: int) -> int:
    """Add a unit to a draft of `size` sentences, and return the new size."""
    for place in range(budget.unit_sizes[sentence]):
        member = budget.units[sentence, place]
        if not draft.has_sentence[member]:
            draft.has_sentence[member] = draft.has_group[budget.duplicate_group[member]] = 1
            draft.sentences[size] = member
            size += 1
    return size


@kernel_helper
def take_in_order(budget: RemainingBudget, wanted: Ints, fillers: int) -> Ints:
    """Take each unit in turn if it fits. After one that does not, only the first `fillers` are tried."""
    draft, size, end = new_draft(budget), 0, len(wanted)
    words_left, chars_left = budget.max_words, budget.max_chars
    for place in range(len(wanted)):
        if place >= end or size == budget.max_sentences:
            break
        words, chars, count = unit_cost(budget, draft, wanted[place])
        if words > words_left or chars > chars_left or size + count > budget.max_sentences:
            end = fillers if size or budget.fill_share == 0 else end
        elif count:
            words_left, chars_left = words_left - words, chars_left - chars
            size = add_unit(budget, draft, wanted[place], size)
    return draft.sentences[:size]


@kernel
def spend(budget: RemainingBudget, chosen: Ints) -> RemainingBudget:
    """What is left once these sentences are in the summary. Only units that still fit remain candidates."""
    draft, groups = new_draft(budget), np.empty(len(budget.words), np.int32)
    words_left, chars_left, places = budget.max_words, budget.max_chars, budget.max_sentences - len(chosen)
    for sentence in chosen:
        words_left, chars_left = words_left - budget.words[sentence], chars_left - budget.chars[sentence] - 1
        draft.has_sentence[sentence] = draft.has_group[budget.duplicate_group[sentence]] = 1
    for sentence in range(len(groups)):
        words, chars, count = unit_cost(budget, draft, sentence)
        fits = 0 < count <= places and words <= words_left and chars <= chars_left
        groups[sentence] = budget.duplicate_group[sentence] if fits else EXCLUDED
    return RemainingBudget(
        budget.words, budget.chars, groups, words_left, chars_left, places, budget.units, budget.unit_sizes,
        draft.has_sentence, budget.fill_share, budget.lead,
    )  # fmt: skip


@kernel
def take_first(budget: RemainingBudget, wanted: Ints) -> tuple[Ints, RemainingBudget]:
    """The sentences of the wanted units that fit, and what is then left."""
    taken = take_in_order(budget, wanted, len(wanted))
    return taken, spend(budget, taken) if len(taken) else budget


def starting_budget(text: AnalyzedText, limits: Budget, units: Units | None = None) -> RemainingBudget:
    """Without `units`, every sentence is a unit of its own and any may fill the budget."""
    if not any(limits):
        limits = Budget(max_words=DEFAULT_WORDS)
    # Rounded first, because 0.1 * 30 is a little over 3 in floating point.
    by_ratio = max(1, math.ceil(round(len(text.sentence_starts) * (limits.ratio or 1), 9)))
    size = len(text.sentence_starts)
    return RemainingBudget(
        units.words if units else text.budget_words,
        units.chars if units else text.budget_chars,
        units.groups if units else group_candidates(text.arrays),
        min(limits.max_words or UNLIMITED, UNLIMITED),
        min(limits.max_chars or UNLIMITED, UNLIMITED) + 1,
        min(limits.max_sentences or UNLIMITED, by_ratio),
        units.rows if units else np.arange(size, dtype=np.int32).reshape(size, 1),
        units.sizes if units else np.ones(size, np.int32),
        np.zeros(size, np.int32),
        _FILL_SHARE if units else 1.0,
        units.lead if units else -1,
    )
