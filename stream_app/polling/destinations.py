"""Where documents go: the input topic, or standard output."""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Protocol

from aiokafka.errors import KafkaError

from stream_app.errors import UserError
from stream_app.kafka.sending import Sender, open_sender
from stream_app.kafka.settings import KafkaSettings
from stream_app.messages.reader import DocumentReader
from stream_app.sources.record import Record


class DeliveryError(Exception):
    """Documents may not have arrived, and another try may work."""


class Destination(Protocol):
    @property
    def name(self) -> str: ...

    async def deliver(self, records: list[Record]) -> list[Record]:
        """Returns those that have arrived. The others were refused for good, and that has been reported."""


@dataclass
class StandardOutput:
    name: str = "stdout"
    _lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def deliver(self, records: list[Record]) -> list[Record]:
        lines = b"".join(record.body + b"\n" for record in records if isinstance(record.body, bytes))
        # On a thread, so that a slow reader of the pipe does not make requests time out.
        async with self._lock:
            await asyncio.to_thread(_write, lines)
        return records


def _write(lines: bytes) -> None:
    sys.stdout.buffer.write(lines)
    sys.stdout.buffer.flush()


@dataclass
class InputTopic:
    sender: Sender

    @property
    def name(self) -> str:
        return self.sender.topic

    async def deliver(self, records: list[Record]) -> list[Record]:
        try:
            return await self.sender.send(records)
        except (UserError, KafkaError, OSError) as error:
            cause = str(error) if isinstance(error, UserError) else type(error).__name__
            raise DeliveryError(f"Kafka did not acknowledge the entries: {cause}") from None


@asynccontextmanager
async def open_destination(
    kafka: KafkaSettings | None, reader: DocumentReader, report: Callable[[str], None]
) -> AsyncIterator[Destination]:
    if kafka is None:
        yield StandardOutput()
        return
    async with open_sender(kafka, reader, report) as sender:
        yield InputTopic(sender)
