"""The input partitions that the group has given this worker, and the progress in each."""

import asyncio
import logging
import time
from collections import Counter, deque

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition, errors

from stream_app.errors import UserError
from stream_app.kafka.clients import fetch_page
from stream_app.kafka.processing.stage import ProcessorMetrics
from stream_app.kafka.processing.topic_watch import TopicWatch

Offsets = dict[TopicPartition, int]
POSTPONE_SECONDS = 1

log = logging.getLogger(__name__)


def offsets_after(records: list[ConsumerRecord]) -> Offsets:
    last = {(record.topic, record.partition): record.offset for record in records}
    return {TopicPartition(*partition): offset + 1 for partition, offset in last.items()}


class InputBuffer:
    """A record is unfinished from when it is fetched until its outputs are delivered."""

    def __init__(
        self, consumer: AIOKafkaConsumer, topics: TopicWatch, metrics: ProcessorMetrics, may_repeat: bool
    ) -> None:
        self._consumer, self._topics, self._metrics, self._may_repeat = consumer, topics, metrics, may_repeat
        self.generation = 0  # It goes up whenever the unfinished records are dropped.
        self.partitions: set[TopicPartition] | None = None
        self.waiting: deque[ConsumerRecord] = deque()  # The records of one partition.
        self._unfinished: Counter[tuple[str, int]] = Counter()
        self._finished_to: Offsets = {}

    def start(self, partitions: set[TopicPartition], committed: Offsets) -> None:
        self.partitions, self._unfinished, self._finished_to = partitions, Counter(), dict(committed)
        for partition in partitions:
            self._consumer.seek(partition, committed.get(partition, 0))

    def forget(self) -> None:
        """Drop what is unfinished. Whoever gets its partition will read it again."""
        for partition in self.partitions or ():
            self._metrics.lag.remove(*partition)
        self.generation += 1
        self.partitions, self.waiting = None, deque()

    async def fetch(self) -> None:
        """Offsets are reset here, not by the client, so that records which expired unread are reported."""
        try:
            records = await fetch_page(self._consumer, 50 if self.partitions is None else 1000)
        except errors.NoOffsetForPartitionError:
            pass  # `start` is about to give the partition an offset.
        except errors.OffsetOutOfRangeError as error:
            for partition, offset in error.args[0].items():
                await self._seek_to_start(partition, offset)
        else:
            # Records that come before `start` may be from the wrong offset. They will be fetched again.
            if records and (partition := (records[0].topic, records[0].partition)) in (self.partitions or ()):
                self.waiting += records
                self._unfinished[partition] += len(records)

    def postpone(self, keep: int) -> None:
        """Put back all but the first `keep` waiting records, and read only other partitions for a while."""
        first = self.waiting[keep]
        partition = TopicPartition(first.topic, first.partition)
        if partition not in self._consumer.assignment():
            self.waiting.clear()  # A rebalance has begun, and is about to drop what is unfinished.
            return
        self._consumer.seek(partition, first.offset)
        self._consumer.pause(partition)
        while len(self.waiting) > keep:
            self.waiting.pop()
            self._unfinished[partition] -= 1
        asyncio.get_running_loop().call_later(POSTPONE_SECONDS, self._resume, partition)

    def _resume(self, partition: TopicPartition) -> None:
        if partition in self._consumer.assignment():
            self._consumer.resume(partition)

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

    async def _seek_to_start(self, partition: TopicPartition, wanted: int) -> None:
        generation = self.generation
        await self._topics.check()
        if partition not in (self.partitions or ()):
            return
        try:
            first = (await self._consumer.beginning_offsets([partition]))[partition]
        except errors.KafkaTimeoutError:
            return  # The next fetch finds the offset out of range again.
        if generation != self.generation:
            return
        if wanted > first and not self._may_repeat:
            raise UserError(
                f"{partition.topic}:{partition.partition} ends before offset {wanted}, so it has lost "
                "records; reset the group's offsets"
            )
        # A group that has never read the partition has missed nothing.
        if wanted or partition in self._finished_to:
            self._metrics.expired_records.inc(max(first - wanted, 0))
            where = {**partition._asdict(), "wanted": wanted, "first": first}
            log.error("the broker does not have the next record; going on from its first", extra=where)
        self._finished_to[partition] = min(first, wanted)
        self._consumer.seek(partition, first)
