"""The alert message: what one document says about the entries of one list."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from stream_app.focus.matching.scan import TITLE
from stream_app.focus.queries import Match
from stream_app.focus.watchlist import Hit
from stream_app.messages.summary import SummaryMessage
from stream_app.text.analysis import AnalyzedText

# These keep an alert far below Kafka's usual limit. Every entry is named even so.
MAX_SENTENCE_CHARS = 1000
MAX_QUOTED_CHARS = 100_000

_FROM_SUMMARY = ("url", "published", "source", "language")


class AlertHit(TypedDict):
    """One mention. `start` and `end` count code points of the text, or of the title."""

    field: Literal["text", "title"]
    start: int
    end: int
    form: Annotated[str, Field(description="The name as the document spells it.")]
    sentence: Annotated[str, Field(description="The sentence that holds it, or the title.")]


class AlertEntry(TypedDict):
    """An entry that was hit."""

    name: str
    hits: list[AlertHit]


class AlertMessage(TypedDict):
    """The hits of one list in one document."""

    schema: Literal[1]
    key: Annotated[str, Field(description="The same whenever this document hits these entries of this list.")]
    id: Annotated[str | int | None, Field(description="The document's.")]
    list: str
    entries: Annotated[list[AlertEntry], Field(description="In the order of their first hits.")]
    truncated: Annotated[bool, Field(description="There were too many hits to quote them all.")]
    headline: str
    title: NotRequired[str]
    url: NotRequired[str]
    published: NotRequired[str]
    source: NotRequired[str]
    language: NotRequired[str]


def build_alerts(summary: SummaryMessage, text: AnalyzedText, hits: list[Hit]) -> Iterator[AlertMessage]:
    lists: dict[str, dict[str, set[Match]]] = defaultdict(lambda: defaultdict(set))
    for entry, matches in hits:
        lists[entry.list][entry.name].update(matches)
    shared: Any = {name: value for name in _FROM_SUMMARY if (value := summary.get(name))}
    if text.title:
        shared["title"] = text.title[:MAX_SENTENCE_CHARS]
    document = hashlib.sha256(_encoded(repr(summary["id"]), text.title, text.source)).hexdigest()
    for name, matches_by_entry in sorted(lists.items()):
        entries, truncated = _quote(text, matches_by_entry)
        alert: AlertMessage = {
            "schema": 1,
            "key": hashlib.sha256(_encoded(document, name, *sorted(matches_by_entry))).hexdigest()[:32],
            "id": summary["id"],
            "list": name,
            "entries": entries,
            "truncated": truncated,
            "headline": summary["headline"],
        }
        yield alert | shared


def _encoded(*parts: str) -> bytes:
    return "\0".join(parts).encode(errors="replace")


def _quote(text: AnalyzedText, matches_by_entry: dict[str, set[Match]]) -> tuple[list[AlertEntry], bool]:
    """Every entry's first hit is quoted before any entry's second, for as long as there is room."""
    entries: list[AlertEntry] = [{"name": name, "hits": []} for name in matches_by_entry]
    in_order = (sorted(each, key=lambda one: (one.sentence, one.start)) for each in matches_by_entry.values())
    room = MAX_QUOTED_CHARS
    for turn in zip_longest(*in_order):
        for entry, match in zip(entries, turn, strict=True):
            if match:
                hit = _hit(text, match)
                # The keys and numbers of a hit take room too.
                if (room := room - len(hit["sentence"]) - len(hit["form"]) - 100) < 0:
                    return entries, True
                entry["hits"].append(hit)
    return entries, False


def _hit(text: AnalyzedText, match: Match) -> AlertHit:
    start, end, _, sentence = match
    source, first, last = text.title, 0, len(text.title)
    if sentence != TITLE:
        # A name can run on past the end of what was taken for a sentence.
        final = int(text.sentence_ends.searchsorted(end))
        source, first, last = text.source, text.sentence_starts.item(sentence), text.sentence_ends.item(final)
    left = max(first, min(start - MAX_SENTENCE_CHARS // 2, last - MAX_SENTENCE_CHARS))
    right = min(last, left + MAX_SENTENCE_CHARS)
    return {
        "field": "title" if sentence == TITLE else "text",
        "start": start,
        "end": end,
        "form": source[start : min(end, start + MAX_SENTENCE_CHARS)],
        "sentence": "…" * (left > first) + " ".join(source[left:right].split()) + "…" * (right < last),
    }
