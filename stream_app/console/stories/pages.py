"""A story as a card in the list, and as a timeline."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import accumulate
from typing import Any

from stream_app.console.live.feed import Item
from stream_app.console.stories.follower import StoryFollower
from stream_app.console.time_bins import TimeBins
from stream_app.limits import Budget
from stream_app.messages.story import DigestStory
from stream_app.stories.arrays import as_keys
from stream_app.stories.digest import outlet
from stream_app.stories.state.records import StoredDocument
from stream_app.stories.state.store import Story, time_order
from stream_app.stories.summary.writer import summarize_story

TIMELINE_PAGE = 50
NAMED_SOURCES, NAMED_COPIES, NAMED_HITS = 4, 20, 6


def story_card(story: Story, digest: DigestStory, now: float) -> dict[str, Any]:
    documents = sorted(story.documents, key=time_order)
    reports = [each for each in documents if each.copy_of is None]
    outlets = dict.fromkeys(filter(None, (outlet(each.source, each.url) for each in reports)))
    times = [each.time or now for each in documents]
    return {
        "story": story.id,
        "headline": digest["headline"],
        "summary": digest["summary"],
        "script": digest["script"],
        "lang": digest.get("language", ""),
        "scope": digest.get("scope", ""),
        "watchlist": digest["watchlist"][:NAMED_HITS],
        "sources": list(outlets)[:NAMED_SOURCES],
        "more_sources": max(0, len(outlets) - NAMED_SOURCES),
        "languages": [name for name, _ in Counter(each.language for each in documents).most_common()],
        "reports": len(reports),
        "copies": len(documents) - len(reports),
        "began": 1000 * min(times),
        "updated": 1000 * max(each.time or now for each in reports),
        "growth": list(accumulate(TimeBins.covering(min(times), now).tally(times))),
    }


class Timeline:
    """A story's reports, oldest first. `items` are the feed's, by their documents' ids."""

    def __init__(self, story: Story, follower: StoryFollower, items: Mapping[str, Item]) -> None:
        self._follower, self._items = follower, items
        documents = sorted(story.documents, key=time_order)
        self._reports = [each for each in documents if each.copy_of is None]
        self._copies = defaultdict(list)
        for document in documents:
            self._copies[document.copy_of].append(document)
        self._numbers = {json.loads(each.id): number for number, each in enumerate(self._reports, 1)}

    def sourced_summary(self, digest: DigestStory) -> list[dict[str, Any]]:
        """Each sentence with the report that it is from."""
        numbered = ((each["text"], self._numbers[each["document"]]) for each in digest["sentences"])
        return [
            {"text": text, "number": number, **self._origin(self._reports[number - 1])}
            for text, number in numbered
        ]

    def page(self, start: int) -> list[dict[str, Any]]:
        shown = self._reports[start : start + TIMELINE_PAGE]
        return [self._report(number, document) for number, document in enumerate(shown, start + 1)]

    def _report(self, number: int, document: StoredDocument) -> dict[str, Any]:
        copies, item = self._copies[document.id], self._item(document)
        own = summarize_story([document], Budget(), None) if document.content else item
        return self._origin(document) | {
            "number": number,
            "headline": own.headline if own else "",
            "script": own.script if own else "",
            "language": document.language,
            "added": self._follower.added_by(document),
            "added_count": len(as_keys(document.new)),
            "copies": list(map(self._origin, copies[:NAMED_COPIES])),
            "copy_count": len(copies),
        }

    def _origin(self, document: StoredDocument) -> dict[str, Any]:
        item = self._item(document)
        return {
            "source": outlet(document.source, document.url) or str(json.loads(document.id)),
            "url": document.url,
            "item": item and item.item,
            "time": 1000 * (document.time or 0),
        }

    def _item(self, document: StoredDocument) -> Item | None:
        return self._items.get(str(json.loads(document.id)))
