"""The latest summaries, and what a page sees of them. It filters before it samples, so rare items appear."""

from collections import Counter, deque
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, islice
from typing import Any, Self
from uuid import uuid4
from weakref import WeakKeyDictionary

from aiokafka import ConsumerRecord

from stream_app.console.highlights import Highlight, highlight
from stream_app.console.live.addresses import address_of
from stream_app.console.live.hits import HitHistory
from stream_app.console.live.search import TextSearch
from stream_app.console.live.summaries import SummaryRecord, read_summary

WINDOW = 10_000
LOOK_BACK = 500  # summaries of each partition, at the start
PAGE = 50
KEPT_SEARCHES = 16
SUMMARY_CHARS = 2000
NAME_CHARS = 200
MAX_TERMS = 12
MAX_CHOICES = 200


@dataclass(frozen=True, eq=False)
class Item:
    """One summary in the feed. Its texts are shortened, so that the feed's memory is bounded."""

    number: int  # in the order of arrival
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
    def of(cls, number: int, record: ConsumerRecord, summary: SummaryRecord) -> Self:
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
        return cls(number, address_of(record), record.timestamp, *texts)

    @property
    def searched(self) -> str:
        summary = "".join(text for text, _ in self.summary)
        # The stops keep a phrase from running from one field into the next.
        return ".\n\n".join([summary, self.headline, *self.keywords, *self.watchlist, self.id])

    def shown(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


@dataclass(frozen=True)
class Filter:
    script: str = ""
    source: str = ""
    text: str = ""
    only_hits: bool = False

    def admits(self, item: Item) -> bool:
        return (
            self.script in ("", item.script)
            and self.source in ("", item.source)
            and (bool(item.watchlist) or not self.only_hits)
            and (not self.text or _search(self.text).admits(item))
        )


class _Search:
    """Remembers its verdicts, because a page asks about the same items again and again."""

    def __init__(self, query: str) -> None:
        self._search = TextSearch(query)
        self._verdicts: WeakKeyDictionary[Item, bool] = WeakKeyDictionary()

    def admits(self, item: Item) -> bool:
        if (verdict := self._verdicts.get(item)) is None:
            verdict = self._verdicts[item] = self._search.matches(item.searched, item.lang)
        return verdict


_search = lru_cache(KEPT_SEARCHES)(_Search)


class Feed:
    """Items may be added on one thread while pages are made on another."""

    def __init__(self) -> None:
        self.hits = HitHistory()
        self._items: deque[Item] = deque(maxlen=WINDOW)
        self._numbers = count(1)
        self._run = uuid4().hex[:8]  # A cursor means nothing to a console that has restarted.

    def add(self, records: list[ConsumerRecord]) -> None:
        for record in records:
            if summary := read_summary(record):
                self._items.append(Item.of(next(self._numbers), record, summary))
                self.hits.add(record.timestamp / 1000, summary)

    def page(self, cursor: str, wanted: Filter) -> dict[str, Any]:
        """A sample of the items after `cursor`, or without a cursor the latest items. The newest is first."""
        items = self._newest_first()
        latest = items[0].number if items else 0
        run, _, seen = cursor.partition(":")
        continues = run == self._run and seen.isdecimal() and len(seen) < 19
        matching = list(filter(wanted.admits, items))
        found = [item for item in matching if item.number > int(seen)] if continues else matching[:PAGE]
        return {
            "cursor": f"{self._run}:{latest}",
            "continues": continues,
            "items": [item.shown() for item in _sample(found)],
            "matched": len(found),
            "missed": max(0, latest - int(seen) - WINDOW) if continues else 0,
            "total": len(matching),
            "scripts": _commonest(Counter(item.script for item in items)),
            "sources": _commonest(Counter(item.source for item in items)),
        }

    def older(self, number: int, wanted: Filter) -> list[dict[str, Any]]:
        """The page of items that came before the one with this number."""
        earlier = (item for item in self._newest_first() if item.number < number)
        return [item.shown() for item in islice(filter(wanted.admits, earlier), PAGE)]

    def by_id(self) -> dict[str, Item]:
        """The latest summary of each document."""
        return {item.id: item for item in list(self._items)}

    def _newest_first(self) -> list[Item]:
        return list(self._items)[::-1]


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
