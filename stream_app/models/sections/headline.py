"""The part of a model file that says how headlines are written."""

import json
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, field_validator

from stream_app.headlines.phrases.signals import SIGNALS
from stream_app.headlines.phrases.writer import PhraseHeadliner
from stream_app.models.sections.base import Section

# A model file as `train --method headline` writes it, of which only this section is read.
_TRAINED = Path(__file__).with_name("headline_weights.json")

_LogOdds = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-30, le=30)]


class PhraseHeadline(Section):
    """Runs of the source's own words, in any language."""

    method: Literal["phrases"]
    weights: dict[str, list[_LogOdds]] | None = Field(
        default=None, description="For each signal, a weight for each value. Without them, the release's own."
    )

    @field_validator("weights")
    @classmethod
    def _covers_signals(cls, weights: dict[str, list[float]] | None) -> dict[str, list[float]] | None:
        if weights is not None and {name: len(each) for name, each in weights.items()} != SIGNALS:
            raise ValueError(f"must have {', '.join(f'{size} for {name}' for name, size in SIGNALS.items())}")
        return weights

    def build(self) -> PhraseHeadliner:
        return PhraseHeadliner(self.weights) if self.weights else _trained()


DEFAULT_HEADLINE = PhraseHeadline(method="phrases")


@cache
def _trained() -> PhraseHeadliner:
    return PhraseHeadline.model_validate(json.loads(_TRAINED.read_bytes())["headline"]).build()
