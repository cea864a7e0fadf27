"""The Kafka loop: fetch a batch, run a stage on it, deliver the outputs, and only then commit.

Faust's agents acknowledge a message whose send failed, so these loops take their place. Under load, a
thread processes one batch while the one before it is being delivered.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Coroutine, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, ConsumerRecord, TopicPartition

from stream_app.kafka.clients import close, start_consumer
from stream_app.kafka.processing.delivery import AtLeastOnce, ExactlyOnce
from stream_app.kafka.processing.input_buffer import BATCH_RECORDS, InputBuffer, offsets_after
from stream_app.kafka.processing.output_records import OutputRecord
from stream_app.kafka.processing.stage import ProcessorMetrics, Stage
from stream_app.kafka.settings import GroupSettings

COMMIT_SECONDS = 1
# However slow its records are, a batch ends in time for its outputs to be delivered soon.
BATCH_SECONDS = 0.2
FEW_RECORDS, FEW_BYTES = 16, 2**16

log = logging.getLogger(__name__)


class StreamProcessor(ConsumerRebalanceListener):  # type: ignore[misc]
    _consumer: AIOKafkaConsumer
    _input: InputBuffer
    _delivery: AtLeastOnce | ExactlyOnce

    def __init__(
        self, settings: GroupSettings, topics: Sequence[str], stage: Stage, metrics: ProcessorMetrics
    ) -> None:
        self._settings, self._topics, self._stage, self._metrics = settings, topics, stage, metrics
        self._thread = ThreadPoolExecutor(1, "stream")
        # The input records that the stage has taken, and their outputs. Both wait for delivery.
        self._processed: list[ConsumerRecord] = []
        self._outputs: list[OutputRecord] = []
        self._outputs_added, self._outputs_taken = asyncio.Event(), asyncio.Event()
        # Deliveries, commits, rebalances and stopping never overlap. Neither do the calls of the stage.
        self._delivery_lock, self._stage_lock = asyncio.Lock(), asyncio.Lock()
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
        self._consumer.subscribe(self._topics, listener=self)
        self.progress_at = time.monotonic()

    def loops(self) -> list[Coroutine[None, None, None]]:
        """Run these concurrently until they are cancelled, or one fails."""
        return [self._keep_processing(), self._keep_delivering(), self._keep_committing()]

    async def drain(self) -> None:
        """Commit after the current delivery. Hold the lock until `close`, so that no new batch is sent."""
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
            self._take_outputs()
            try:
                await self._delivery.commit()
            finally:
                await self._delivery.release()
        async with self._stage_lock:
            await self._stage.revoke()

    async def on_partitions_assigned(self, assigned: Iterable[TopicPartition]) -> None:
        async with self._stage_lock:
            await self._stage.assign(set(assigned))
        self._input.partitions, self.joined = set(assigned), True
        names = [f"{topic}:{number}" for topic, number in sorted(assigned)]
        log.info("partitions assigned", extra={"partitions": names})

    async def _keep_processing(self) -> None:
        while True:
            if len(self._processed) >= BATCH_RECORDS:
                self._outputs_taken.clear()
                await self._outputs_taken.wait()
            if not self._input.waiting:
                await self._input.fetch()
            async with self._stage_lock:
                rebalances = self._input.rebalances
                records, outputs = await self._process(self._input.waiting)
                if rebalances == self._input.rebalances and self._input.partitions:
                    outputs += self._stage.tick()
            if rebalances == self._input.rebalances and (records or outputs):
                self._processed += records
                self._outputs += outputs
                self._outputs_added.set()

    async def _process(
        self, waiting: deque[ConsumerRecord]
    ) -> tuple[list[ConsumerRecord], list[OutputRecord]]:
        """Run the stage on the first waiting records. Return the records that it took, and its outputs."""
        taken: list[ConsumerRecord] = []
        deadline = time.monotonic() + BATCH_SECONDS

        def batch() -> Iterator[ConsumerRecord]:
            while waiting and not (taken and time.monotonic() > deadline):
                taken.append(waiting.popleft())
                yield taken[-1]

        # A few short records are processed here, because handing the GIL to a thread would delay them.
        if len(waiting) <= FEW_RECORDS and sum(each.serialized_value_size for each in waiting) <= FEW_BYTES:
            return taken, self._stage.process(batch()) if waiting else []
        return taken, await asyncio.get_running_loop().run_in_executor(
            self._thread, self._stage.process, batch()
        )

    async def _keep_delivering(self) -> None:
        while True:
            await self._outputs_added.wait()
            async with self._delivery_lock:
                (records, outputs), began = self._take_outputs(), time.monotonic()
                delivered = await self._delivery.deliver(outputs, offsets_after(records))
                self._input.finish(records)
            self.progress_at = time.monotonic()
            self._metrics.count_steps({"deliver": self.progress_at - began})
            self._stage.delivered(delivered)
            _log_dead_letters(delivered)

    async def _keep_committing(self) -> None:
        while True:
            await asyncio.sleep(COMMIT_SECONDS)
            async with self._delivery_lock:
                self.behind = await self._input.measure_lag() > 2 * BATCH_RECORDS
                await self._delivery.deliver([], await self._input.skipped_offsets())
                await self._delivery.commit()
                self.progress_at = max(self.progress_at, time.monotonic() - self._input.seconds_since_idle())

    def _take_outputs(self) -> tuple[list[ConsumerRecord], list[OutputRecord]]:
        pending, self._processed, self._outputs = (self._processed, self._outputs), [], []
        self._outputs_added.clear()
        self._outputs_taken.set()
        return pending


def _log_dead_letters(outputs: list[OutputRecord]) -> None:
    """An error's message may quote the document, so only its code is logged."""
    if dead := [output for output in outputs if output.error_code]:
        first = dead[0].source
        where = f"{first.topic}:{first.partition}:{first.offset}"
        log.warning("dead letters", extra={"count": len(dead), "first": where, "code": dead[0].error_code})
