"""The part of a model file that names the UAM paper's English headline method."""

from typing import Annotated, Literal

from pydantic import Field

from stream_app.headlines.uam.noun_phrases import CRITERIA
from stream_app.headlines.uam.parser import ParserPlace, load_parser
from stream_app.headlines.uam.writer import ParserHeadliner
from stream_app.models.sections.base import Section, Weight
from stream_app.models.sections.headline import DEFAULT_HEADLINE, PhraseHeadline


class NounPhraseWeights(Section):
    """Missing ones are zero."""

    length: Weight = 0
    topic: Weight = 0
    proper_head: Weight = 0
    proper_nouns: Weight = 0
    collocations: Weight = 0
    pattern: Weight = 0


class ParserHeadline(Section):
    """Verb phrases, keywords and noun phrases, in English. The worker says where its parser is."""

    method: Literal["parser"]
    threshold: Annotated[Weight, Field(description="The χ² above which a complement stays.")] = 100
    decay: Annotated[
        float, Field(strict=True, gt=0, le=1, description="What a sentence counts beside the one before.")
    ] = 1
    weights: NounPhraseWeights = NounPhraseWeights(topic=1)
    patterns: Annotated[
        dict[str, Weight], Field(description="How common each sequence of tags is in headlines.")
    ] = {}  # noqa: RUF012  # pydantic copies it.
    fallback: Annotated[PhraseHeadline, Field(description="For other languages.")] = DEFAULT_HEADLINE

    def build(self, parser: ParserPlace = None) -> ParserHeadliner:
        weights = [getattr(self.weights, name) for name in CRITERIA]
        return ParserHeadliner(
            load_parser(parser),
            self.threshold,
            self.decay,
            weights,
            self.patterns,
            self.fallback.build(fills=True),
        )
