"""A streaming summarizer for documents in any language."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stream_app.api import Entry, Watchlist, load_model, summarize
    from stream_app.sources.encoder import SentenceEncoder
    from stream_app.sources.watchlist_file import load_watchlist
    from stream_app.stories.tracker import StoryTracker

__all__ = [
    "Entry",
    "SentenceEncoder",
    "StoryTracker",
    "Watchlist",
    "load_model",
    "load_watchlist",
    "summarize",
]

# Where the names are that `api` does not have.
_MODULES = {
    "SentenceEncoder": "sources.encoder",
    "StoryTracker": "stories.tracker",
    "load_watchlist": "sources.watchlist_file",
}


def __getattr__(name: str) -> Any:
    # On first use, so that `muse-stream --help` does not wait for numba.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = _MODULES.get(name, "api")
    return getattr(import_module(f"{__name__}.{module}"), name)
