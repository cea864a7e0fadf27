"""A copy of the workers' stories, kept current from their changelog and their events."""

import asyncio
import json
import logging
import time
from collections import OrderedDict, defaultdict
from contextlib import suppress

from aiokafka import ConsumerRecord
from pydantic import BaseModel

from stream_app.console.live.tail import Tail
from stream_app.errors import UserError
from stream_app.kafka.clients import explained, open_admin
from stream_app.kafka.reader import TopicReader, open_reader
from stream_app.kafka.settings import KafkaSettings
from stream_app.messages.story import DocumentId, NewSentence
from stream_app.stories.state.records import SavedState, StoredDocument
from stream_app.stories.state.store import Story, surviving_stories
from stream_app.worker.stories.changelog import apply_records

LOOK_BACK = 5_000  # events of each partition, at the start
KEPT_EVENTS = 50_000
KEPT_SENTENCES, SENTENCE_CHARS = 6, 600
RETRY_SECONDS, LOOK_SECONDS = 1, 5
# Grouping the documents into stories takes at most this share of the time.
GROUPING_SHARE = 0.1

log = logging.getLogger(__name__)


class _Event(BaseModel):
    id: DocumentId
    scope: str = ""
    new: list[NewSentence]


class StoryFollower:
    def __init__(self, kafka: KafkaSettings) -> None:
        self.is_on: bool | None = None  # Unknown until the broker has answered.
        self.is_loading = True
        self.problem: str | None = None
        self._kafka, self._saved = kafka, SavedState()
        self._added: OrderedDict[tuple[str, DocumentId], list[str]] = OrderedDict()
        self._stories: dict[str, Story] = {}
        self._has_changed, self._group_at = False, 0.0

    def stories(self) -> dict[str, Story]:
        """By id. Call this on one thread, which need not be the event loop's."""
        if self._has_changed and (began := time.monotonic()) >= self._group_at:
            self._has_changed = False
            self._stories = _group(list(self._saved.documents.values()))
            self._group_at = began + (time.monotonic() - began) / GROUPING_SHARE
        return self._stories

    def added_by(self, document: StoredDocument) -> list[str]:
        """The first of its new sentences. Only its event has their text, so an old document has none."""
        return self._added.get((document.scope, json.loads(document.id)), []) if document.new else []

    async def run(self) -> None:
        """Follow until cancelled. A failure here does not stop the rest of the console."""
        while True:
            try:
                with explained():
                    await self._follow()
            except UserError as error:
                self.problem = str(error)
            except Exception as error:
                log.exception("the console could not follow the stories")
                self.problem = f"following the stories failed ({type(error).__name__})"
            await asyncio.sleep(RETRY_SECONDS)

    async def _follow(self) -> None:
        """Returns when the changelog has been deleted, or replaced by another."""
        await self._wait_for_changelog()
        async with (
            open_reader(self._kafka, self._kafka.changelog_topic) as changelog,
            open_reader(self._kafka, self._kafka.stories_topic) as reader,
        ):
            # The topic may have been made beforehand, so only a record shows that stories are on.
            self.is_on = any((await changelog.ends()).values())
            events, topic_id = Tail(LOOK_BACK), changelog.topic_id
            self._add_events(await events.attach(reader))
            await self._load(changelog)
            while changelog.exists and changelog.topic_id == topic_id:
                self._apply(await changelog.poll())
                self._add_events(await events.read(wait_ms=0))

    async def _wait_for_changelog(self) -> None:
        """Asking for it by name would log a denial each time, on a broker whose ACLs hide it."""
        async with open_admin(self._kafka) as admin:
            while self._kafka.changelog_topic not in await admin.list_topics():
                self.is_on, self.problem = False, None
                await asyncio.sleep(LOOK_SECONDS)

    async def _load(self, changelog: TopicReader) -> None:
        self._saved, self._has_changed, self.is_loading = SavedState(), True, True
        starts, ends = await changelog.starts(), await changelog.ends()
        for partition, end in ends.items():
            async for records in changelog.between(starts[partition], end, partition):
                self._apply(records)
        for partition, end in ends.items():
            changelog.seek(partition, end)
        self.is_loading, self.problem = False, None

    def _apply(self, records: list[ConsumerRecord]) -> None:
        apply_records(self._saved, records)
        if records:
            self.is_on = self._has_changed = True

    def _add_events(self, records: list[ConsumerRecord]) -> None:
        for record in records:
            with suppress(ValueError, RecursionError):
                event = _Event.model_validate(json.loads(record.value or b""))
                if texts := [sentence["text"] for sentence in event.new[:KEPT_SENTENCES]]:
                    self._added[event.scope, event.id] = list(map(_shortened, texts))
        while len(self._added) > KEPT_EVENTS:
            self._added.popitem(last=False)


def _group(documents: list[StoredDocument]) -> dict[str, Story]:
    """As a worker restores them, but without the indexes that only matching needs."""
    documents.sort(key=lambda document: document.progress.sequence)
    survivors, members = surviving_stories(documents), defaultdict(list)
    for document in documents:
        members[survivors.get(document.story, document.story)].append(document)
    stories = {story_id: Story(story_id) for story_id in members}
    for story in stories.values():
        story.include(members[story.id], b"")
    # A story that is ending may have only copies left.
    return {story.id: story for story in stories.values() if story.representatives}


def _shortened(text: str) -> str:
    return text if len(text) <= SENTENCE_CHARS else f"{text[:SENTENCE_CHARS]}…"
