"""Reads the dead letters, and remembers how far they have been replayed."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

from aiokafka import ConsumerRecord

from stream_app.kafka.clients import open_admin
from stream_app.kafka.headers import ERROR_CODE, header_text
from stream_app.kafka.reader import TopicReader, open_reader
from stream_app.kafka.settings import KafkaSettings


@dataclass
class DeadLetters:
    """The topic up to where it ended when it was opened, so that new failures cannot keep a replay going.

    The consumer group P.replay stores the progress. Its committed offset says how far all error codes are
    replayed, and the commit's metadata holds an offset for each code that was replayed alone.
    """

    reader: TopicReader
    replayed_to: dict[int, dict[str, int]]  # By partition, then by error code. "" stands for all codes.
    ends: dict[int, int]

    async def pages(self, code: str | None, replayed_too: bool) -> AsyncIterator[list[ConsumerRecord]]:
        for partition, end in self.ends.items():
            start = 0 if replayed_too else self.replayed_to[partition][""]
            async for records in self.reader.between(start, end, partition):
                letters = [each for each in records if code in (None, header_text(each, ERROR_CODE))]
                if letters := [each for each in letters if replayed_too or not self.was_replayed(each)]:
                    yield letters

    def was_replayed(self, letter: ConsumerRecord) -> bool:
        offsets = self.replayed_to[letter.partition]
        return bool(letter.offset < max(offsets[""], offsets.get(header_text(letter, ERROR_CODE), 0)))

    async def mark_replayed(self, last: ConsumerRecord, code: str | None) -> None:
        offsets = self.replayed_to[last.partition]
        offsets[code or ""] = max(offsets.get(code or "", 0), last.offset + 1)
        ahead = urlencode({name: offset for name, offset in offsets.items() if offset > offsets[""]})
        await self.reader.consumer.commit({self.reader.partitions[last.partition]: (offsets[""], ahead)})


@asynccontextmanager
async def open_dead_letters(kafka: KafkaSettings) -> AsyncIterator[DeadLetters]:
    group = f"{kafka.prefix}.replay"
    async with open_reader(kafka, kafka.dead_letters_topic, group_id=group) as reader:
        partitions = list(reader.partitions.values())
        replayed_to = {number: {"": 0} for number in reader.partitions}
        async with open_admin(kafka) as admin:
            committed = await admin.list_consumer_group_offsets(group, partitions=partitions)
        for (_, number), (offset, metadata) in committed.items():
            with suppress(ValueError):
                replayed_to[number] = {code: int(end) for code, end in parse_qsl(metadata or "")}
            replayed_to[number][""] = max(offset, 0)
        yield DeadLetters(reader, replayed_to, await reader.ends())
