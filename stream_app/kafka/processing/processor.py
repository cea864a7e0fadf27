"""The Kafka loop: fetch a batch, run a stage on it, deliver the outputs, and only then commit.

Faust's agents acknowledge a message whose send failed, so these loops take their place. Under load, a
thread processes one batch while the one before it is being delivered.
"""

import asyncio
import logging
import time
from collections.abc import Coroutine, Iterable, Sequence
from dataclasses import dataclass, field

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, ConsumerRecord, TopicPartition

from stream_app.kafka.clients import PAGE_RECORDS, close, start_consumer
from stream_app.kafka.processing.attempts import MAX_ATTEMPTS, Attempts
from stream_app.kafka.processing.delivery import AtLeastOnce, ExactlyOnce
from stream_app.kafka.processing.input_buffer import InputBuffer, offsets_after
from stream_app.kafka.processing.output_records import OutputRecord, dead_letter
from stream_app.kafka.processing.stage import ProcessorMetrics, Stage
from stream_app.kafka.processing.stage_runner import StageRunner
from stream_app.kafka.processing.topic_watch import TopicWatch
from stream_app.kafka.protocol.batches import MAX_FETCH_BYTES, Unreadable
from stream_app.kafka.settings import GroupSettings

COMMIT_SECONDS = 1
# Small batches that follow each other within this time are delivered together, in one request.
PAUSE_AFTER_SECONDS = 0.005

log = logging.getLogger(__name__)


@dataclass
class _Pending:
    """The input records that the stage has taken, and their outputs. Both wait for delivery."""

    records: list[ConsumerRecord] = field(default_factory=list)
    outputs: list[OutputRecord] = field(default_factory=list)
    size: int = 0

    @property
    def is_full(self) -> bool:
        return len(self.records) >= PAGE_RECORDS or self.size >= MAX_FETCH_BYTES


class StreamProcessor(ConsumerRebalanceListener):  # type: ignore[misc]
    _consumer: AIOKafkaConsumer

    def __init__(
        self,
        settings: GroupSettings,
        topics: Sequence[str],
        stage: Stage,
        metrics: ProcessorMetrics,
        batch_lock: asyncio.Lock | None = None,
    ) -> None:
        """The processors of one process share `batch_lock`, so that only one stage runs at a time.

        Otherwise their threads would pass the GIL back and forth at every kernel, and a record in one stage
        could be blamed for a crash in the other.
        """
        self._batch_lock = batch_lock or asyncio.Lock()
        self._settings, self._topics, self._stage, self._metrics = settings, topics, stage, metrics
        self._runner = StageRunner(stage, settings.record_timeout)
        self._assigned: set[TopicPartition] | None = None
        self._pending = _Pending()
        self._delivery_due, self._pending_taken = asyncio.Event(), asyncio.Event()
        # Deliveries, rebalances and stopping never overlap.
        self._delivery_lock = asyncio.Lock()
        self._drained = self._has_taken_over = False
        self.behind = False
        self.progress_at = time.monotonic()

    @property
    def joined(self) -> bool:
        """Whether it has joined the group, and has all of its topics."""
        return self._has_taken_over and not self._watch.missing

    async def start(self) -> None:
        settings = self._settings
        self._consumer = consumer = await start_consumer(
            settings.kafka,
            group_id=settings.group_id,
            auto_offset_reset="none",
            session_timeout_ms=int(settings.session_timeout * 1000),
            heartbeat_interval_ms=500,
            rebalance_timeout_ms=30_000,
            fetch_max_wait_ms=10 if settings.embedded else 50,
            fetch_max_bytes=2**21,
            max_partition_fetch_bytes=2**19,
        )
        try:
            self._notes = await start_consumer(settings.kafka, group_id=f"{settings.group_id}.attempts")
        except BaseException:
            await close(consumer)
            raise
        self._attempts = Attempts(self._notes)
        self._watch = TopicWatch(consumer, self._topics, on_change=self._forget)
        self._input = InputBuffer(consumer, self._watch, self._metrics, may_repeat=not settings.exactly_once)
        self._delivery = (
            ExactlyOnce(settings, consumer) if settings.exactly_once else AtLeastOnce(settings, consumer)
        )
        consumer.subscribe(self._topics, listener=self)
        self.progress_at = time.monotonic()

    def loops(self) -> list[Coroutine[None, None, None]]:
        """Run these concurrently until they are cancelled, or one fails."""
        return [self._keep_processing(), self._keep_delivering(), self._keep_committing(), self._watch.run()]

    async def drain(self) -> None:
        """Commit after the current delivery. Hold the lock until `close`, so that no new batch is sent."""
        self._drained = await self._delivery_lock.acquire()
        await self._delivery.commit()

    async def close(self) -> None:
        if self._drained:
            # A rebalance that waits for the lock would keep us from leaving the group.
            self._delivery_lock.release()
            await self._attempts.stop()
        await asyncio.gather(self._delivery.close(), close(self._consumer), close(self._notes))
        self._runner.close()

    async def on_partitions_revoked(self, revoked: Iterable[TopicPartition]) -> None:
        async with self._delivery_lock:
            self._assigned = None
            self._forget()
            try:
                await self._delivery.commit()
            finally:
                await self._delivery.release()

    async def on_partitions_assigned(self, assigned: Iterable[TopicPartition]) -> None:
        """The client sends no heartbeat until this returns, so the work is left to `_take_over`."""
        self._assigned = set(assigned)

    def _forget(self) -> None:
        self._input.forget()
        self._take_pending()

    async def _take_over(self) -> None:
        await self._stage.revoke()
        while self._assigned is None:
            await (
                self._input.fetch()
            )  # The client reports its errors, and stays in the group, only when polled.
        await self._watch.check()
        async with self._delivery_lock:
            if self._assigned is None:
                return
            generation, ids = self._input.generation, self._watch.input_ids
            partitions = {partition for partition in self._assigned if partition.topic in ids}
            committed = await self._delivery.take_over(partitions, ids)
        await self._attempts.load(partitions)
        await self._stage.assign(partitions)
        if generation == self._input.generation:
            self._input.start(partitions, committed)
            self._has_taken_over = True
            names = [f"{topic}:{number}" for topic, number in sorted(partitions)]
            log.info("partitions assigned", extra={"partitions": names})

    async def _keep_processing(self) -> None:
        pause_at = 0.0
        while True:
            if self._input.partitions is None:
                await self._take_over()
            elif self._pending.is_full:
                self._pending_taken.clear()
                await self._pending_taken.wait()
            else:
                generation = self._input.generation
                if not self._input.waiting:
                    await self._input.fetch()
                async with self._batch_lock:
                    if self._input.waiting:
                        await self._process_batch()
                if generation == self._input.generation and self._input.partitions:
                    self._add_pending([], self._stage.tick())
                # A transaction costs the brokers the same for one record as for a page of them.
                if self._pending.is_full or not self._input.waiting:
                    self._ask_for_delivery()
                # Nothing above has to wait while records are buffered, so other tasks must be let in.
                if time.monotonic() > pause_at:
                    await asyncio.sleep(0)
                    pause_at = time.monotonic() + PAUSE_AFTER_SECONDS

    async def _process_batch(self) -> None:
        waiting, generation = self._input.waiting, self._input.generation
        partition = TopicPartition(waiting[0].topic, waiting[0].partition)
        ready = await self._stage.count_ready(waiting)
        if generation != self._input.generation:
            return
        if ready < len(waiting):
            self._input.postpone(keep=ready)
        elif isinstance(waiting[0].value, Unreadable):
            self._refuse(waiting.popleft(), Unreadable.code, Unreadable.cause)
        elif self._attempts.gives_up_on(waiting[0]):
            cause = f"the worker died or hung on this record {MAX_ATTEMPTS} times in a row"
            self._refuse(waiting.popleft(), "worker_crashed", cause)
            # The note must stay until the offset is committed, because the next record may be as bad.
            async with self._delivery_lock:
                await self._deliver()
                await self._delivery.commit()
            if generation == self._input.generation:
                await self._attempts.clear(partition)
        else:
            async with self._attempts.trying(waiting, self._consumer.highwater(partition) or 0) as last:
                records, outputs = await self._runner.process(waiting, last)
            if generation == self._input.generation:
                self._add_pending(records, outputs)

    def _refuse(self, record: ConsumerRecord, code: str, cause: str) -> None:
        self._add_pending(
            [record], [dead_letter(record, self._settings.kafka.dead_letters_topic, code, cause)]
        )

    def _add_pending(self, records: list[ConsumerRecord], outputs: list[OutputRecord]) -> None:
        if records or outputs:
            self._pending.records += records
            self._pending.outputs += outputs
            self._pending.size += sum(each.serialized_value_size for each in records)
            self._pending.size += sum(each.size for each in outputs)
            self._watch.outputs.update(each.topic for each in outputs)

    def _ask_for_delivery(self) -> None:
        if self._pending.records or self._pending.outputs:
            self._delivery_due.set()

    def _take_pending(self) -> _Pending:
        pending, self._pending = self._pending, _Pending()
        self._delivery_due.clear()
        self._pending_taken.set()
        return pending

    async def _keep_delivering(self) -> None:
        while True:
            await self._delivery_due.wait()
            async with self._delivery_lock:
                await self._deliver()

    async def _deliver(self) -> None:
        pending, generation, began = self._take_pending(), self._input.generation, time.monotonic()
        if self._settings.exactly_once:
            # Records from the middle of a recreated topic would be delivered again when it is read whole.
            await self._watch.check()
        if generation == self._input.generation:
            delivered = await self._delivery.deliver(pending.outputs, offsets_after(pending.records))
            self._input.finish(pending.records)
            self.progress_at = time.monotonic()
            self._metrics.count_steps({"deliver": self.progress_at - began})
            self._stage.delivered(delivered)
            _log_dead_letters(delivered)

    async def _keep_committing(self) -> None:
        while True:
            await asyncio.sleep(COMMIT_SECONDS)
            self._ask_for_delivery()
            async with self._delivery_lock:
                self.behind = await self._input.measure_lag() > 2 * PAGE_RECORDS
                await self._delivery.deliver([], await self._input.skipped_offsets())
            await self._delivery.commit()
            if not self._watch.missing:
                self.progress_at = max(self.progress_at, time.monotonic() - self._input.seconds_since_idle())


def _log_dead_letters(outputs: list[OutputRecord]) -> None:
    """An error's message may quote the document, so only its code is logged."""
    if dead := [output for output in outputs if output.error_code]:
        first = dead[0].source
        where = f"{first.topic}:{first.partition}:{first.offset}"
        log.warning("dead letters", extra={"count": len(dead), "first": where, "code": dead[0].error_code})
