"""The console's Kafka clients. When the broker stops answering they are all dropped, and made anew."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from aiokafka import AIOKafkaConsumer
from aiokafka.errors import ConsumerStoppedError

from stream_app.console.live.feed import PAGE, Feed
from stream_app.console.live.stream_stats import KEPT_DEAD_LETTERS, Reading, StreamStats, read_lag
from stream_app.console.live.tail import Tail
from stream_app.control.admin import ControlAdmin, open_control
from stream_app.errors import UserError
from stream_app.kafka.clients import BrokerUnreachable, explained, open_admin, open_reader
from stream_app.kafka.settings import KafkaSettings
from stream_app.kafka.topics import ensure_topics

ANSWER_SECONDS = 8
REQUEST_SECONDS = 40
RETRY_SECONDS = 1

log = logging.getLogger(__name__)


class Connection:
    def __init__(self, kafka: KafkaSettings, group: str) -> None:
        self.kafka, self.feed, self.vitals = kafka, Feed(), StreamStats()
        self.problem: str | None = None
        self._group = group or kafka.prefix
        self._summaries, self._dead_letters = Tail(PAGE), Tail(KEPT_DEAD_LETTERS)
        self._admin: ControlAdmin | None = None

    @property
    def is_up(self) -> bool:
        return self._admin is not None

    @asynccontextmanager
    async def control(self) -> AsyncIterator[ControlAdmin]:
        """For one request. Whatever the broker does, the block ends in time."""
        if self._admin is None:
            raise BrokerUnreachable(self.problem or "still connecting to the broker")
        try:
            async with asyncio.timeout(REQUEST_SECONDS):
                yield self._admin
        except (TimeoutError, ConsumerStoppedError):
            raise BrokerUnreachable(f"no answer from the broker at {self.kafka.broker}") from None

    async def run(self) -> None:
        """Until cancelled."""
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
        """Returns if a topic gains a partition, which only new readers will see."""
        kafka, enter = self.kafka, clients.enter_async_context
        await ensure_topics(kafka)
        async with asyncio.timeout(REQUEST_SECONDS):
            summaries = await enter(open_reader(kafka, kafka.summaries_topic, from_start=False))
            dead_letters = await enter(open_reader(kafka, kafka.dead_letters_topic, from_start=False))
            documents = await enter(open_reader(kafka, *kafka.documents_topics, from_start=False))
            documents.pause(*documents.assignment())
            await self._summaries.attach(summaries)
            await self._dead_letters.attach(dead_letters)
            lag = partial(read_lag, documents, await enter(open_admin(kafka)), self._group)
            self._admin = await enter(open_control(kafka))
        self._report(None)
        while not any(map(_has_grown, (summaries, dead_letters, documents))):
            async with asyncio.timeout(ANSWER_SECONDS):
                await self._measure(lag)
                await self._read_for(seconds=1)

    async def _measure(self, lag: Callable[[], Awaitable[int | None]]) -> None:
        await self._summaries.keep_up()
        self.vitals.readings.append(
            Reading(time.monotonic(), self._summaries.arrived, self._summaries.skipped)
        )
        await self._dead_letters.keep_up()
        self.vitals.lag = await lag()

    async def _read_for(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while time.monotonic() < until:
            self.feed.add(await self._summaries.read(wait_ms=100))
            self.vitals.add_dead_letters(await self._dead_letters.read(wait_ms=0))

    def _report(self, problem: str | None) -> None:
        if problem != self.problem:
            log.warning("%s", f"{problem}; still trying" if problem else "the broker is back")
        self.problem, self.vitals.lag = problem, None
        self.vitals.readings.clear()


def _has_grown(reader: AIOKafkaConsumer) -> bool:
    partitions = reader.assignment()
    topics = {partition.topic for partition in partitions}
    return sum(len(reader.partitions_for_topic(topic) or ()) for topic in topics) > len(partitions)
