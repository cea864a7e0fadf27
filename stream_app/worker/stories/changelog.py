"""Reads the stories back from their changelog, for a worker or for a digest."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from aiokafka import ConsumerRecord
from aiokafka.errors import KafkaError

from stream_app.control.topic_check import retention_of
from stream_app.errors import UserError
from stream_app.kafka.clients import open_admin
from stream_app.kafka.reader import TopicReader, open_reader
from stream_app.kafka.settings import KafkaSettings
from stream_app.stories.engine import StoryEngine
from stream_app.stories.settings import StorySettings
from stream_app.stories.state.records import SavedState
from stream_app.stories.state.store import Story

log = logging.getLogger(__name__)


async def check_changelog(kafka: KafkaSettings) -> None:
    """Warns of a topic that drops old records, if the broker will tell this user its settings."""
    async with open_admin(kafka) as admin:
        with suppress(KafkaError):
            policy = (await retention_of(admin, kafka.changelog_topic))["cleanup.policy"]
            if policy != "compact":
                message = "%s has cleanup.policy=%s, so a restart can lose stories; set it to compact"
                log.warning(message, kafka.changelog_topic, policy)


async def restore(
    reader: TopicReader,
    partition: int,
    settings: StorySettings,
    on_progress: Callable[[], None] = lambda: None,
) -> StoryEngine | None:
    """The engine as its last owner left it. None if the partition has never had a story."""
    saved, start, end = SavedState(), (await reader.starts())[partition], (await reader.ends())[partition]
    async for records in reader.between(start, end, partition):
        apply_records(saved, records)
        if records:
            on_progress()
    # Building the indexes takes seconds, in which the clients must go on sending heartbeats.
    return await asyncio.to_thread(StoryEngine, settings, saved) if saved.documents else None


def apply_records(saved: SavedState, records: list[ConsumerRecord]) -> None:
    for record in records:
        try:
            if not record.key or not isinstance(record.value, bytes | None):
                raise UserError("the story changelog has a record that no worker wrote")
            saved.apply(record.key, record.value)
        except UserError as error:
            raise UserError(f"{record.topic}:{record.partition}:{record.offset}: {error}") from None


async def read_stories(kafka: KafkaSettings, settings: StorySettings) -> list[Story]:
    """The stories of every partition, as they are now. No group is joined, and nothing is written."""
    stories: list[Story] = []
    async with open_reader(kafka, kafka.changelog_topic) as reader:
        for partition in list(reader.partitions):
            if engine := await restore(reader, partition, settings):
                stories += engine.store.stories.values()
    return stories
