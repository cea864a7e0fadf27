"""Reads a topic by offset, without joining a consumer group."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient

from stream_app.errors import UserError
from stream_app.kafka.clients import CONNECT_SECONDS, BrokerUnreachable, closing, open_admin, start_consumer
from stream_app.kafka.settings import KafkaSettings

POLL_MS = 200
PAGE_RECORDS = 500


class TopicReader:
    """Use `poll` to follow all partitions, or `read` and `between` to read one. Partitions are numbers."""

    def __init__(self, consumer: AIOKafkaConsumer, topic: str, partitions: list[int]) -> None:
        self.consumer, self.topic = consumer, topic
        self.partitions = {number: TopicPartition(topic, number) for number in sorted(partitions)}
        self.next_offsets: dict[int, int] = {}  # For the partitions that were read or sought in.
        self._read_up_to: tuple[int, int] | None = None
        consumer.assign(list(self.partitions.values()))

    @property
    def has_new_partitions(self) -> bool:
        return len(self.consumer.partitions_for_topic(self.topic) or ()) > len(self.partitions)

    async def starts(self) -> dict[int, int]:
        return await self._offsets(self.consumer.beginning_offsets)

    async def ends(self) -> dict[int, int]:
        return await self._offsets(self.consumer.end_offsets)

    async def lag(self, admin: AIOKafkaAdminClient, group: str, ends: dict[int, int]) -> int:
        """How many offsets before `ends` the group has not committed."""
        done = await self.starts()
        committed = await admin.list_consumer_group_offsets(group, partitions=list(self.partitions.values()))
        for (_, number), (offset, _) in committed.items():
            done[number] = max(done[number], offset)
        return sum(max(0, end - done[number]) for number, end in ends.items())

    def seek(self, partition: int, offset: int) -> None:
        self.next_offsets[partition] = offset
        self.consumer.seek(self.partitions[partition], offset)

    async def poll(self, wait_ms: int = POLL_MS) -> list[ConsumerRecord]:
        """The committed records that have arrived, in order within each partition."""
        # While it has records buffered, getmany never lets another task run.
        await asyncio.sleep(0)
        batches = await self.consumer.getmany(timeout_ms=wait_ms, max_records=PAGE_RECORDS)
        self.next_offsets |= {number: batch[-1].offset + 1 for (_, number), batch in batches.items()}
        return [record for batch in batches.values() for record in batch]

    async def read(self, offset: int, partition: int = 0) -> tuple[list[ConsumerRecord], int]:
        """The records from an offset on (none after a short wait), and the offset to read next.

        If the partition does not have that offset, reading continues from the partition's start.
        """
        if self._read_up_to != (partition, offset):
            self.consumer.pause(*self.partitions.values())
            self.consumer.resume(self.partitions[partition])
            self.seek(partition, offset)
        self._read_up_to = None
        records = await self.poll()
        # Transaction markers take offsets too, so the last record does not tell the position.
        following = await self.consumer.position(self.partitions[partition])
        self._read_up_to = partition, following
        return records, following

    async def between(self, start: int, end: int, partition: int = 0) -> AsyncIterator[list[ConsumerRecord]]:
        """Pages of the records from `start` up to, but not including, `end`."""
        offset = start
        while offset < end:
            records, following = await self.read(offset, partition)
            if following <= offset:
                # This ends the wait if the log has shrunk, and raises if the broker is gone.
                end = min(end, (await self.ends())[partition])
            yield [record for record in records if start <= record.offset < end]
            offset = following

    async def record_at(self, offset: int, partition: int = 0) -> ConsumerRecord | None:
        if offset < (await self.ends()).get(partition, 0):
            async for records in self.between(offset, offset + 1, partition):
                if records:
                    return records[0]
        return None

    async def _offsets(self, ask: Callable[[list[TopicPartition]], Awaitable[Any]]) -> dict[int, int]:
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                offsets = await ask(list(self.partitions.values()))
        except TimeoutError:
            raise BrokerUnreachable(f"no answer about {self.topic} in {CONNECT_SECONDS} s") from None
        return {number: offsets[partition] for number, partition in self.partitions.items()}


@asynccontextmanager
async def open_reader(kafka: KafkaSettings, topic: str, **options: Any) -> AsyncIterator[TopicReader]:
    """A reader that begins at the start of every partition. `options` go to aiokafka's consumer."""
    async with open_admin(kafka) as admin:
        # Asking for a missing topic by name could create it, with the wrong settings.
        if topic not in await admin.list_topics():
            raise UserError(f"the topic {topic} does not exist, or this user may not see it")
        (described,) = await admin.describe_topics([topic])
    options.setdefault("auto_offset_reset", "earliest")
    async with closing(await start_consumer(kafka, **options)) as consumer:
        yield TopicReader(consumer, topic, [each["partition"] for each in described["partitions"]])
