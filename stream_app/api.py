"""The Python API, which `stream_app` exports."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from stream_app.focus.entries import Entry
from stream_app.focus.watchlist import Watchlist
from stream_app.messages.document import Document
from stream_app.messages.summary import SummaryMessage
from stream_app.models.model import Model
from stream_app.models.model_file import load_model
from stream_app.pipeline import Pipeline

__all__ = ["Entry", "Watchlist", "load_model", "summarize"]


def summarize(
    document: str | Mapping[str, Any],
    model: Model | str | os.PathLike[str] = "default",
    *,
    title: str | None = None,
    explain: bool = False,
    watchlist: Watchlist | Iterable[Entry | str] | None = None,
    **options: Any,
) -> SummaryMessage:
    """Summarize a text, or a document as the input topic takes it, and return the summary message.

    Keyword arguments such as `max_words=50` go over the document's own options. Bad input raises a
    `ValueError` that names the cause.
    """
    if not isinstance(document, str | Mapping):
        raise TypeError(f"document must be a string or a mapping, not {type(document).__name__}")
    fields: dict[str, Any] = {"text": document} if isinstance(document, str) else dict(document)
    if title is not None:
        fields["title"] = title
    if options and isinstance(own := fields.get("options") or {}, Mapping):
        fields["options"] = {**own, **options}
    loaded = model if isinstance(model, Model) else load_model(model)
    if watchlist is not None and not isinstance(watchlist, Watchlist):
        watchlist = Watchlist(watchlist)
    return Pipeline(loaded, watchlist=watchlist, explain=explain).run(Document.checked(fields)).message
