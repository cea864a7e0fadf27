"""The two guarantees. Under both, an offset is committed only when every result before it is safe."""

import asyncio
import logging
from collections import defaultdict
from typing import Protocol

from aiokafka import AIOKafkaConsumer, TopicPartition, errors

from stream_app.kafka.processing.input_buffer import Offsets
from stream_app.kafka.processing.ordered_producer import SEND_ERRORS, OrderedProducer
from stream_app.kafka.processing.output_records import OutputRecord
from stream_app.kafka.settings import WorkerSettings

log = logging.getLogger(__name__)


class Delivery(Protocol):
    async def deliver(self, results: list[OutputRecord], ends: Offsets) -> list[OutputRecord]:
        """Make the results safe, which cover the input up to `ends`. Returns them as they went out."""

    async def commit(self) -> None:
        """Commit all that was delivered."""

    async def release(self) -> None:
        """Forget the partitions, which now belong to whoever the group gives them to."""

    async def close(self) -> None: ...


class AtLeastOnce:
    def __init__(self, settings: WorkerSettings, consumer: AIOKafkaConsumer) -> None:
        self._consumer = consumer
        self._producer = OrderedProducer(settings.kafka)
        self._uncommitted: Offsets = {}

    async def deliver(self, results: list[OutputRecord], ends: Offsets) -> list[OutputRecord]:
        acknowledged: set[int] = set()
        while len(acknowledged) < len(results):
            try:
                await self._producer.send(results, acknowledged)
            except SEND_ERRORS as error:
                await self._producer.recover(error)
        self._producer.succeeded()
        self._uncommitted.update(ends)
        return results

    async def commit(self) -> None:
        if self._uncommitted:
            try:
                await self._consumer.commit(self._uncommitted)
            except errors.CommitFailedError:
                log.warning("the group moved on before a commit, so some documents may be summarized twice")
            else:
                self._uncommitted = {}

    async def release(self) -> None:
        self._uncommitted = {}

    async def close(self) -> None:
        await self._producer.close()


class ExactlyOnce:
    """One transactional id for each input partition, since aiokafka cannot fence by group generation.

    Opening an id aborts its open transaction and shuts out its last holder, even one that is only frozen.
    The committed offset that is read after that is therefore final, and results before it are dropped.
    """

    def __init__(self, settings: WorkerSettings, consumer: AIOKafkaConsumer) -> None:
        self._settings, self._consumer = settings, consumer
        self._producers: dict[TopicPartition, OrderedProducer] = {}
        self._found_committed: Offsets = {}

    async def deliver(self, results: list[OutputRecord], ends: Offsets) -> list[OutputRecord]:
        shares = defaultdict(list)
        for result in results:
            shares[result.source.topic, result.source.partition].append(result)
        transactions = (self._transact(partition, shares[partition], end) for partition, end in ends.items())
        return [result for share in await asyncio.gather(*transactions) for result in share]

    async def commit(self) -> None:
        """Each transaction has committed its own offset."""

    async def release(self) -> None:
        producers, self._producers = self._producers, {}
        await asyncio.gather(*(outbox.close() for outbox in producers.values()))

    close = release

    async def _transact(
        self, partition: TopicPartition, results: list[OutputRecord], end: int
    ) -> list[OutputRecord]:
        outbox = self._producer(partition)
        while True:
            try:
                if outbox.producer is None:
                    await outbox.open()
                    self._found_committed[partition] = await self._consumer.committed(partition) or 0
                committed = self._found_committed[partition]
                results = [result for result in results if result.source.offset >= committed]
                if end > committed:
                    await self._commit_together(outbox, results, {partition: end})
            except SEND_ERRORS as error:
                await outbox.recover(error)
            else:
                outbox.succeeded()
                return results

    async def _commit_together(
        self, outbox: OrderedProducer, results: list[OutputRecord], ends: Offsets
    ) -> None:
        producer = await outbox.open()
        await producer.begin_transaction()
        await outbox.send(results, set())
        await producer.send_offsets_to_transaction(ends, self._settings.group_id)
        await producer.commit_transaction()

    def _producer(self, partition: TopicPartition) -> OrderedProducer:
        if partition not in self._producers:
            name = f"{self._settings.group_id}.{partition.topic}.{partition.partition}"
            self._producers[partition] = OrderedProducer(self._settings.kafka, transactional_id=name)
        return self._producers[partition]
