"""Ranks stories for a brief."""

import json
import math
from collections.abc import Collection, Iterable
from itertools import combinations
from typing import NamedTuple
from urllib.parse import urlsplit

from stream_app.errors import UserError
from stream_app.messages.dates import read_date, write_date
from stream_app.messages.story import DigestSource, DigestStory
from stream_app.stories.clustering import relatedness
from stream_app.stories.settings import StorySettings, read_duration
from stream_app.stories.state.records import StoredDocument
from stream_app.stories.state.store import Story, time_order
from stream_app.stories.summary.writer import summarize_story

_DAY = 86_400
# Each doubling of independent sources is worth 1. These are the worth of the same for reports in the last
# day and for documents of any kind, and of a watchlist hit.
_GROWTH, _REPRINTS, _WATCHED = 0.5, 0.1, 1.5
# A day without news halves the part of a score that depends on recency, which is this share.
_RECENCY_SHARE = 0.7
# Stories are related if they are half as alike as one story's documents. Only the first so many are compared.
_RELATED_SHARE, _COMPARED, _MAX_RELATED = 0.5, 50, 3


class Since(NamedTuple):
    """A date, or a length of time before the present."""

    seconds: float
    is_relative: bool

    @classmethod
    def read(cls, text: str) -> "Since":
        if (length := read_duration(text)) is not None:
            return cls(length, True)
        if (date := read_date(text)) is None:
            raise UserError(f"since takes a date such as 2026-03-01 or a length such as 24h, not {text!r}")
        return cls(date, False)

    def start(self, now: float | None) -> float:
        return (now or 0) - self.seconds if self.is_relative else self.seconds


class DigestQuery(NamedTuple):
    top: int = 10  # 0 for all
    since: Since | None = None  # Only stories with a report since then. Undated ones count as new.
    watch: Collection[str] = ()  # only stories that hit an entry or a list with one of these names
    now: float | None = None  # Without one, the time of the latest report.


def _latest_report(stories: Iterable[Story]) -> float | None:
    return max((time for story in stories if (time := _updated(story)) is not None), default=None)


def make_digest(stories: Collection[Story], settings: StorySettings, query: DigestQuery) -> list[DigestStory]:
    """The most important first. Of equals, the one with the latest document."""
    now = _latest_report(stories) if query.now is None else query.now
    scored = [(_score(story, now), story) for story in stories if is_wanted(story, query, now)]
    scored.sort(key=lambda pair: (-pair[0], -pair[1].documents[-1].progress.sequence))
    top = scored[: query.top or None]
    related = _related([story for _, story in top[:_COMPARED]], _RELATED_SHARE * settings.threshold)
    return [_describe(story, score, related.get(story.id, []), settings) for score, story in top]


def outlet(source: str | None, url: str | None) -> str | None:
    """The source's name, or else its site's."""
    try:
        return source or (urlsplit(url or "").hostname or "").removeprefix("www.") or None
    except ValueError:
        return None


def _originals(story: Story) -> list[StoredDocument]:
    return [document for document in story.documents if document.copy_of is None]


def _updated(story: Story) -> float | None:
    return max((each.time for each in _originals(story) if each.time is not None), default=None)


def _watchlist(story: Story) -> list[str]:
    return list(dict.fromkeys(name for document in story.documents for name in document.watchlist))


def _independent_sources(story: Story) -> int:
    """A report from an unnamed outlet counts as a source of its own."""
    return len({outlet(each.source, each.url) or each.id for each in _originals(story)})


def is_wanted(story: Story, query: DigestQuery, now: float | None) -> bool:
    if query.since and (updated := _updated(story)) is not None and updated < query.since.start(now):
        return False
    watched = {name.casefold() for name in query.watch}
    hits = (name.casefold() for each in story.documents for name in each.watchlist + each.lists)
    return not watched or not watched.isdisjoint(hits)


def _score(story: Story, now: float | None) -> float:
    ages = [0 if now is None or each.time is None else max(0, now - each.time) for each in _originals(story)]
    weight = math.log2(1 + _independent_sources(story)) + _REPRINTS * math.log2(len(story.documents))
    weight += _GROWTH * math.log2(1 + sum(age <= _DAY for age in ages)) + _WATCHED * bool(_watchlist(story))
    return round(weight * (1 - _RECENCY_SHARE * (1 - math.exp2(-min(ages) / _DAY))), 4)


def _related(stories: list[Story], threshold: float) -> dict[str, list[str]]:
    import networkx  # It is slow to import, and only a digest needs it.

    graph = networkx.Graph()
    for one, other in combinations(stories, 2):
        is_same_scope = one.documents[0].scope == other.documents[0].scope
        if is_same_scope and (similarity := relatedness(one, other, threshold)):
            graph.add_edge(one.id, other.id, weight=similarity)
    return {
        story: sorted(neighbours, key=lambda each: -graph[story][each]["weight"])[:_MAX_RELATED]
        for story, neighbours in graph.adjacency()
    }


def _describe(story: Story, score: float, related: list[str], settings: StorySettings) -> DigestStory:
    summary = summarize_story(story.representatives, settings.budget, settings.language)
    sources = [_source(document) for document in sorted(story.documents, key=time_order)]
    entry: DigestStory = {
        "schema": 1,
        "story": story.id,
        "headline": summary.headline,
        "summary": summary.text,
        "sentences": [
            {"document": json.loads(document.id), "start": start, "end": end, "text": text}
            for document, start, end, text in summary.sentences
        ],
        "documents": [source["id"] for source in sources],
        "sources": sources,
        "independent_sources": _independent_sources(story),
        "script": summary.script,
        "watchlist": _watchlist(story),
        "related": related,
        "score": score,
    }
    if summary.language != summary.script:
        entry["language"] = summary.language
    if (updated := _updated(story)) is not None:
        entry["updated"] = write_date(updated)
    if scope := story.documents[0].scope:
        entry["scope"] = scope
    return entry


def _source(document: StoredDocument) -> DigestSource:
    source: DigestSource = {"id": json.loads(document.id)}
    if document.source:
        source["source"] = document.source
    if document.url:
        source["url"] = document.url
    if document.is_dated and document.time is not None:
        source["published"] = write_date(document.time)
    if document.copy_of:
        source["copy_of"] = json.loads(document.copy_of)
    return source
