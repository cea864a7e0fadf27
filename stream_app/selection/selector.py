"""What every selection method provides."""

from typing import Protocol

from stream_app.features.table import FeatureTable
from stream_app.jit.compiler import Floats, Ints
from stream_app.selection.budget import RemainingBudget


class Ranking(Protocol):
    """A selection method's view of one document."""

    @property
    def scores(self) -> Floats:
        """Each sentence's score on its own."""

    def choose(self, budget: RemainingBudget, taken: Ints) -> Ints:
        """Sentences that fit the budget, best first. `budget` already has `taken` subtracted from it."""

    def contributions(self) -> list[dict[str, float]]:
        """For each sentence, the named parts of its score."""


class Selector(Protocol):
    def rank(self, table: FeatureTable) -> Ranking: ...
