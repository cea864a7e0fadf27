"""The model file's section for the `coverage` selection."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from stream_app.features.topic.background import Background
from stream_app.models.sections.base import Section
from stream_app.selection.coverage.network import Network
from stream_app.selection.coverage.pair_evidence import PAIR_INPUTS
from stream_app.selection.coverage.selector import CoverageSelector
from stream_app.selection.coverage.term_evidence import TERM_INPUTS
from stream_app.selection.weighted import FeatureWeights

# Small enough that no sum overflows in single precision.
_Weight = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-1e6, le=1e6)]


class NetworkSection(Section):
    """A row for each unit: a weight for each of its inputs, then its bias."""

    hidden: Annotated[list[list[_Weight]], Field(min_length=1, max_length=128)]
    output: Annotated[list[list[_Weight]], Field(min_length=2, max_length=2)]

    def build(self) -> Network:
        return Network(np.array(self.hidden, np.float32), np.array(self.output, np.float32))


class CoverageSelection(Section):
    """The sentences that together hold the most of the terms and pairs that two networks expect."""

    method: Literal["coverage"]
    terms: NetworkSection
    pairs: NetworkSection
    pair_weight: Annotated[float, Field(strict=True, ge=0, le=100, description="A pair's worth in terms.")]

    @model_validator(mode="after")
    def _has_right_shapes(self) -> Self:
        for name, network, inputs in (("terms", self.terms, TERM_INPUTS), ("pairs", self.pairs, PAIR_INPUTS)):
            for layer, size in (("hidden", inputs), ("output", len(network.hidden))):
                if any(len(row) != size + 1 for row in getattr(network, layer)):
                    raise ValueError(f"each row of {name}.{layer} must have {size + 1} numbers")
        return self

    def build(self, weights: FeatureWeights, background: Background) -> CoverageSelector:
        return CoverageSelector(self.terms.build(), self.pairs.build(), self.pair_weight, weights)
