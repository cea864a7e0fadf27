"""The part of a model file that says how headlines are written."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, field_validator

from stream_app.headlines.clauses.search import Weights
from stream_app.headlines.clauses.signals import SIGNALS
from stream_app.headlines.clauses.writer import ClauseHeadliner
from stream_app.jit.compiler import Floats
from stream_app.models.sections.base import Section

SHIPPED = Path(__file__).with_name("headline_weights.json")

# The signals of files from release 26ad15b. Those that still mean the same are used.
_UNCHANGED = ("count", "spread", "length", "topic", "collocation")
_EARLIER_SIGNALS = {name: SIGNALS[name] for name in _UNCHANGED} | {
    "place": 16, "commas": 8, "role": 26, "setting": 4, "clause": 8, "repeat": 6,
}  # fmt: skip

_LogOdds = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-30, le=30)]


class PhraseHeadline(Section):
    """The opening sentence, pruned to a clause."""

    method: Literal["phrases"]
    weights: dict[str, list[_LogOdds]] | None = Field(
        default=None, description="For each signal, a weight for each value. Without them, the release's own."
    )

    @field_validator("weights")
    @classmethod
    def _covers_signals(cls, weights: dict[str, list[float]] | None) -> dict[str, list[float]] | None:
        sizes = {name: len(each) for name, each in (weights or {}).items()}
        if weights is not None and sizes not in (SIGNALS, _EARLIER_SIGNALS):
            raise ValueError(f"must have {', '.join(f'{size} for {name}' for name, size in SIGNALS.items())}")
        return weights

    def build(self, fills: bool = False) -> ClauseHeadliner:
        shipped, words = _shipped(), self.weights
        if words and words.keys() != SIGNALS.keys():
            words = shipped["words"] | {
                name: _moved(words[name], shipped["words"][name]) for name in _UNCHANGED
            }
        tables = map(_flat, (words or shipped["words"], shipped["keeping"], shipped["cutting"]))
        return ClauseHeadliner(
            Weights._make([*tables, *(shipped[name] for name in Weights._fields[3:])]), fills
        )


DEFAULT_HEADLINE = PhraseHeadline(method="phrases")


@cache
def _shipped() -> Any:
    return json.loads(SHIPPED.read_bytes())


def _flat(weights: Mapping[str, Sequence[float]]) -> Floats:
    return np.array([weight for name in SIGNALS for weight in weights[name]], np.float64)


def _moved(weights: list[float], like: list[float]) -> list[float]:
    """Only the differences within a signal count, so its mean is set to suit the other signals."""
    return [weight - fmean(weights) + fmean(like) for weight in weights]
