"""The part of a model file that says how headlines are written."""

from typing import Literal

from stream_app.messages.section import Section
from stream_app.summarizer.headline.writer import PhraseHeadliner


class PhraseHeadline(Section):
    """Runs of the source's own words, in any language."""

    method: Literal["phrases"]

    def build(self) -> PhraseHeadliner:
        return PhraseHeadliner({})


DEFAULT_HEADLINE = PhraseHeadline(method="phrases")
