"""Stories in the Python API, which `stream_app` exports."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from stream_app.errors import UserError
from stream_app.focus.entries import Entry
from stream_app.focus.watchlist import Watchlist
from stream_app.messages.document import Document
from stream_app.messages.story import DigestStory, StoryEvent
from stream_app.models.model import Model
from stream_app.models.model_file import load_model
from stream_app.pipeline import Pipeline
from stream_app.stories.digest import DigestQuery, Since, make_digest
from stream_app.stories.engine import StoryEngine
from stream_app.stories.settings import (
    DEFAULT_MEGABYTES,
    DEFAULT_THRESHOLD,
    DEFAULT_WINDOW,
    StorySettings,
)
from stream_app.stories.signatures.builder import Encoder, make_signature


class StoryTracker:
    """Follows the stories in a stream of documents. Use it from one thread at a time.

    The settings are those of `muse-stream stories`. `encoder` turns a text into a vector, and keyword
    arguments such as `max_words=50` set the lengths. Bad input raises a `ValueError` that names the cause.
    """

    def __init__(
        self,
        model: Model | str | os.PathLike[str] = "default",
        *,
        threshold: float = DEFAULT_THRESHOLD,
        window: str = DEFAULT_WINDOW,
        memory: int = DEFAULT_MEGABYTES,
        language: str | None = None,
        watchlist: Watchlist | Iterable[Entry | str] | None = None,
        encoder: Encoder | None = None,
        **options: Any,
    ) -> None:
        if watchlist is not None and not isinstance(watchlist, Watchlist):
            watchlist = Watchlist(watchlist)
        defaults = Document.checked({"text": "-", "options": options}).options
        loaded = model if isinstance(model, Model) else load_model(model)
        self._pipeline = Pipeline(loaded, defaults, watchlist)
        self._engine = StoryEngine(
            StorySettings.checked(threshold, window, memory, language, defaults.budget)
        )
        self._encoder = encoder
        self._count = 0

    def add(self, document: str | Mapping[str, Any]) -> StoryEvent:
        """The event for a text, or for a document as the input topic takes it."""
        if not isinstance(document, str | Mapping):
            raise TypeError(f"document must be a string or a mapping, not {type(document).__name__}")
        fields: dict[str, Any] = {"text": document} if isinstance(document, str) else dict(document)
        self._count += 1
        if fields.get("id") is None:
            fields["id"] = self._count
        summarized = self._pipeline.run(Document.checked(fields))
        return self._engine.add(make_signature(summarized, encoder=self._encoder)).event

    def digest(self, top: int = 10, since: str | None = None, watch: Sequence[str] = ()) -> list[DigestStory]:
        """The live stories, most important first, as `muse-stream digest --format json` lists them."""
        if top < 0:
            raise UserError(f"top must be 0 or more, not {top}")
        stories = self._engine.store.stories.values()
        query = DigestQuery(
            top, Since.read(since) if since else None, [watch] if isinstance(watch, str) else watch
        )
        return make_digest(stories, self._engine.settings, query)
