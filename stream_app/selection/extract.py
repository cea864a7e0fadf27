"""From an analyzed text to the sentences of its summary."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from stream_app.features.table import FeatureTable
from stream_app.focus.preference import Matches, prefer
from stream_app.jit.compiler import Ints
from stream_app.limits import Budget
from stream_app.selection.budget import RemainingBudget, starting_budget, take_first
from stream_app.selection.duplicates import EXCLUDED
from stream_app.selection.selector import Ranking, Selector
from stream_app.selection.units import Units
from stream_app.text.truncation import cut


class SelectedSentence(NamedTuple):
    sentence: int
    start: int
    end: int
    rank: int


class Extract(NamedTuple):
    sentences: list[SelectedSentence]  # in document order
    truncated: bool
    ranking: Ranking
    units: Units | None  # the constraints that it was chosen under
    budget: RemainingBudget  # before anything was chosen
    preferred: list[int]  # the sentences with a match

    @property
    def indexes(self) -> list[int]:
        return [each.sentence for each in self.sentences]


def select(
    table: FeatureTable, selector: Selector, limits: Budget, matches: Matches, units: Units | None
) -> Extract:
    """Sentences with a match go in first, then the lead, and the selector fills the rest of the budget."""
    text, ranking = table.text, selector.rank(table)
    budget, preferred = (
        starting_budget(text, limits, units),
        prefer(matches, ranking.scores) if any(matches) else [],
    )
    taken, rest = reserve(budget, preferred)
    chosen = [*taken.tolist(), *ranking.choose(rest, taken).tolist()]
    starts, ends = text.story_starts if units else text.sentence_starts, text.sentence_ends
    if not chosen:
        wanted = [budget.lead] if budget.lead >= 0 else []
        candidates = (each for each in preferred + wanted if budget.duplicate_group[each] != EXCLUDED)
        best = next(candidates, budget.best(ranking.scores))
        best = units.members(best)[0] if units else best
        end = cut(replace(text, sentence_starts=starts), best, budget.max_words, budget.max_chars - 1)
        return Extract(
            [SelectedSentence(best, starts.item(best), end, 1)], True, ranking, units, budget, preferred
        )
    ranked = enumerate(chosen, 1)
    sentences = [SelectedSentence(each, starts.item(each), ends.item(each), rank) for rank, each in ranked]
    return Extract(sorted(sentences), False, ranking, units, budget, preferred)


def reserve(budget: RemainingBudget, preferred: list[int]) -> tuple[Ints, RemainingBudget]:
    """Take the preferred units and the lead where they fit. Returns their sentences and what is left."""
    wanted = np.array([*preferred, budget.lead] if budget.lead >= 0 else preferred, np.int32)
    return take_first(budget, wanted) if len(wanted) else (wanted, budget)
