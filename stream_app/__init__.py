"""A streaming summarizer for documents in any language."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stream_app.api import load_model, summarize

__all__ = ["load_model", "summarize"]


def __getattr__(name: str) -> Any:
    # On first use, so that `muse-stream --help` does not wait for numba.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from stream_app import api

    return getattr(api, name)
