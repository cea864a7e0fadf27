"""Puts documents on the input topic, and waits until the broker has each of them."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiokafka import AIOKafkaProducer, errors

from stream_app.errors import DocumentError, UserError
from stream_app.kafka.clients import REFUSED_RECORD, open_producer
from stream_app.kafka.pacing import BacklogGuard, Pace
from stream_app.kafka.settings import KafkaSettings
from stream_app.kafka.topics import ensure_topics
from stream_app.messages.html_document import as_plain_text, is_web_page
from stream_app.messages.reader import DocumentReader
from stream_app.sources.opening import STDIN_NAME
from stream_app.sources.read_ahead import ReadAhead
from stream_app.sources.record import Record

DELIVERY_SECONDS = 30


def key_and_value(record: Record, reader: DocumentReader) -> tuple[bytes | None, bytes]:
    """A valid document, keyed by its id. JSON that needs no mapping is sent byte for byte."""
    document = record.document(reader)
    # Line numbers of standard input repeat from run to run, so let the worker choose the id.
    nameless = record.file == STDIN_NAME and document.id == record.fallback_id(name_file=True)
    key = None if nameless else str(document.id).encode()
    if isinstance(record.body, bytes) and not reader.changes_fields and record.size <= reader.max_bytes:
        return key, record.body
    # A page from a file goes as its story, with the title that it has in its head.
    if is_page := isinstance(record.body, dict) and is_web_page(document):
        document = as_plain_text(document)
    if nameless:
        document = document.model_copy(update={"id": None})
    return key, reader.encode(document, state_format=is_page or record.size > reader.max_bytes)


@dataclass
class Sender:
    producer: AIOKafkaProducer
    topic: str
    reader: DocumentReader
    pace: Pace
    guard: BacklogGuard
    report: Callable[[str], None]
    sent: int = 0
    refused: int = 0

    async def send_all(self, records: Iterable[Record]) -> None:
        source = ReadAhead(records)
        # The time-out keeps Ctrl-C from having to wait for the next line of input.
        while (batch := await asyncio.to_thread(source.take, 0.1)) is not None:
            await self.send(batch)

    async def send(self, records: list[Record]) -> list[Record]:
        """Returns the records that the broker has acknowledged."""
        await self.guard.make_room(sum(record.size for record in records))
        try:
            deliveries = [(record, await self._start(record)) for record in records]
            return [
                record for record, delivery in deliveries if delivery and await self._finish(record, delivery)
            ]
        except (TimeoutError, errors.KafkaTimeoutError):
            raise UserError(f"the broker stopped answering after {self.sent} documents") from None

    async def _start(self, record: Record) -> asyncio.Future[object] | None:
        try:
            key, value = key_and_value(record, self.reader)
            await self.pace.wait()
            delivery: asyncio.Future[object] = await self.producer.send(self.topic, value, key)
        except (DocumentError, errors.MessageSizeTooLargeError) as error:
            self._refuse(record, str(error))
            return None
        # The first failure ends the command, so keep asyncio from logging the others.
        delivery.add_done_callback(lambda done: done.cancelled() or done.exception())
        return delivery

    async def _finish(self, record: Record, delivery: asyncio.Future[object]) -> bool:
        try:
            async with asyncio.timeout(DELIVERY_SECONDS):
                await delivery
        except REFUSED_RECORD as error:
            self._refuse(record, f"the broker refused it ({type(error).__name__})")
            return False
        self.sent += 1
        return True

    def _refuse(self, record: Record, cause: str) -> None:
        self.refused += 1
        self.report(f"{record.place}: {cause}")


@asynccontextmanager
async def open_sender(
    kafka: KafkaSettings, reader: DocumentReader, report: Callable[[str], None], rate: float | None = None
) -> AsyncIterator[Sender]:
    """A sender to the first input topic. `report` is told of each record that is not sent."""
    topic = kafka.documents_topics[0]
    await ensure_topics(kafka, topic)
    guard = await BacklogGuard.for_broker(kafka, topic, report)
    # An idempotent producer would fail every later record once the broker has refused one.
    async with open_producer(kafka, enable_idempotence=False, acks="all", max_batch_size=2**16) as producer:
        yield Sender(producer, topic, reader, Pace(rate), guard, report)
