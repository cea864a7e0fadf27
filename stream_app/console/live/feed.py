"""The latest summaries, and what a page sees of them. It filters before it samples, so rare items appear."""

import unicodedata
from collections import Counter, deque
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, Self
from uuid import uuid4

from aiokafka import ConsumerRecord

from stream_app.console.highlights import Highlight, highlight
from stream_app.console.live.summaries import SummaryRecord, item_name, read_summary

WINDOW = 10_000
PAGE = 50
SUMMARY_CHARS = 2000
NAME_CHARS = 200
MAX_TERMS = 12
MAX_CHOICES = 200


@dataclass(frozen=True)
class Item:
    """One summary in the feed. Its texts are shortened, so that the feed's memory is bounded."""

    item: str
    time: int
    id: str
    script: str
    lang: str
    source: str
    model: str
    headline: str
    summary: list[Highlight]
    keywords: list[str]
    watchlist: list[str]

    @classmethod
    def of(cls, record: ConsumerRecord, summary: SummaryRecord) -> Self:
        names = [
            str(summary.id),
            summary.script,
            summary.lang,
            summary.source,
            summary.model,
            summary.headline,
        ]
        texts: list[Any] = [
            *_short(names),
            _highlights(summary),
            _short(summary.keywords),
            _short(summary.watchlist),
        ]
        return cls(item_name(record), record.timestamp, *texts)

    @cached_property
    def searched(self) -> str:
        summary = "".join(text for text, _ in self.summary)
        return _fold("\n".join([self.id, self.headline, summary, *self.keywords, *self.watchlist]))

    def shown(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


@dataclass(frozen=True)
class Filter:
    script: str = ""
    source: str = ""
    text: str = ""
    only_hits: bool = False

    @cached_property
    def words(self) -> list[str]:
        return _fold(self.text).split()

    def admits(self, item: Item) -> bool:
        return (
            self.script in ("", item.script)
            and self.source in ("", item.source)
            and (bool(item.watchlist) or not self.only_hits)
            and all(word in item.searched for word in self.words)
        )


class Feed:
    def __init__(self) -> None:
        self._items: deque[Item] = deque(maxlen=WINDOW)
        self._count = 0
        self._run = uuid4().hex[:8]  # A cursor means nothing to a console that has restarted.

    def add(self, records: list[ConsumerRecord]) -> None:
        for record in records:
            if summary := read_summary(record):
                self._items.append(Item.of(record, summary))
                self._count += 1

    def page(self, cursor: str, wanted: Filter) -> dict[str, Any]:
        """A sample of the items after `cursor`, or without a cursor the latest items. The newest is first."""
        run, _, seen = cursor.partition(":")
        continues = run == self._run and seen.isdecimal() and len(seen) < 19
        unseen = max(0, self._count - int(seen)) if continues else WINDOW
        matching = filter(wanted.admits, islice(reversed(self._items), unseen))
        found = list(matching if continues else islice(matching, PAGE))
        return {
            "cursor": f"{self._run}:{self._count}",
            "continues": continues,
            "items": [item.shown() for item in _sample(found)],
            "matched": len(found),
            "missed": max(0, unseen - WINDOW),
            "scripts": _commonest(Counter(item.script for item in self._items)),
            "sources": _commonest(Counter(item.source for item in self._items)),
        }


def _sample(items: list[Item]) -> list[Item]:
    """Pick a page of evenly spread items. Watchlist hits are picked first."""
    hits = _spread([place for place, item in enumerate(items) if item.watchlist], PAGE)
    others = _spread([place for place, item in enumerate(items) if not item.watchlist], PAGE - len(hits))
    return [items[place] for place in sorted(hits + others)]


def _spread(places: list[int], most: int) -> list[int]:
    return places if len(places) <= most else [places[step * len(places) // most] for step in range(most)]


def _highlights(summary: SummaryRecord) -> list[Highlight]:
    if len(summary.summary) > SUMMARY_CHARS:
        return [(summary.summary[:SUMMARY_CHARS] + "…", False)]
    if not summary.matches or sum(len(each.text) + 1 for each in summary.sentences) > 2 * SUMMARY_CHARS:
        return [(summary.summary, False)]
    spans = [(hit.start, hit.end) for hit in summary.matches]
    gap = "" if summary.script in ("Hani", "Jpan") else " "
    return [run for each in summary.sentences for run in highlight(each.text + gap, each.start, spans)]


def _short(names: list[str]) -> list[str]:
    return [name[:NAME_CHARS] for name in names[:MAX_TERMS]]


def _commonest(counts: Counter[str]) -> list[str]:
    return sorted(name for name, _ in counts.most_common(MAX_CHOICES) if name)


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
