"""Which model summarizes a document."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from stream_app.control.state import RouteKey, route_key
from stream_app.control.usage import Role, Usage
from stream_app.focus.watchlist import Watchlist
from stream_app.messages.document import Document
from stream_app.models.model import Model


@dataclass(frozen=True)
class Routing:
    """The models and watchlist in use. It is replaced as a whole, so no batch sees half a change."""

    default: Model
    routes: Mapping[RouteKey, Model] = field(default_factory=dict)
    canary: Model | None = None
    canary_share: float = 0.0
    shadow: Model | None = None
    watchlist: Watchlist | None = None
    usage: Usage = field(default_factory=Usage)

    def choose(self, document: Document, script: str, language: str | None = None) -> tuple[Role, Model]:
        if self.routes:
            for key in _route_keys(document, script, language):
                if key in self.routes:
                    return key, self.routes[key]
        if self.canary is not None and canary_position(document.id) < self.canary_share:
            return "canary", self.canary
        return "default", self.default

    def roles(self) -> set[tuple[str, str]]:
        """The id of each model in use, with what it is used for."""
        single = ((self.default, "default"), (self.canary, "canary"), (self.shadow, "shadow"))
        routed = {(model.id, "route") for model in self.routes.values()}
        return routed | {(model.id, role) for model, role in single if model is not None}


def canary_position(document_id: object) -> float:
    """A number from 0 up to 1 that is the same on every worker, so a larger share only adds documents."""
    digest = hashlib.sha256(str(document_id).encode(errors="surrogatepass")).digest()
    return int.from_bytes(digest[:4]) / 2**32


def _route_keys(document: Document, script: str, language: str | None) -> Iterator[RouteKey]:
    """The routes that could take a document, the most specific first."""
    if document.source:
        yield "source", document.source
    if document.lang:
        _, tag = route_key("lang", document.lang[:200])
        while tag:
            yield "lang", tag
            tag = tag.rpartition("-")[0]
    if language:
        yield "language", language.partition("-")[0]
    yield "script", script
