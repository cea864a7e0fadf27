"""Follows a topic for a person, and reports dropped records and changes of the broker or topic."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiokafka import ConsumerRecord

from stream_app.kafka.reader import MissingTopic, TopicReader, open_reader
from stream_app.kafka.settings import KafkaSettings


@dataclass
class Follower:
    reader: TopicReader
    report: Callable[[str], None]

    async def poll(self) -> list[ConsumerRecord]:
        reader, expected = self.reader, dict(self.reader.next_offsets)
        connected, existed, topic_id, count = (
            reader.connected,
            reader.exists,
            reader.topic_id,
            len(reader.partitions),
        )
        records = await reader.poll()
        if reader.connected != connected:
            self.report("the broker is back" if reader.connected else "lost the broker; still trying")
        if existed and not reader.exists:
            self.report(f"{MissingTopic(reader.topic)}; still trying")
        elif reader.topic_id != topic_id:
            self.report(f"{reader.topic} was deleted and created again; reading it from its start")
        elif len(reader.partitions) > count:
            self.report(
                f"{reader.topic} now has {len(reader.partitions)} partitions; reading the new ones too"
            )
        if reader.exists:
            for partition, first in {record.partition: record.offset for record in reversed(records)}.items():
                await self._report_gap(partition, expected.get(partition, 0), first)
        return records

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
