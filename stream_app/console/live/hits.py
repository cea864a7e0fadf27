"""When the latest watchlist hits came, from the summaries that the console has read."""

from collections import deque
from typing import NamedTuple

from stream_app.console.live.summaries import SummaryRecord
from stream_app.focus.entries import DEFAULT_LIST

KEPT_DOCUMENTS = 50_000
MAX_NAMES = 100


class DocumentHits(NamedTuple):
    time: float
    names: tuple[str, ...]
    lists: tuple[str, ...]


class HitHistory:
    def __init__(self) -> None:
        self.since: float | None = None  # Nothing is known of the time before this.
        self._documents: deque[DocumentHits] = deque()

    def add(self, time: float, summary: SummaryRecord) -> None:
        if self.since is None and time > 0:
            self.since = time
        if summary.watchlist:
            lists = tuple(summary.lists[:MAX_NAMES]) or (DEFAULT_LIST,)
            self._documents.append(DocumentHits(time, tuple(summary.watchlist[:MAX_NAMES]), lists))
            if len(self._documents) > KEPT_DOCUMENTS:
                self.since = self._documents.popleft().time

    def after(self, time: float) -> list[DocumentHits]:
        """This may be called on another thread."""
        return [each for each in list(self._documents) if each.time >= time]
