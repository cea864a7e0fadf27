"""A streaming summarizer for documents in any language."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stream_app.api import Entry, Watchlist, load_model, summarize
    from stream_app.sources.watchlist_file import load_watchlist

__all__ = ["Entry", "Watchlist", "load_model", "load_watchlist", "summarize"]


def __getattr__(name: str) -> Any:
    # On first use, so that `muse-stream --help` does not wait for numba.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "sources.watchlist_file" if name == "load_watchlist" else "api"
    return getattr(import_module(f"{__name__}.{module}"), name)
