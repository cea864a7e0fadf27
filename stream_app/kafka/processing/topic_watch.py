"""Notices when a topic that a processor uses is deleted, or is deleted and created again."""

import asyncio
import logging
from collections.abc import Callable, Sequence

from aiokafka import AIOKafkaConsumer
from aiokafka.errors import KafkaConnectionError

from stream_app.kafka.protocol.topic_ids import TopicLookup
from stream_app.kafka.reader import MissingTopic

WATCH_SECONDS = 1

log = logging.getLogger(__name__)


class TopicWatch:
    """`on_change` is called when an input topic has changed, so that its offsets are no longer valid."""

    def __init__(
        self, consumer: AIOKafkaConsumer, inputs: Sequence[str], on_change: Callable[[], None]
    ) -> None:
        self._lookup, self._inputs, self._on_change = TopicLookup(consumer), inputs, on_change
        self._lock = asyncio.Lock()
        self.input_ids: dict[str, str] = {}
        self.outputs: set[str] = set()
        self.missing: set[str] = set()

    async def run(self) -> None:
        while True:
            await self.check()
            await asyncio.sleep(WATCH_SECONDS)

    async def check(self) -> None:
        """Ask now. If no broker answers, wait until one does."""
        async with self._lock:
            while True:
                topics = {*self._inputs, *self.outputs}
                try:
                    found = await self._lookup.find(topics)
                    break
                except KafkaConnectionError:
                    await asyncio.sleep(WATCH_SECONDS)
            self._note_missing(topics - found.keys())
            before, self.input_ids = (
                self.input_ids,
                {each: found[each].id for each in self._inputs if each in found},
            )
            for topic in before.keys() & self.input_ids.keys():
                if before[topic] != self.input_ids[topic]:
                    log.warning(
                        "the topic %s was deleted and created again; reading it from its start", topic
                    )
            if before != self.input_ids:
                self._on_change()

    def _note_missing(self, missing: set[str]) -> None:
        for topic in missing - self.missing:
            log.error("%s; waiting until it is created", MissingTopic(topic))
        for topic in self.missing - missing:
            log.info("the topic %s exists again", topic)
        self.missing = missing
