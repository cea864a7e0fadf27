"""Reads the dead letters, and remembers how far they have been replayed."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import parse_qsl, urlencode

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition

from stream_app.kafka.clients import CONNECT_SECONDS, BrokerUnreachable, open_admin, open_reader
from stream_app.kafka.processing.output_records import ERROR_CODE
from stream_app.kafka.settings import KafkaSettings


@dataclass(frozen=True)
class DeadLetter:
    """Any client can write to the topic, so a header may be missing or hold anything."""

    record: ConsumerRecord

    @cached_property
    def _headers(self) -> dict[str, bytes | None]:
        return dict(self.record.headers)

    def text(self, header: str) -> str:
        return (self._headers.get(header) or b"").decode(errors="replace")

    def number(self, header: str) -> int | None:
        digits = self._headers.get(header) or b""
        return int(digits) if digits.isdigit() and len(digits) < 19 else None

    @property
    def code(self) -> str:
        return self.text(ERROR_CODE)


class DeadLetters:
    """The topic up to where it ended when it was opened, so that new failures cannot keep a replay going.

    The group P.replay holds the marks: its offset for all codes, and in its metadata one for each code that
    was replayed alone.
    """

    def __init__(
        self,
        reader: AIOKafkaConsumer,
        marks: dict[TopicPartition, dict[str, int]],
        ends: dict[TopicPartition, int],
    ) -> None:
        self._reader, self._marks, self._ends = reader, marks, ends

    async def pages(self, code: str | None, replayed_too: bool) -> AsyncIterator[list[DeadLetter]]:
        for partition, end in sorted(self._ends.items()):
            if replayed_too:
                await self._reader.seek_to_beginning(partition)
            async for records in read_until(self._reader, partition, end):
                letters = [letter for letter in map(DeadLetter, records) if code in (None, letter.code)]
                if letters := [letter for letter in letters if replayed_too or not self.was_replayed(letter)]:
                    yield letters

    def was_replayed(self, letter: DeadLetter) -> bool:
        marks = self._marks[TopicPartition(letter.record.topic, letter.record.partition)]
        return bool(letter.record.offset < max(marks.get("", 0), marks.get(letter.code, 0)))

    async def mark_replayed(self, last: DeadLetter, code: str | None) -> None:
        partition = TopicPartition(last.record.topic, last.record.partition)
        marks = self._marks[partition]
        marks[code or ""] = max(marks.get(code or "", 0), last.record.offset + 1)
        ahead = {name: offset for name, offset in marks.items() if offset > marks[""]}
        await self._reader.commit({partition: (marks[""], urlencode(ahead))})


@asynccontextmanager
async def open_dead_letters(kafka: KafkaSettings) -> AsyncIterator[DeadLetters]:
    group = f"{kafka.prefix}.replay"
    async with open_reader(kafka, kafka.dead_letters_topic, group_id=group) as reader:
        partitions = list(reader.assignment())
        marks = {partition: {"": 0} for partition in partitions}
        async with open_admin(kafka) as admin:
            committed = await admin.list_consumer_group_offsets(group, partitions=partitions)
        for partition, (offset, metadata) in committed.items():
            with suppress(ValueError):
                marks[partition] = {code: int(mark) for code, mark in parse_qsl(metadata or "")}
            marks[partition][""] = max(offset, 0)
        yield DeadLetters(reader, marks, await reader.end_offsets(partitions))


async def read_until(
    reader: AIOKafkaConsumer, partition: TopicPartition, end: int
) -> AsyncIterator[list[ConsumerRecord]]:
    """The records of one partition, from the reader's position up to an offset."""
    reader.pause(*reader.assignment())
    reader.resume(partition)
    while (position := await reader.position(partition)) < end:
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                records = []
                while await reader.position(partition) == position:
                    records = (await reader.getmany(timeout_ms=100, max_records=500)).get(partition, [])
        except TimeoutError:
            raise BrokerUnreachable(f"no answer from the broker in {CONNECT_SECONDS} s") from None
        yield [record for record in records if record.offset < end]
