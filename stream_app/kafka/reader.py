"""Reads a topic by offset, without joining a consumer group."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Any

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import KafkaConnectionError

from stream_app.errors import UserError
from stream_app.kafka.clients import (
    CONNECT_SECONDS,
    PAGE_RECORDS,
    BrokerUnreachable,
    closing,
    fetch_page,
    start_consumer,
)
from stream_app.kafka.protocol.batches import MAX_FETCH_BYTES
from stream_app.kafka.protocol.topic_ids import TopicLookup
from stream_app.kafka.settings import KafkaSettings

POLL_MS = 200
REFRESH_SECONDS = 2
_TRIES = 3


class MissingTopic(UserError):
    def __init__(self, topic: str) -> None:
        super().__init__(f"the topic {topic} does not exist, or this user may not see it")


class TopicReader:
    """Use `poll` to follow all partitions, or `read` and `between` to read one. Partitions are numbers.

    It reads added partitions from their start, and likewise a topic that was deleted and created again.
    """

    def __init__(self, consumer: AIOKafkaConsumer, topic: str) -> None:
        self.consumer, self.topic = consumer, topic
        self.topic_id: str | None = None
        self.partitions: dict[int, TopicPartition] = {}
        self.next_offsets: dict[int, int] = {}  # For the partitions that were read or sought in.
        self.connected = self.exists = True
        self._lookup, self._refresh_at = TopicLookup(consumer), 0.0
        self._read_up_to: tuple[int, int] | None = None

    async def refresh(self) -> None:
        """Ask the broker about the topic. The other methods do this every few seconds."""
        try:
            info = (await self._lookup.find([self.topic])).get(self.topic)
        except KafkaConnectionError:
            self.connected = False
            return
        finally:
            self._refresh_at = time.monotonic() + REFRESH_SECONDS
        self.connected, self.exists = True, info is not None
        if info is None or (info.id == self.topic_id and info.partitions <= len(self.partitions)):
            return
        if self.topic_id not in (None, info.id):
            self.next_offsets.clear()
            self.partitions = {}
        if self.topic_id is not None:
            self.next_offsets |= dict.fromkeys(range(len(self.partitions), info.partitions), 0)
        self.topic_id, self._read_up_to = info.id, None
        self.partitions = {number: TopicPartition(self.topic, number) for number in range(info.partitions)}
        self.consumer.assign(list(self.partitions.values()))
        self.consumer.pause(*self.partitions.values())
        for number, offset in self.next_offsets.items():
            self.seek(number, offset)

    async def starts(self) -> dict[int, int]:
        return await self._offsets(self.consumer.beginning_offsets)

    async def ends(self) -> dict[int, int]:
        return await self._offsets(self.consumer.end_offsets)

    async def lag(self, admin: AIOKafkaAdminClient, group: str, ends: dict[int, int]) -> int:
        """How many offsets before `ends` the group has not committed."""
        done = await self.starts()
        committed = await admin.list_consumer_group_offsets(group, partitions=list(self.partitions.values()))
        for (_, number), (offset, _) in committed.items():
            done[number] = max(done.get(number, 0), offset)
        return sum(max(0, end - done.get(number, 0)) for number, end in ends.items())

    def seek(self, partition: int, offset: int) -> None:
        self.next_offsets[partition] = offset
        self.consumer.seek(self.partitions[partition], offset)

    async def poll(self, wait_ms: int = POLL_MS) -> list[ConsumerRecord]:
        """The committed records that have arrived, in order within each partition."""
        await self._refresh_if_due()
        self._read_up_to = None
        return await self._fetch(self.partitions, wait_ms)

    async def read(self, offset: int, partition: int = 0) -> tuple[list[ConsumerRecord], int]:
        """The records from an offset on (none after a short wait), and the offset to read next.

        If the partition does not have that offset, reading continues from the partition's start.
        """
        await self.check_exists()
        if self._read_up_to != (partition, offset):
            self.consumer.pause(*self.partitions.values())
            self.seek(partition, offset)
        self._read_up_to = None
        records = await self._fetch([partition], POLL_MS)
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

    async def check_exists(self) -> None:
        await self._refresh_if_due()
        if not self.exists:
            raise MissingTopic(self.topic)

    async def _refresh_if_due(self) -> None:
        if time.monotonic() >= self._refresh_at:
            await self.refresh()

    async def _fetch(self, partitions: Iterable[int], wait_ms: int) -> list[ConsumerRecord]:
        self.consumer.resume(*(self.partitions[number] for number in partitions))
        # While it has records buffered, the consumer never lets another task run.
        await asyncio.sleep(0)
        records: list[ConsumerRecord] = []
        while page := await fetch_page(self.consumer, 0 if records else wait_ms):
            records += page
            self.next_offsets[page[-1].partition] = page[-1].offset + 1
            if (
                len(records) >= PAGE_RECORDS
                or sum(each.serialized_value_size for each in records) >= MAX_FETCH_BYTES
            ):
                break
        return records

    async def _offsets(self, ask: Callable[[list[TopicPartition]], Awaitable[Any]]) -> dict[int, int]:
        # The client waits for ever for a partition that is gone, so look at the topic again between tries.
        for _ in range(_TRIES):
            await self.check_exists()
            with suppress(TimeoutError):
                offsets = await asyncio.wait_for(
                    ask(list(self.partitions.values())), CONNECT_SECONDS / _TRIES
                )
                return {partition.partition: offsets[partition] for partition in sorted(offsets)}
        raise BrokerUnreachable(f"no answer about {self.topic} in {CONNECT_SECONDS} s")


@asynccontextmanager
async def open_reader(kafka: KafkaSettings, topic: str, **options: Any) -> AsyncIterator[TopicReader]:
    """A reader that begins at the start of every partition. `options` go to aiokafka's consumer."""
    options.setdefault("auto_offset_reset", "earliest")
    async with closing(await start_consumer(kafka, **options)) as consumer:
        reader = TopicReader(consumer, topic)
        await reader.check_exists()
        if not reader.connected:
            raise BrokerUnreachable(f"no answer about {topic} from {kafka.broker}")
        yield reader
