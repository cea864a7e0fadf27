"""The data path: fetch a batch, summarize it off the event loop, deliver it, and only then commit.

Faust's agents acknowledge a message whose send failed, so this loop takes their place.
"""

import asyncio
import logging
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, ConsumerRecord, TopicPartition, errors

from stream_app.service.clients import close, start_consumer
from stream_app.service.delivery import AtLeastOnce, Delivery, ExactlyOnce, Offsets
from stream_app.service.metrics import Metrics
from stream_app.service.results import Result
from stream_app.service.settings import WorkerSettings
from stream_app.service.summarizing import Summarizer

BATCH_RECORDS = 500
CHECKPOINT_SECONDS = 1

log = logging.getLogger(__name__)


class Stream(ConsumerRebalanceListener):  # type: ignore[misc]
    _consumer: AIOKafkaConsumer
    _delivery: Delivery

    def __init__(
        self, settings: WorkerSettings, metrics: Metrics, summarizer: Callable[[], Summarizer]
    ) -> None:
        self._settings, self._metrics, self._summarizer = settings, metrics, summarizer
        self._thread = ThreadPoolExecutor(1, "stream")
        # Held from the moment records are fetched until they are delivered, and by whatever ends that.
        self._turn = asyncio.Lock()
        self._waiting: deque[ConsumerRecord] = deque()
        self._owned: set[TopicPartition] = set()
        self._delivered: Offsets = {}
        self._drained = False
        self.joined = False
        self.behind = False
        self.progress_at = time.monotonic()

    async def start(self) -> None:
        settings = self._settings
        self._consumer = await start_consumer(
            settings.kafka,
            group_id=settings.group_id,
            auto_offset_reset="none",  # See _fetch.
            session_timeout_ms=int(settings.session_timeout * 1000),
            heartbeat_interval_ms=500,
            rebalance_timeout_ms=30_000,
            fetch_max_wait_ms=10 if settings.embedded else 50,
            fetch_max_bytes=2**22,
            max_partition_fetch_bytes=2**19,
        )
        self._delivery = (ExactlyOnce if settings.exactly_once else AtLeastOnce)(settings, self._consumer)
        self._consumer.subscribe(settings.kafka.documents_topics, listener=self)
        self.progress_at = time.monotonic()

    async def run(self) -> None:
        checkpoint_at = 0.0
        while True:
            if not self._waiting:
                await self._fetch()
            async with self._turn:
                if self._waiting:
                    await self._process_batch()
                if time.monotonic() >= checkpoint_at:
                    await self._checkpoint()
                    checkpoint_at = time.monotonic() + CHECKPOINT_SECONDS

    async def drain(self) -> None:
        """Commit after the batch in hand. The turn is kept until `close`, so that no other begins."""
        self._drained = await self._turn.acquire()
        await self._delivery.commit()

    async def close(self) -> None:
        if self._drained:
            self._turn.release()  # A rebalance that waits for it would keep us from leaving the group.
        await asyncio.gather(self._delivery.close(), close(self._consumer))
        self._thread.shutdown(wait=False)

    async def on_partitions_revoked(self, revoked: Iterable[TopicPartition]) -> None:
        async with self._turn:
            self._waiting.clear()
            self._owned, self._delivered = set(), {}
            self._metrics.lag.clear()
            try:
                await self._delivery.commit()
            finally:
                await self._delivery.release()

    async def on_partitions_assigned(self, assigned: Iterable[TopicPartition]) -> None:
        self._owned, self.joined = set(assigned), True
        names = [f"{topic}:{number}" for topic, number in sorted(self._owned)]
        log.info("partitions assigned", extra={"partitions": names})

    async def _fetch(self) -> None:
        """Offsets are reset here, not by the client, so that records which expired unread are reported."""
        try:
            fetched = await self._consumer.getmany(timeout_ms=250, max_records=BATCH_RECORDS)
        except errors.NoOffsetForPartitionError as error:
            await self._restart(error.args[0])
        except errors.OffsetOutOfRangeError as error:
            for partition, offset in error.args[0].items():
                await self._restart(partition, offset)
        else:
            for records in fetched.values():
                self._waiting += records

    async def _restart(self, partition: TopicPartition, wanted: int | None = None) -> None:
        async with self._turn:
            if partition not in self._owned:
                return
            first = (await self._consumer.beginning_offsets([partition]))[partition]
            self._consumer.seek(partition, first)
        if wanted is not None:
            self._metrics.expired_records.inc(max(first - wanted, 0))
            where = {**partition._asdict(), "wanted": wanted, "first": first}
            log.error("the broker no longer has the next record; going on from its first", extra=where)

    async def _process_batch(self) -> None:
        summarizer = self._summarizer()
        loop = asyncio.get_running_loop()
        results = await loop.run_in_executor(self._thread, summarizer.take_batch, self._waiting)
        began = time.perf_counter()
        last = {(result.source.topic, result.source.partition): result.source.offset for result in results}
        results = await self._deliver(
            results, {TopicPartition(*at): offset + 1 for at, offset in last.items()}
        )
        summarizer.stage_seconds["deliver"] += time.perf_counter() - began
        self._metrics.record_batch(results, summarizer.stage_seconds)
        _log_dead_letters(results)
        self.progress_at = time.monotonic()

    async def _deliver(self, results: list[Result], ends: Offsets) -> list[Result]:
        """Returns the results that went out."""
        overtaken = await self._delivery.deliver(results, ends)
        self._delivered |= ends | overtaken
        if not overtaken:
            return results
        for partition, offset in overtaken.items():
            self._consumer.seek(partition, offset)
        self._waiting = deque(r for r in self._waiting if (r.topic, r.partition) not in overtaken)
        return [r for r in results if (r.source.topic, r.source.partition) not in overtaken]

    async def _checkpoint(self) -> None:
        """Commit, also where markers, aborted records or compaction moved a position and gave no record."""
        consumer, waiting = self._consumer, Counter((r.topic, r.partition) for r in self._waiting)
        answered = (partition for partition in self._owned if consumer.highwater(partition) is not None)
        positions = {partition: await consumer.position(partition) for partition in answered}
        self._note_lag({partition: at - waiting[partition] for partition, at in positions.items()})
        moved = {
            partition: at
            for partition, at in positions.items()
            if not waiting[partition] and at > self._delivered.get(partition, 0)
        }
        await self._deliver([], moved)
        await self._delivery.commit()

    def _note_lag(self, done: Offsets) -> None:
        lags = {partition: max(self._consumer.highwater(partition) - at, 0) for partition, at in done.items()}
        for partition, lag in lags.items():
            self._metrics.lag.labels(*partition).set(lag)
        self.behind = sum(lags.values()) > BATCH_RECORDS
        # An empty answer to a fetch is progress too: it tells an idle topic from a lost broker.
        ages = [time.time() - self._consumer.last_poll_timestamp(partition) / 1000 for partition in done]
        if ages or not self._owned:
            self.progress_at = max(self.progress_at, time.monotonic() - min(ages, default=0))


def _log_dead_letters(results: list[Result]) -> None:
    """The cause's text may quote the document, so only its code is logged."""
    if dead := [result for result in results if result.error_code]:
        first = dead[0].source
        where = f"{first.topic}:{first.partition}:{first.offset}"
        log.warning("dead letters", extra={"count": len(dead), "first": where, "code": dead[0].error_code})
