"""Follows a topic for a person, and reports dropped records and a lost broker."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiokafka import ConsumerRecord
from aiokafka.errors import KafkaError

from stream_app.kafka.reader import TopicReader, open_reader
from stream_app.kafka.settings import KafkaSettings

POLLS_BETWEEN_CHECKS = 25


@dataclass
class Follower:
    reader: TopicReader
    report: Callable[[str], None]
    connected: bool = True
    empty_polls: int = 0

    async def poll(self) -> list[ConsumerRecord]:
        expected, records = dict(self.reader.next_offsets), await self.reader.poll()
        for partition, first in {record.partition: record.offset for record in reversed(records)}.items():
            await self._report_gap(partition, expected.get(partition, 0), first)
        self.empty_polls = 0 if records else self.empty_polls + 1
        if self.empty_polls == POLLS_BETWEEN_CHECKS or (records and not self.connected):
            await self._check_connection()
        return records

    async def _check_connection(self) -> None:
        """The client retries in silence, so a broker that is gone looks like a quiet topic."""
        was_connected, self.connected, self.empty_polls = self.connected, True, 0
        try:
            await self.reader.consumer.topics()
        except KafkaError:
            self.connected = False
        if self.connected != was_connected:
            self.report("the broker is back" if self.connected else "lost the broker; still trying")

    async def _report_gap(self, partition: int, expected: int, offset: int) -> None:
        # Transactions and compaction skip offsets too. Only the offsets before the log's start are lost.
        if offset > expected and (start := (await self.reader.starts())[partition]) > expected:
            span = f"offsets {expected} to {min(start, offset) - 1}"
            self.report(f"the broker has dropped {span} of {self.reader.topic}, partition {partition}")


@asynccontextmanager
async def open_follower(
    kafka: KafkaSettings, topic: str, report: Callable[[str], None], only_new: bool = False
) -> AsyncIterator[Follower]:
    async with open_reader(kafka, topic) as reader:
        if only_new:
            for partition, end in (await reader.ends()).items():
                reader.seek(partition, end)
        yield Follower(reader, report)
