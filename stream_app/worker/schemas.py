"""A worker's use of the Schema Registry. Only a partition whose next record needs a new schema waits."""

import asyncio
import json
import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from aiokafka import ConsumerRecord

from stream_app.kafka.registry.errors import RegistryUnavailable
from stream_app.messages.codecs import framing
from stream_app.messages.summary import SummaryMessage
from stream_app.messages.summary_avro import avro_schema, to_avro

if TYPE_CHECKING:
    from stream_app.kafka.registry.client import SchemaRegistry

# The other partitions wait this long at most for one partition's schemas.
PATIENCE_SECONDS = 0.25
RETRY_SECONDS = 1

log = logging.getLogger(__name__)


class Schemas:
    def __init__(self, registry: "SchemaRegistry") -> None:
        self._registry = registry
        self._threads = ThreadPoolExecutor(4, "registry")
        self._loading: dict[int, asyncio.Task[None]] = {}
        self._waiting_since: dict[tuple[str, int], float] = {}
        self._problem: str | None = None

    @property
    def problem(self) -> str | None:
        """Why records are waiting, if the registry has failed."""
        return self._problem if self._waiting_since else None

    @property
    def seconds_waiting(self) -> float:
        now = time.monotonic()
        return now - min(self._waiting_since.values(), default=now)

    async def count_ready(self, records: Sequence[ConsumerRecord]) -> int:
        """How many of one partition's records, from the first, can be decoded now."""
        partition, now = (records[0].topic, records[0].partition), time.monotonic()
        deadline = now if self.problem and partition in self._waiting_since else now + PATIENCE_SECONDS
        ready = len(records)
        for position, record in enumerate(records):
            if (schema_id := self._registry.missing_schema(record.value)) is None:
                continue
            if schema_id not in self._loading:
                self._loading[schema_id] = asyncio.create_task(self._load(schema_id))
            await asyncio.wait([self._loading[schema_id]], timeout=max(0, deadline - time.monotonic()))
            if self._registry.missing_schema(record.value) is not None:
                ready = position
                break
        if not ready:
            self._waiting_since.setdefault(partition, now)
        elif self._waiting_since.pop(partition, None) and self._problem and not self._waiting_since:
            log.info("the schema registry is back")
            self._problem = None
        return ready

    def forget_partitions(self) -> None:
        self._waiting_since.clear()
        self._problem = None

    async def summary_encoder(self, topic: str) -> Callable[[SummaryMessage], bytes]:
        """Registers the summary's schema, waiting for as long as the registry is down."""
        from stream_app.kafka.registry import avro

        schema = avro_schema()
        while True:
            try:
                schema_id = await asyncio.to_thread(
                    self._registry.register, f"{topic}-value", json.dumps(schema)
                )
                break
            except RegistryUnavailable as error:
                self._waiting_since.setdefault((topic, 0), time.monotonic())
                self._report(error)
                await asyncio.sleep(RETRY_SECONDS)
        self.forget_partitions()
        header, encode = framing.header(schema_id), avro.encoder(schema)
        return lambda message: header + encode(to_avro(message))

    async def _load(self, schema_id: int) -> None:
        try:
            await asyncio.get_running_loop().run_in_executor(self._threads, self._registry.load, schema_id)
        except RegistryUnavailable as error:
            self._report(error)
        finally:
            del self._loading[schema_id]

    def _report(self, error: RegistryUnavailable) -> None:
        log.warning("%s; still trying", error)
        self._problem = str(error)
