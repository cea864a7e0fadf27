"""Puts dead letters back on the topics that they came from."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from aiokafka import AIOKafkaProducer, ConsumerRecord

from stream_app.errors import UserError
from stream_app.kafka import headers as names
from stream_app.kafka.clients import open_producer
from stream_app.kafka.dead_letters import open_dead_letters
from stream_app.kafka.headers import REPLAY_COUNT, header_number, header_text, without_own
from stream_app.kafka.reader import open_reader
from stream_app.kafka.settings import KafkaSettings


@dataclass
class Replay:
    kafka: KafkaSettings
    max_replays: int
    report: Callable[[str], None]
    sent: int = 0
    given_up: int = 0
    failed: int = 0

    async def run(self, code: str | None, replayed_too: bool) -> None:
        """A page is marked as replayed only once the broker has all of it."""
        async with open_dead_letters(self.kafka) as topic, open_producer(self.kafka) as producer:
            async for page in topic.pages(code, replayed_too):
                self._check_sources(page)
                deliveries = [await self._send(producer, letter) for letter in page]
                self.sent += len(await asyncio.gather(*filter(None, deliveries)))
                await topic.mark_replayed(page[-1], code)

    def _check_sources(self, page: list[ConsumerRecord]) -> None:
        """A header must not be able to send a record to just any topic, such as the control topic."""
        for letter in page:
            if (
                source := header_text(letter, names.SOURCE_TOPIC)
            ) and source not in self.kafka.documents_topics:
                raise UserError(
                    f"dead letter {letter.offset} came from {source[:249]!r}; "
                    "if that is an input topic, name it with --documents-topic"
                )

    async def _send(
        self, producer: AIOKafkaProducer, letter: ConsumerRecord
    ) -> asyncio.Future[object] | None:
        count = header_number(letter, REPLAY_COUNT) or 0
        if count >= self.max_replays:
            self.given_up += 1
            return None
        topic, partition = (
            header_text(letter, names.SOURCE_TOPIC),
            header_number(letter, names.SOURCE_PARTITION),
        )
        original = None
        if topic and partition is not None and partition in await producer.partitions_for(topic):
            original = await self._original(letter, topic, partition)
        if original is None:
            self.failed += 1
            self.report(f"dead letter {letter.offset}: cannot find the record or partition it came from")
            return None
        headers = [header for header in without_own(original.headers) if header[0] != REPLAY_COUNT]
        headers.append((REPLAY_COUNT, b"%d" % (count + 1)))
        # aiokafka will not send a record that has neither key nor value.
        value = b"" if original.key is None and original.value is None else original.value
        delivery: asyncio.Future[object] = await producer.send(
            topic, value, original.key, partition, headers=headers
        )
        return delivery

    async def _original(self, letter: ConsumerRecord, topic: str, partition: int) -> ConsumerRecord | None:
        """A dead letter is a copy of the original, unless it had to be cut to fit its topic."""
        if not header_text(letter, names.ERROR_TRUNCATED):
            return letter
        offset = header_number(letter, names.SOURCE_OFFSET)
        async with open_reader(self.kafka, topic) as reader:
            return None if offset is None else await reader.record_at(offset, partition)
