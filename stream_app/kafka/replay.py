"""Puts dead letters back on the topics that they came from."""

from collections.abc import Callable
from dataclasses import dataclass

from aiokafka import AIOKafkaProducer, ConsumerRecord

from stream_app.errors import UserError
from stream_app.kafka import headers as names
from stream_app.kafka.clients import REFUSED_RECORD, open_producer
from stream_app.kafka.dead_letters import open_dead_letters
from stream_app.kafka.headers import REPLAY_COUNT, header_number, header_text, without_own
from stream_app.kafka.protocol.batches import Unreadable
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
        """A page is marked as replayed only once the broker has taken or refused each of its letters."""
        # An idempotent producer would fail every later record once the broker has refused one.
        options = {"enable_idempotence": False, "acks": "all"}
        async with (
            open_dead_letters(self.kafka) as topic,
            open_producer(self.kafka, **options) as plain,
            open_producer(self.kafka, compression_type="zstd", **options) as compressing,
        ):
            async for page in topic.pages(code, replayed_too):
                self._check_sources(page)
                for letter in page:
                    if (header_number(letter, REPLAY_COUNT) or 0) >= self.max_replays:
                        self.given_up += 1
                    elif problem := await self._send(letter, plain, compressing):
                        self.failed += 1
                        self.report(f"dead letter {letter.offset}: {problem}")
                    else:
                        self.sent += 1
                await topic.mark_replayed(page[-1], code)

    def _check_sources(self, page: list[ConsumerRecord]) -> None:
        """Stop before a letter from an input topic that was not named, so that the next run can send it."""
        for letter in page:
            source = header_text(letter, names.SOURCE_TOPIC)
            if source and source not in self.kafka.topics and not source.startswith(f"{self.kafka.prefix}."):
                raise UserError(f"dead letter {letter.offset}: {_not_an_input(source)}")

    async def _send(
        self, letter: ConsumerRecord, plain: AIOKafkaProducer, compressing: AIOKafkaProducer
    ) -> str | None:
        """Return why the letter cannot be sent, if it cannot."""
        topic, partition = (
            header_text(letter, names.SOURCE_TOPIC),
            header_number(letter, names.SOURCE_PARTITION),
        )
        if topic and topic not in self.kafka.documents_topics:
            # A header must not be able to send a record to just any topic, such as the control topic.
            return _not_an_input(topic)
        original = None
        if topic and partition is not None and partition in await plain.partitions_for(topic):
            original = await self._original(letter, topic, partition)
        if original is None:
            return "cannot find the record or partition it came from"
        if isinstance(original.value, Unreadable):
            return f"{Unreadable.cause}; have the feed send it again in a smaller batch"
        headers = [header for header in without_own(original.headers) if header[0] != REPLAY_COUNT]
        headers.append((REPLAY_COUNT, b"%d" % ((header_number(letter, REPLAY_COUNT) or 0) + 1)))
        # aiokafka will not send a record that has neither key nor value.
        value = b"" if original.key is None and original.value is None else original.value
        # The topic's size limit counts compressed bytes, and the record may have arrived compressed.
        for producer in (plain, compressing):
            try:
                await producer.send_and_wait(topic, value, original.key, partition, headers=headers)
                return None
            except REFUSED_RECORD as error:
                problem = f"{topic} refused it ({type(error).__name__})"
        return problem

    async def _original(self, letter: ConsumerRecord, topic: str, partition: int) -> ConsumerRecord | None:
        """A dead letter is a copy of the original, unless it had to be cut to fit its topic."""
        if not header_text(letter, names.ERROR_TRUNCATED):
            return letter
        offset = header_number(letter, names.SOURCE_OFFSET)
        async with open_reader(self.kafka, topic) as reader:
            return None if offset is None else await reader.record_at(offset, partition)


def _not_an_input(topic: str) -> str:
    return f"it came from {topic[:249]!r}; if that is an input topic, name it with --documents-topic"
