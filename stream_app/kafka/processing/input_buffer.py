"""The input partitions that the group has given this worker, and the progress in each."""

import logging
import time
from collections import Counter, deque

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition, errors

from stream_app.errors import UserError
from stream_app.kafka.processing.stage import ProcessorMetrics

Offsets = dict[TopicPartition, int]

BATCH_RECORDS = 500

log = logging.getLogger(__name__)


def offsets_after(records: list[ConsumerRecord]) -> Offsets:
    last = {(record.topic, record.partition): record.offset for record in records}
    return {TopicPartition(*partition): offset + 1 for partition, offset in last.items()}


class InputBuffer:
    """A record is unfinished from when it is fetched until its outputs are delivered."""

    def __init__(self, consumer: AIOKafkaConsumer, metrics: ProcessorMetrics, may_repeat: bool) -> None:
        self._consumer, self._metrics, self._may_repeat = consumer, metrics, may_repeat
        self.rebalances = 0
        self.partitions: set[TopicPartition] | None = None
        self.forget()

    def forget(self) -> None:
        """Drop what is unfinished. Whoever gets its partition will read it again."""
        self.rebalances += 1
        for partition in self.partitions or ():
            self._metrics.lag.remove(*partition)
        self.partitions = None
        self.waiting: deque[ConsumerRecord] = deque()
        self._unfinished: Counter[tuple[str, int]] = Counter()
        self._finished_to: Offsets = {}

    async def fetch(self) -> None:
        """Offsets are reset here, not by the client, so that records which expired unread are reported."""
        try:
            fetched = await self._consumer.getmany(timeout_ms=1000, max_records=BATCH_RECORDS)
        except errors.NoOffsetForPartitionError as error:
            await self._seek_to_start(error.args[0])
        except errors.OffsetOutOfRangeError as error:
            for partition, offset in error.args[0].items():
                await self._seek_to_start(partition, offset)
        else:
            for partition, records in fetched.items():
                self.waiting += records
                self._unfinished[partition] += len(records)

    def finish(self, records: list[ConsumerRecord]) -> None:
        self._unfinished.subtract(Counter((record.topic, record.partition) for record in records))
        self._finished_to |= offsets_after(records)

    async def skipped_offsets(self) -> Offsets:
        """The offsets to commit after transaction markers, aborted records or gaps left by compaction."""
        ends = {}
        for partition in self._fetched_partitions():
            position = await self._consumer.position(partition)
            if not self._unfinished[partition] and position > self._finished_to.get(partition, 0):
                ends[partition] = position
        self._finished_to |= ends
        return ends

    async def measure_lag(self) -> int:
        total = 0
        for partition in self._fetched_partitions():
            unread = self._consumer.highwater(partition) - await self._consumer.position(partition)
            total += (lag := max(unread, 0) + self._unfinished[partition])
            self._metrics.lag.labels(*partition).set(lag)
        return total

    def seconds_since_idle(self) -> float:
        """The time since the broker last reported no new records. It tells an idle topic from a stall."""
        if self.partitions is None or self._unfinished.total():
            return float("inf")
        ages = (
            time.time() - self._consumer.last_poll_timestamp(each) / 1000
            for each in self._fetched_partitions()
        )
        return min(ages, default=float("inf") if self.partitions else 0.0)

    def _fetched_partitions(self) -> list[TopicPartition]:
        return [each for each in self.partitions or () if self._consumer.highwater(each) is not None]

    async def _seek_to_start(self, partition: TopicPartition, wanted: int | None = None) -> None:
        rebalances = self.rebalances
        first = (await self._consumer.beginning_offsets([partition]))[partition]
        if rebalances != self.rebalances:
            return
        if wanted is not None:
            if wanted > first and not self._may_repeat:
                raise UserError(
                    f"{partition.topic}:{partition.partition} ends before offset {wanted}, so it has lost "
                    "records or was made anew; reset the group's offsets"
                )
            self._metrics.expired_records.inc(max(first - wanted, 0))
            where = {**partition._asdict(), "wanted": wanted, "first": first}
            log.error("the broker does not have the next record; going on from its first", extra=where)
        self._consumer.seek(partition, first)
