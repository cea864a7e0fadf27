"""From an analyzed text to the sentences of its summary."""

from typing import NamedTuple

import numpy as np

from stream_app.features.table import FeatureTable
from stream_app.focus.preference import Matches, prefer
from stream_app.limits import Budget
from stream_app.selection.budget import EXCLUDED, starting_budget
from stream_app.selection.selector import Ranking, Selector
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

    @property
    def indexes(self) -> list[int]:
        return [each.sentence for each in self.sentences]


def select(table: FeatureTable, selector: Selector, limits: Budget, matches: Matches) -> Extract:
    """Sentences with a match go in first, and the selector fills the rest of the budget."""
    text, ranking = table.text, selector.rank(table)
    budget, preferred = starting_budget(text, limits), prefer(matches, ranking.scores) if any(matches) else []
    chosen, rest = budget.claim(preferred) if preferred else ([], budget)
    chosen += ranking.choose(rest, np.array(chosen, np.int32)).tolist()
    starts, ends = text.sentence_starts, text.sentence_ends
    if not chosen:
        candidates = (each for each in preferred if budget.duplicate_group[each] != EXCLUDED)
        best = next(candidates, budget.best(ranking.scores))
        end = cut(text, best, budget.max_words, budget.max_chars - 1)
        return Extract([SelectedSentence(best, starts.item(best), end, 1)], True, ranking)
    ranked = enumerate(chosen, 1)
    sentences = [SelectedSentence(each, starts.item(each), ends.item(each), rank) for rank, each in ranked]
    return Extract(sorted(sentences), False, ranking)
