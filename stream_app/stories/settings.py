"""What a user can choose about stories."""

import re
from dataclasses import dataclass, field

from stream_app.errors import UserError
from stream_app.limits import Budget

DEFAULT_THRESHOLD = 0.11
DEFAULT_WINDOW = "30d"
DEFAULT_MEGABYTES = 700

_DURATION = re.compile(r"(\d{1,9}(?:\.\d+)?) ?([smhdw])")
_SECONDS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400, "w": 604_800}
_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})([-_]\w+)*", re.ASCII | re.IGNORECASE)


def read_duration(text: str) -> float | None:
    """The seconds in a length of time such as 90m, 12h or 7d."""
    match = _DURATION.fullmatch(text.strip().lower())
    return float(match[1]) * _SECONDS[match[2]] if match else None


def read_language(text: str | None) -> str | None:
    """The language of a tag such as pt-BR. Raises `UserError`."""
    tag = _LANGUAGE_TAG.fullmatch(text) if text else None
    if text and not tag:
        raise UserError(f"the story language must be a tag such as en or pt-BR, not {text!r}")
    return tag[1].lower() if tag else None


@dataclass(frozen=True)
class StorySettings:
    threshold: float = DEFAULT_THRESHOLD  # A lower one makes wider stories.
    window: float = read_duration(DEFAULT_WINDOW) or 0  # seconds without a document, after which a story ends
    max_bytes: int = DEFAULT_MEGABYTES * 1_000_000
    language: str | None = None  # of the summary, where a story has documents in it
    budget: Budget = field(default_factory=Budget)
    forgets: bool = True  # A digest of files keeps the stories that have ended, to list them.

    @classmethod
    def checked(
        cls, threshold: float, window: str, megabytes: int, language: str | None, budget: Budget
    ) -> "StorySettings":
        """From values as a user writes them. Raises `UserError`."""
        if not 0 < threshold <= 1:
            raise UserError(f"the story threshold must be above 0 and at most 1, not {threshold}")
        if not (seconds := read_duration(window)):
            raise UserError(f"the story window must be a length of time such as 12h or 7d, not {window!r}")
        if megabytes < 1:
            raise UserError(f"the story memory must be at least 1 MB, not {megabytes}")
        return cls(threshold, seconds, megabytes * 1_000_000, read_language(language), budget)
