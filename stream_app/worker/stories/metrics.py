"""The metrics that a worker has only with --stories."""

from collections.abc import Collection
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge

from stream_app.stories.engine import StoryEngine


class StoryMetrics:
    def __init__(self, registry: CollectorRegistry, engines: Collection[StoryEngine]) -> None:
        """`engines` is a live view. The stage's thread may add to it, so it is copied before each use."""
        ours: dict[str, Any] = {"namespace": "muse_stream", "registry": registry}
        self.events = Counter("story_events", "Story events delivered.", **ours)
        ended = Counter("stories_ended", "Stories that were forgotten, by reason.", ["reason"], **ours)
        self._expired, self._evicted = ended.labels("window"), ended.labels("memory")
        Gauge("stories", "Live stories.", **ours).set_function(
            lambda: sum(len(each.store.stories) for each in list(engines))
        )
        Gauge("story_documents", "Documents in the live stories.", **ours).set_function(
            lambda: sum(len(each.store.documents) for each in list(engines))
        )
        Gauge("story_memory_bytes", "What the stories use of --story-memory.", **ours).set_function(
            lambda: sum(each.store.memory for each in list(engines))
        )

    def count_ended(self, expired: int, evicted: int) -> None:
        if expired or evicted:
            self._expired.inc(expired)
            self._evicted.inc(evicted)
