"""What every headline method is given, and what it must do."""

from typing import NamedTuple, Protocol

from stream_app.features.topic.term_weights import TermWeights
from stream_app.limits import HeadlineLimit
from stream_app.text.analysis import AnalyzedText


class HeadlineInput(NamedTuple):
    text: AnalyzedText
    term_weights: TermWeights
    keywords: list[str]  # best first
    sentences: list[int]  # the summary's, in document order
    limit: HeadlineLimit
    fill: bool | None = None  # whether spare room takes keywords; None leaves that to the model


class Headliner(Protocol):
    def write(self, brief: HeadlineInput) -> str:
        """A headline within the limit, never empty."""
