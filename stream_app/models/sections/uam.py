"""The part of a model file that names the UAM extractor."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from stream_app.features.topic.background import Background
from stream_app.jit.compiler import Floats
from stream_app.models.sections.base import Section, Weight
from stream_app.selection.uam.selector import UamSelector
from stream_app.selection.uam.sentence_features import PARAMETERS, SCORE_PARTS
from stream_app.selection.weighted import FeatureWeights


class UamSelection(Section):
    """The set of sentences with the highest fitness, by a genetic algorithm. Missing weights are zero."""

    method: Literal["uam"]
    length: Annotated[Weight, Field(description="For each word.")] = 0
    sentence_position: Annotated[Weight, Field(description="Over alpha + the place in the paragraph.")] = 0
    alpha: Weight = 1
    paragraph_position: Annotated[Weight, Field(description="Over beta + the paragraph's place.")] = 0
    beta: Weight = 1
    coverage: Annotated[Weight, Field(description="For each paragraph that has a sentence in the set.")] = 0
    complete: Annotated[Weight, Field(description="For each complete sentence.")] = 0
    question: Annotated[Weight, Field(description="Taken off for each question.")] = 0
    overlap: Annotated[Weight, Field(description="Taken off for each pair with over theta words shared.")] = 0
    theta: Annotated[int, Field(strict=True, ge=0, le=1000)] = 1
    topic: Annotated[Weight, Field(description="For each average word's worth of χ².")] = 0

    @model_validator(mode="after")
    def _can_rank(self) -> Self:
        if not any(getattr(self, name) for name in (*SCORE_PARTS, "coverage", "overlap")):
            raise ValueError("all weights are zero")
        return self

    @property
    def vector(self) -> Floats:
        return np.array([getattr(self, name) for name in PARAMETERS], np.float64)

    def build(self, weights: FeatureWeights, background: Background) -> UamSelector:
        return UamSelector(self.vector, weights.options, background)
