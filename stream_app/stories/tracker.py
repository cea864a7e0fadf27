"""Stories in the Python API, which `stream_app` exports."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from stream_app.api import AnyDocument, AnyModel, AnyWatchlist, build_pipeline, document_fields
from stream_app.errors import UserError
from stream_app.messages.document import Document
from stream_app.messages.story import DigestStory, StoryEvent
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
        model: AnyModel = "default",
        *,
        threshold: float = DEFAULT_THRESHOLD,
        window: str = DEFAULT_WINDOW,
        memory: int = DEFAULT_MEGABYTES,
        language: str | None = None,
        watchlist: AnyWatchlist = None,
        encoder: Encoder | None = None,
        **options: Any,
    ) -> None:
        defaults = Document.checked(document_fields("-", options)).options
        self._pipeline = replace(build_pipeline(model, watchlist), defaults=defaults)
        self._engine = StoryEngine(
            StorySettings.checked(threshold, window, memory, language, defaults.budget)
        )
        self._encoder = encoder
        self._count = 0

    def add(self, document: AnyDocument) -> StoryEvent:
        """The event for a text, or for a document as the input topic takes it."""
        fields = document_fields(document, {})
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
