"""The data path: fetch a batch, summarize it, deliver it, and only then commit.

Faust's agents acknowledge a message whose send failed, so these loops take their place. Under load, a
thread summarizes one batch while the one before it is being delivered.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, ConsumerRecord, TopicPartition

from stream_app.kafka.clients import close, start_consumer
from stream_app.kafka.processing.delivery import AtLeastOnce, Delivery, ExactlyOnce
from stream_app.kafka.processing.input_buffer import BATCH_RECORDS, InputBuffer, offsets_after
from stream_app.kafka.processing.output_records import OutputRecord
from stream_app.kafka.settings import WorkerSettings
from stream_app.worker.summarizing import Summarizer
from stream_app.worker.telemetry.metrics import Metrics

COMMIT_SECONDS = 1
FEW_RECORDS, FEW_BYTES = 16, 2**16

log = logging.getLogger(__name__)


class StreamProcessor(ConsumerRebalanceListener):  # type: ignore[misc]
    _consumer: AIOKafkaConsumer
    _input: InputBuffer
    _delivery: Delivery

    def __init__(
        self, settings: WorkerSettings, metrics: Metrics, summarizer: Callable[[], Summarizer]
    ) -> None:
        self._settings, self._metrics, self._summarizer = settings, metrics, summarizer
        self._thread = ThreadPoolExecutor(1, "stream")
        self._results: list[OutputRecord] = []
        self._results_added, self._results_taken = asyncio.Event(), asyncio.Event()
        # A delivery, a commit, a rebalance and a stop each wait for the one in hand.
        self._delivery_lock = asyncio.Lock()
        self._drained = False
        self.joined = False
        self.behind = False
        self.progress_at = time.monotonic()

    async def start(self) -> None:
        settings = self._settings
        self._consumer = await start_consumer(
            settings.kafka,
            group_id=settings.group_id,
            auto_offset_reset="none",
            session_timeout_ms=int(settings.session_timeout * 1000),
            heartbeat_interval_ms=500,
            rebalance_timeout_ms=30_000,
            fetch_max_wait_ms=10 if settings.embedded else 50,
            fetch_max_bytes=2**22,
            max_partition_fetch_bytes=2**19,
        )
        self._input = InputBuffer(self._consumer, self._metrics, may_repeat=not settings.exactly_once)
        self._delivery = (ExactlyOnce if settings.exactly_once else AtLeastOnce)(settings, self._consumer)
        self._consumer.subscribe(settings.kafka.documents_topics, listener=self)
        self.progress_at = time.monotonic()

    def loops(self) -> list[Coroutine[None, None, None]]:
        """To be run side by side until they are cancelled, or one fails."""
        return [self._keep_summarizing(), self._keep_delivering(), self._keep_committing()]

    async def drain(self) -> None:
        """Commit after the delivery in hand. The turn is kept until `close`, so that no other begins."""
        self._drained = await self._delivery_lock.acquire()
        await self._delivery.commit()

    async def close(self) -> None:
        if self._drained:
            # A rebalance that waits for the lock would keep us from leaving the group.
            self._delivery_lock.release()
        await asyncio.gather(self._delivery.close(), close(self._consumer))
        self._thread.shutdown(wait=False)

    async def on_partitions_revoked(self, revoked: Iterable[TopicPartition]) -> None:
        async with self._delivery_lock:
            self._input.forget()
            self._take_results()
            try:
                await self._delivery.commit()
            finally:
                await self._delivery.release()

    async def on_partitions_assigned(self, assigned: Iterable[TopicPartition]) -> None:
        self._input.partitions, self.joined = set(assigned), True
        names = [f"{topic}:{number}" for topic, number in sorted(assigned)]
        log.info("partitions assigned", extra={"partitions": names})

    async def _keep_summarizing(self) -> None:
        input_buffer = self._input
        while True:
            if len(self._results) >= BATCH_RECORDS:
                self._results_taken.clear()
                await self._results_taken.wait()
            while not input_buffer.waiting:
                await input_buffer.fetch()
            summarizer, rebalances = self._summarizer(), input_buffer.rebalances
            results = await self._take_batch(summarizer, input_buffer.waiting)
            self._metrics.count_stages(summarizer.stage_seconds)
            if rebalances == input_buffer.rebalances:
                self._results += results
                self._results_added.set()

    async def _take_batch(self, summarizer: Summarizer, waiting: deque[ConsumerRecord]) -> list[OutputRecord]:
        """A few short documents are done on the spot: passing the GIL to and fro would only delay them."""
        if (
            len(waiting) <= FEW_RECORDS
            and sum(record.serialized_value_size for record in waiting) <= FEW_BYTES
        ):
            return summarizer.take_batch(waiting)
        return await asyncio.get_running_loop().run_in_executor(self._thread, summarizer.take_batch, waiting)

    async def _keep_delivering(self) -> None:
        while True:
            await self._results_added.wait()
            async with self._delivery_lock:
                results, began = self._take_results(), time.monotonic()
                records = [result.source for result in results]
                delivered = await self._delivery.deliver(results, offsets_after(records))
                self._input.finish(records)
            self.progress_at = time.monotonic()
            self._metrics.count_stages({"deliver": self.progress_at - began})
            self._metrics.count_delivered(delivered)
            _log_dead_letters(delivered)

    async def _keep_committing(self) -> None:
        while True:
            await asyncio.sleep(COMMIT_SECONDS)
            async with self._delivery_lock:
                self.behind = await self._input.measure_lag() > 2 * BATCH_RECORDS
                await self._delivery.deliver([], await self._input.skipped_offsets())
                await self._delivery.commit()
                self.progress_at = max(self.progress_at, time.monotonic() - self._input.seconds_since_idle())

    def _take_results(self) -> list[OutputRecord]:
        results, self._results = self._results, []
        self._results_added.clear()
        self._results_taken.set()
        return results


def _log_dead_letters(results: list[OutputRecord]) -> None:
    """The cause's text may quote the document, so only its code is logged."""
    if dead := [result for result in results if result.error_code]:
        first = dead[0].source
        where = f"{first.topic}:{first.partition}:{first.offset}"
        log.warning("dead letters", extra={"count": len(dead), "first": where, "code": dead[0].error_code})
