"""Reads the one partition of the control or status topic by offset, with no consumer group."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

from aiokafka import AIOKafkaConsumer, TopicPartition

from stream_app.control.state import Record
from stream_app.kafka.clients import CONNECT_SECONDS, BrokerUnreachable, open_reader
from stream_app.kafka.settings import KafkaSettings

POLL_MS = 500


class Partition:
    def __init__(self, reader: AIOKafkaConsumer, topic: str) -> None:
        self.topic = topic
        self._reader = reader
        self._key = TopicPartition(topic, 0)
        self._position: int | None = None
        reader.assign([self._key])

    async def start(self) -> int:
        return await self._bound(self._reader.beginning_offsets)

    async def end(self) -> int:
        return await self._bound(self._reader.end_offsets)

    async def read(self, offset: int) -> tuple[list[Record], int]:
        """The records from an offset on, or none after a short wait, and the offset to read next.

        If the log does not reach that offset, or no longer does, reading goes on from its start.
        """
        if offset != self._position:
            self._reader.seek(self._key, offset)
        self._position = None
        batches = await self._reader.getmany(timeout_ms=POLL_MS)
        records = [Record(found.offset, found.value, found.timestamp) for found in batches.get(self._key, ())]
        # Transaction markers take offsets too, so the last record does not tell the position.
        self._position = following = int(await self._reader.position(self._key))
        return records, following

    async def between(self, start: int, end: int) -> AsyncIterator[Record]:
        offset = start
        while offset < end:
            records, following = await self.read(offset)
            if following <= offset:
                # Ends the wait if the log has shrunk, and raises if the broker is gone.
                end = min(end, await self.end())
            for record in records:
                if start <= record.offset < end:
                    yield record
            offset = following

    async def _bound(self, ask: Callable[[list[TopicPartition]], Awaitable[dict[Any, int]]]) -> int:
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                return (await ask([self._key]))[self._key]
        except TimeoutError:
            raise BrokerUnreachable(f"no answer about {self.topic} in {CONNECT_SECONDS} s") from None


@asynccontextmanager
async def open_partition(kafka: KafkaSettings, topic: str) -> AsyncIterator[Partition]:
    async with open_reader(kafka, topic) as reader:
        yield Partition(reader, topic)
