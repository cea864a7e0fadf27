"""What every headline method is given, and what it must do."""

from typing import NamedTuple, Protocol

from stream_app.summarizer.room import UNLIMITED
from stream_app.summarizer.topics import Topics
from stream_app.text.analysis import Text

DEFAULT_CHARS = 75


class Limit(NamedTuple):
    max_bytes: int = UNLIMITED
    max_chars: int = DEFAULT_CHARS

    @classmethod
    def of(cls, max_bytes: int | None, max_chars: int | None) -> "Limit":
        return cls(max_bytes or UNLIMITED, max_chars or (UNLIMITED if max_bytes else DEFAULT_CHARS))

    def holds(self, headline: str) -> bool:
        return len(headline) <= self.max_chars and len(headline.encode()) <= self.max_bytes


class Brief(NamedTuple):
    text: Text
    topics: Topics
    keywords: list[str]  # best first
    sentences: list[int]  # the summary's, in document order
    limit: Limit


class Headliner(Protocol):
    def write(self, brief: Brief) -> str:
        """A headline within the limit, never empty."""
