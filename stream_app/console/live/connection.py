"""The console's Kafka clients. When the broker stops answering they are all closed and opened again."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from aiokafka import ConsumerRecord
from aiokafka.errors import ConsumerStoppedError

from stream_app.console.live.examples import fetch_example
from stream_app.console.live.feed import LOOK_BACK, Feed
from stream_app.console.live.originals import Original, fetch_original
from stream_app.console.live.stream_stats import KEPT_DEAD_LETTERS, RateSample, StreamStats, read_lag
from stream_app.console.live.tail import Tail
from stream_app.control.admin import ControlAdmin, open_control
from stream_app.errors import UserError
from stream_app.kafka.clients import BrokerUnreachable, explained, open_admin
from stream_app.kafka.reader import open_reader
from stream_app.kafka.registry.reading import all_as_json
from stream_app.kafka.settings import KafkaSettings
from stream_app.kafka.topics import ensure_topics

ANSWER_SECONDS = 8
REQUEST_SECONDS = 40
RETRY_SECONDS = 1

log = logging.getLogger(__name__)


class Connection:
    def __init__(self, kafka: KafkaSettings, group: str) -> None:
        self.kafka, self.feed, self.stats = kafka, Feed(), StreamStats()
        self.problem: str | None = None
        self._group = group or kafka.prefix
        self._summaries, self._dead_letters = Tail(LOOK_BACK), Tail(KEPT_DEAD_LETTERS)
        self._has_connected = False
        self._admin: ControlAdmin | None = None

    @property
    def is_up(self) -> bool:
        return self._admin is not None

    @asynccontextmanager
    async def control(self) -> AsyncIterator[ControlAdmin]:
        """The control client for one request. The block times out if the broker does not answer."""
        if self._admin is None:
            raise BrokerUnreachable(self.problem or "still connecting to the broker")
        try:
            async with asyncio.timeout(REQUEST_SECONDS):
                yield self._admin
        except (TimeoutError, ConsumerStoppedError):
            raise BrokerUnreachable(f"no answer from the broker at {self.kafka.broker}") from None

    async def original(self, item: str) -> Original:
        async with self.control():
            return await fetch_original(self.kafka, item)

    async def example(self, name: str) -> ConsumerRecord:
        async with self.control():
            return await fetch_example(self.kafka, name)

    async def run(self) -> None:
        """Stay connected until cancelled."""
        while True:
            async with AsyncExitStack() as clients:
                try:
                    with explained():
                        await self._follow(clients)
                except TimeoutError:
                    self._report(f"no answer from the broker at {self.kafka.broker}")
                except UserError as error:
                    self._report(str(error))
                except Exception as error:
                    log.exception("the console's connection failed")
                    self._report(f"the connection failed ({type(error).__name__})")
                finally:
                    self._admin = None
            await asyncio.sleep(RETRY_SECONDS)

    async def _follow(self, clients: AsyncExitStack) -> None:
        kafka, enter = self.kafka, clients.enter_async_context
        if not self._has_connected:
            # Later on, a missing topic was deleted by someone, and is reported instead.
            await ensure_topics(kafka)
            self._has_connected = True
        async with asyncio.timeout(REQUEST_SECONDS):
            summaries = await enter(open_reader(kafka, kafka.summaries_topic))
            dead_letters = await enter(open_reader(kafka, kafka.dead_letters_topic))
            documents = [await enter(open_reader(kafka, topic)) for topic in kafka.documents_topics]
            cluster = await enter(open_admin(kafka))
            self._admin = await enter(open_control(kafka))
            # These come last, because an item can be opened as soon as it is shown.
            self.feed.add(await all_as_json(self.kafka, await self._summaries.attach(summaries)))
            self.stats.add_dead_letters(
                await all_as_json(self.kafka, await self._dead_letters.attach(dead_letters))
            )
        self._report(None)
        while True:
            async with asyncio.timeout(ANSWER_SECONDS):
                await self._keep_up()
                self.stats.lag = await read_lag(documents, cluster, self._group)
                await self._read_for(seconds=1)

    async def _keep_up(self) -> None:
        await self._summaries.keep_up()
        sample = RateSample(time.monotonic(), self._summaries.arrived, self._summaries.skipped)
        self.stats.readings.append(sample)
        await self._dead_letters.keep_up()

    async def _read_for(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while time.monotonic() < until:
            self.feed.add(await all_as_json(self.kafka, await self._summaries.read(wait_ms=100)))
            self.stats.add_dead_letters(
                await all_as_json(self.kafka, await self._dead_letters.read(wait_ms=0))
            )

    def _report(self, problem: str | None) -> None:
        if problem != self.problem:
            log.warning("%s", f"{problem}; still trying" if problem else "the broker is back")
        self.problem, self.stats.lag = problem, None
        self.stats.readings.clear()
