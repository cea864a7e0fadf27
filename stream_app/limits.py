"""The length limits that a user can set on a summary and on a headline."""

from typing import NamedTuple

UNLIMITED = 2**31 - 2
DEFAULT_WORDS = 100
DEFAULT_CHARS = 75


class Budget(NamedTuple):
    """All limits that are given hold together."""

    max_words: int | None = None
    max_chars: int | None = None
    max_sentences: int | None = None
    ratio: float | None = None


class HeadlineLimit(NamedTuple):
    max_bytes: int = UNLIMITED
    max_chars: int = DEFAULT_CHARS

    @classmethod
    def of(cls, max_bytes: int | None, max_chars: int | None) -> "HeadlineLimit":
        return cls(max_bytes or UNLIMITED, max_chars or (UNLIMITED if max_bytes else DEFAULT_CHARS))

    def holds(self, headline: str) -> bool:
        return len(headline) <= self.max_chars and len(headline.encode()) <= self.max_bytes
