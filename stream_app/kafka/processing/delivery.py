"""The two delivery guarantees. Both commit an offset only after its outputs are acknowledged.

Each commit carries the id of its topic, so that an offset is never applied to a topic that was recreated.
"""

import asyncio
import logging
from collections.abc import Iterable

from aiokafka import AIOKafkaConsumer, TopicPartition, errors

from stream_app.kafka.processing.input_buffer import Offsets
from stream_app.kafka.processing.ordered_producer import SEND_ERRORS, OrderedProducer
from stream_app.kafka.processing.output_records import OutputRecord
from stream_app.kafka.settings import GroupSettings

TopicIds = dict[str, str]

COMMIT_TIMEOUT_SECONDS = 10
_TOPIC_ID = "topic-id="

log = logging.getLogger(__name__)


async def _committed(
    consumer: AIOKafkaConsumer, partitions: Iterable[TopicPartition], ids: TopicIds
) -> Offsets:
    """The group's offsets, without those that were committed for an earlier topic of the same name."""
    found = await consumer._coordinator.fetch_committed_offsets(list(partitions))
    return {
        partition: offset
        for partition, (offset, note) in found.items()
        if not (note or "").startswith(_TOPIC_ID) or note == _note(partition, ids)
    }


def _note(partition: TopicPartition, ids: TopicIds) -> str:
    return f"{_TOPIC_ID}{ids[partition.topic]}" if ids.get(partition.topic) else ""


class AtLeastOnce:
    def __init__(self, settings: GroupSettings, consumer: AIOKafkaConsumer) -> None:
        self._consumer = consumer
        self._producer = OrderedProducer(settings.kafka)
        self._uncommitted: Offsets = {}
        self._commit_lock = asyncio.Lock()
        self._ids: TopicIds = {}

    async def take_over(self, partitions: set[TopicPartition], ids: TopicIds) -> Offsets:
        """Begin to deliver for these partitions, and return the offsets that are committed for them."""
        self._uncommitted, self._ids = {}, ids
        return await _committed(self._consumer, partitions, ids)

    async def deliver(self, outputs: list[OutputRecord], ends: Offsets) -> list[OutputRecord]:
        """Send the outputs, and return those acknowledged. `ends` holds each partition's next offset."""
        acknowledged: set[int] = set()
        while len(acknowledged) < len(outputs):
            try:
                await self._producer.send(outputs, acknowledged)
            except SEND_ERRORS as error:
                await self._producer.recover(error)
        self._producer.succeeded()
        self._uncommitted.update(ends)
        return outputs

    async def commit(self) -> None:
        """Commit what has been acknowledged so far. Deliveries may go on meanwhile."""
        async with self._commit_lock:
            uncommitted = self._uncommitted
            if not (offsets := {each: (end, _note(each, self._ids)) for each, end in uncommitted.items()}):
                return
            try:
                # The client would retry for ever if the topic has been deleted.
                await asyncio.wait_for(self._consumer.commit(offsets), COMMIT_TIMEOUT_SECONDS)
            except TimeoutError:
                log.warning("a commit timed out and will be tried again")
            except errors.CommitFailedError:
                log.warning("the group moved on before a commit, so some documents may be summarized twice")
            else:
                for partition, (end, _) in offsets.items():
                    if uncommitted[partition] == end:
                        del uncommitted[partition]

    async def release(self) -> None:
        """Forget the partitions, which the group is about to assign again."""
        self._uncommitted = {}

    async def close(self) -> None:
        await self._producer.close()


class ExactlyOnce:
    """One transactional id for each input partition, since aiokafka cannot fence by group generation.

    Opening an id aborts its open transaction and fences its last holder, even one that is only frozen.
    The committed offset that is read after that is therefore final, and outputs before it are dropped.
    """

    def __init__(self, settings: GroupSettings, consumer: AIOKafkaConsumer) -> None:
        self._settings, self._consumer = settings, consumer
        self._producers: dict[TopicPartition, OrderedProducer] = {}
        self._found_committed: Offsets = {}
        self._ids: TopicIds = {}

    async def take_over(self, partitions: set[TopicPartition], ids: TopicIds) -> Offsets:
        """The last owners are fenced first, so that a stage restores state that can no longer change."""
        await self.release()
        self._ids = ids
        await self.deliver([], dict.fromkeys(partitions, 0))
        return await _committed(self._consumer, partitions, ids)

    async def deliver(self, outputs: list[OutputRecord], ends: Offsets) -> list[OutputRecord]:
        shares: dict[TopicPartition, list[OutputRecord]] = {partition: [] for partition in ends}
        for output in outputs:
            shares.setdefault(TopicPartition(output.source.topic, output.source.partition), []).append(output)
        transactions = (self._transact(each, share, ends.get(each, 0)) for each, share in shares.items())
        return [output for share in await asyncio.gather(*transactions) for output in share]

    async def commit(self) -> None:
        """Each transaction has committed its own offset."""

    async def release(self) -> None:
        producers, self._producers = self._producers, {}
        await asyncio.gather(*(sender.close() for sender in producers.values()))

    close = release

    async def _transact(
        self, partition: TopicPartition, outputs: list[OutputRecord], end: int
    ) -> list[OutputRecord]:
        group = self._settings.group_id
        if partition not in self._producers:
            name = f"{group}.{partition.topic}.{partition.partition}"
            self._producers[partition] = OrderedProducer(self._settings.kafka, transactional_id=name)
        sender = self._producers[partition]
        while True:
            try:
                is_new, producer = sender.producer is None, await sender.open()
                if is_new:
                    found = await _committed(self._consumer, [partition], self._ids)
                    self._found_committed[partition] = found.get(partition, 0)
                committed = self._found_committed[partition]
                if 0 < end <= committed:
                    return []  # An attempt that seemed to fail went through, or another worker did this work.
                outputs = [each for each in outputs if getattr(each.source, "offset", committed) >= committed]
                if outputs or end > committed:
                    await producer.begin_transaction()
                    await sender.send(outputs, set())
                    if end > committed:
                        offsets = {partition: (end, _note(partition, self._ids))}
                        await producer.send_offsets_to_transaction(offsets, group)
                    await producer.commit_transaction()
            except SEND_ERRORS as error:
                await sender.recover(error)
            else:
                sender.succeeded()
                return outputs
