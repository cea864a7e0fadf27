"""The Python API, which `stream_app` exports."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from stream_app.errors import DocumentError
from stream_app.focus.entries import Entry
from stream_app.focus.watchlist import Watchlist
from stream_app.messages.codecs.json_types import to_json_types
from stream_app.messages.document import Document
from stream_app.messages.summary import SummaryMessage
from stream_app.models.model import Model
from stream_app.models.model_file import load_model
from stream_app.pipeline import Pipeline

# The tuple is a named one, such as a data frame's row.
AnyDocument: TypeAlias = str | Mapping[str, Any] | tuple[Any, ...]
AnyModel: TypeAlias = Model | str | os.PathLike[str]
AnyWatchlist: TypeAlias = Watchlist | Iterable[Entry | str] | None


def summarize(
    document: AnyDocument,
    model: AnyModel = "default",
    *,
    title: str | None = None,
    explain: bool = False,
    watchlist: AnyWatchlist = None,
    **options: Any,
) -> SummaryMessage:
    """Summarize a text, or a document as the input topic takes it, and return the summary message.

    Keyword arguments such as `max_words=50` go over the document's own options. Bad input raises a
    `DocumentError` that names the cause.
    """
    fields = document_fields(document, options)
    if (title := to_json_types(title)) is not None:
        fields["title"] = title
    return build_pipeline(model, watchlist, explain).run(Document.checked(fields)).message


def summarize_many(
    documents: Iterable[AnyDocument],
    model: AnyModel = "default",
    *,
    explain: bool = False,
    watchlist: AnyWatchlist = None,
    on_error: Callable[[int, DocumentError], object] | None = None,
    **options: Any,
) -> Iterator[SummaryMessage]:
    """Summarize each document when its result is asked for, in order. A pandas data frame gives its rows.

    A bad document raises `DocumentError`. With `on_error` it is left out, and that function gets its
    position, from 0, and the error.
    """
    if isinstance(documents, str | bytes | Mapping):
        raise TypeError("documents must be an iterable of documents; for one, use summarize")
    if hasattr(documents, "itertuples"):
        documents = documents.itertuples(index=False)  # The frame itself yields the names of its columns.
    pipeline = build_pipeline(model, watchlist, explain)
    Document.checked(document_fields("-", options))  # A bad option is reported at once, and only once.

    def results() -> Iterator[SummaryMessage]:
        for position, given in enumerate(documents):
            document = {} if given is None else given  # A column's missing value may be None.
            try:
                message = pipeline.run(Document.checked(document_fields(document, options))).message
            except DocumentError as error:
                if on_error is None:
                    error.add_note(f"This is the document at position {position}.")
                    raise
                on_error(position, error)
            else:
                yield message

    return results()


def build_pipeline(model: AnyModel, watchlist: AnyWatchlist, explain: bool = False) -> Pipeline:
    if watchlist is not None and not isinstance(watchlist, Watchlist):
        watchlist = Watchlist(watchlist)
    loaded = model if isinstance(model, Model) else load_model(model)
    return Pipeline(loaded, watchlist=watchlist, explain=explain)


def document_fields(document: Any, options: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a text, a mapping or a data frame's row, with `options` over its own."""
    if hasattr(document, "_asdict"):
        document = document._asdict()
    if hasattr(document, "keys"):
        given = dict(document)
    elif isinstance(document, str) or (document is not None and to_json_types(document) is None):
        given = {"text": document}
    else:
        raise TypeError(f"document must be a string or a mapping, not {type(document).__name__}")
    fields = {str(name): to_json_types(value) for name, value in given.items() if name != "meta"}
    # A container is the caller's own, and is returned untouched.
    meta = given.get("meta")
    fields["meta"] = meta if isinstance(meta, Mapping | list | tuple) else to_json_types(meta)
    if options and isinstance(own := fields.get("options") or {}, Mapping):
        fields["options"] = {**own, **to_json_types(options)}
    return fields
