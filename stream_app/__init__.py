"""A streaming summarizer for documents in any language."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from stream_app.errors import DocumentError, ModelError, UserError

if TYPE_CHECKING:
    from stream_app.api import summarize, summarize_many
    from stream_app.focus.entries import Entry
    from stream_app.focus.watchlist import Watchlist
    from stream_app.messages.story import DigestStory, StoryEvent
    from stream_app.messages.summary import Explanation, Sentence, SummaryMessage, TermMatch
    from stream_app.models.model import Model
    from stream_app.models.model_file import load_model
    from stream_app.sources.encoder import SentenceEncoder
    from stream_app.sources.watchlist_file import load_watchlist
    from stream_app.stories.tracker import StoryTracker

__all__ = [
    "DigestStory",
    "DocumentError",
    "Entry",
    "Explanation",
    "Model",
    "ModelError",
    "Sentence",
    "SentenceEncoder",
    "StoryEvent",
    "StoryTracker",
    "SummaryMessage",
    "TermMatch",
    "UserError",
    "Watchlist",
    "load_model",
    "load_watchlist",
    "summarize",
    "summarize_many",
]

_NAMES_BY_MODULE = {
    "api": ("summarize", "summarize_many"),
    "focus.entries": ("Entry",),
    "focus.watchlist": ("Watchlist",),
    "messages.story": ("DigestStory", "StoryEvent"),
    "messages.summary": ("Explanation", "Sentence", "SummaryMessage", "TermMatch"),
    "models.model": ("Model",),
    "models.model_file": ("load_model",),
    "sources.encoder": ("SentenceEncoder",),
    "sources.watchlist_file": ("load_watchlist",),
    "stories.tracker": ("StoryTracker",),
}

if not TYPE_CHECKING:  # A type checker would accept any misspelt name.

    def __getattr__(name: str) -> Any:
        # On first use, so that `muse-stream --help` does not wait for numba.
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
