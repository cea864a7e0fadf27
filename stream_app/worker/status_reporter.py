"""Writes a worker's status to the status topic."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaError

from stream_app.kafka.clients import close, start_producer
from stream_app.kafka.settings import KafkaSettings
from stream_app.messages.status import HEARTBEAT_SECONDS, WorkerStatus

SEND_SECONDS = 1.0

logger = logging.getLogger(__name__)


class StatusReporter:
    """A report that cannot be sent never stops the worker, because the next report replaces it."""

    def __init__(self, kafka: KafkaSettings, status: Callable[[], WorkerStatus]) -> None:
        self._kafka = kafka
        self._status = status
        self._producer: AIOKafkaProducer | None = None
        self._changed = asyncio.Event()
        self._failing = False

    async def start(self) -> None:
        """Reports at once, so that a worker that is ready is also known to be live."""
        # An idempotent producer would retry a stale report for ever, and fails for good after a denied write.
        self._producer = await start_producer(self._kafka, enable_idempotence=False, acks="all")
        self._changed.clear()
        await self._send_with_timeout(self._status())

    def report_now(self) -> None:
        self._changed.set()

    async def run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    await self._changed.wait()
            self._changed.clear()
            await self._send(self._status())

    async def stop(self) -> None:
        if self._producer is not None:
            await self._send_with_timeout(self._status().model_copy(update={"stopped": True}))
            producer, self._producer = self._producer, None
            await close(producer)

    async def _send_with_timeout(self, status: WorkerStatus) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(SEND_SECONDS):
                await self._send(status)

    async def _send(self, status: WorkerStatus) -> None:
        if self._producer is None:
            return
        topic, value = self._kafka.status_topic, status.model_dump_json().encode()
        try:
            await self._producer.send_and_wait(topic, value, key=status.worker.encode(), partition=0)
            self._failing = False
        except KafkaError as error:
            if not self._failing:
                logger.warning("Cannot report on %s, so `model status` misses this worker: %s", topic, error)
            self._failing = True
