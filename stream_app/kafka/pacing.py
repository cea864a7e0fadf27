"""Limits a sender to a rate, and to the backlog that the embedded broker can hold."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from stream_app.kafka.clients import open_admin
from stream_app.kafka.reader import open_reader
from stream_app.kafka.settings import KafkaSettings

# This stays under the 5 MiB that an embedded partition keeps, even if every record has the same key.
SAFE_BACKLOG_BYTES = 4_000_000
PATIENCE_SECONDS = 30


class Pace:
    def __init__(self, rate: float | None) -> None:
        self._interval = 1 / rate if rate else 0
        self._due = time.monotonic()

    async def wait(self) -> None:
        if self._interval:
            now = time.monotonic()
            await asyncio.sleep(self._due - now)
            # Catch up after a late timer, but do not send a burst after a pause in the input.
            self._due = max(self._due, now - 0.05) + self._interval


@dataclass
class BacklogGuard:
    """The embedded broker drops its oldest records silently, so there a sender waits for the worker."""

    kafka: KafkaSettings
    topic: str
    report: Callable[[str], None]
    needed: bool
    backlog_bytes: int = 0

    @classmethod
    async def for_broker(cls, kafka: KafkaSettings, topic: str, report: Callable[[str], None]) -> Self:
        async with open_admin(kafka) as admin:
            cluster = (await admin.describe_cluster()).get("cluster_id") or ""
        return cls(kafka, topic, report, needed=cluster.startswith("mockCluster"))

    async def make_room(self, size: int) -> None:
        if self.needed and self.backlog_bytes + size > SAFE_BACKLOG_BYTES:
            self.backlog_bytes = 0
            if not await self._worker_catches_up():
                self.needed = False
                self.report(
                    "no worker is reading, and the embedded broker drops what passes 5 MiB a partition"
                )
        self.backlog_bytes += size

    async def _worker_catches_up(self) -> bool:
        async with open_reader(self.kafka, self.topic) as reader, open_admin(self.kafka) as admin:
            ends, least, deadline = await reader.ends(), float("inf"), 0.0
            while lag := await reader.lag(admin, self.kafka.prefix, ends):
                if lag < least:
                    least, deadline = lag, time.monotonic() + PATIENCE_SECONDS
                if time.monotonic() > deadline:
                    return False
                await asyncio.sleep(0.05)
        return True
