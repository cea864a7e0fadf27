"""Follows a topic with no consumer group, and says when the broker has dropped records."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import KafkaError

from stream_app.kafka.clients import open_reader
from stream_app.kafka.settings import KafkaSettings

POLL_MS = 200
POLLS_BETWEEN_CHECKS = 25


@dataclass
class Follower:
    reader: AIOKafkaConsumer
    next_offsets: dict[TopicPartition, int]
    report: Callable[[str], None]
    connected: bool = True
    empty_polls: int = 0

    async def poll(self) -> list[ConsumerRecord]:
        """The committed records that have arrived, in order within each partition."""
        records = []
        for partition, fetched in (await self.reader.getmany(timeout_ms=POLL_MS)).items():
            await self._report_gap(partition, fetched[0].offset)
            self.next_offsets[partition] = fetched[-1].offset + 1
            records += fetched
        self.empty_polls = 0 if records else self.empty_polls + 1
        if self.empty_polls == POLLS_BETWEEN_CHECKS or (records and not self.connected):
            await self._check_connection()
        return records

    async def _check_connection(self) -> None:
        """The client retries in silence, so a broker that is gone looks like a quiet topic."""
        was_connected, self.connected, self.empty_polls = self.connected, True, 0
        try:
            await self.reader.topics()
        except KafkaError:
            self.connected = False
        if self.connected != was_connected:
            self.report("the broker is back" if self.connected else "lost the broker; still trying")

    async def _report_gap(self, partition: TopicPartition, offset: int) -> None:
        if offset <= (expected := self.next_offsets[partition]):
            return
        # Transactions and compaction skip offsets too. Only what lies before the log's start is lost.
        start = (await self.reader.beginning_offsets([partition]))[partition]
        if start > expected:
            span = f"offsets {expected} to {min(start, offset) - 1}"
            self.report(
                f"the broker has dropped {span} of {partition.topic}, partition {partition.partition}"
            )


@asynccontextmanager
async def open_follower(
    kafka: KafkaSettings, topic: str, report: Callable[[str], None], only_new: bool = False
) -> AsyncIterator[Follower]:
    # Always from the start, so that falling behind leads to the oldest record left and not to the end.
    async with open_reader(kafka, topic, from_start=True) as reader:
        offsets = dict.fromkeys(reader.assignment(), 0)
        if only_new:
            offsets = await reader.end_offsets(list(offsets))
            for partition, offset in offsets.items():
                reader.seek(partition, offset)
        yield Follower(reader, offsets, report)
