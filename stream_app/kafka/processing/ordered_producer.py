"""Sends output records in order, and waits until the broker has acknowledged each."""

import asyncio
import logging
import time
from collections import defaultdict, deque
from typing import Any

from aiokafka import AIOKafkaProducer, errors
from aiokafka.partitioner import murmur2

from stream_app.errors import UserError
from stream_app.kafka.clients import NOT_AUTHORIZED, TOO_LARGE, BrokerUnreachable, close, start_producer
from stream_app.kafka.processing.output_records import OutputRecord, smaller
from stream_app.kafka.protocol.patches import InvalidRecordError
from stream_app.kafka.settings import KafkaSettings

MAX_FAILURES = 5
RETRY_SECONDS = 1
# aiokafka asserts when it is used after a failure in its own background task.
SEND_ERRORS = (errors.KafkaError, errors.IllegalOperation, AssertionError, BrokerUnreachable)
_INVALID_RECORD = (
    "it refuses a record as invalid, as a compacted topic does with a record that has no key; "
    "set its cleanup.policy to delete"
)

log = logging.getLogger(__name__)


class OrderedProducer:
    """A failed send leaves a gap in a producer's sequence numbers, so `recover` starts a new producer."""

    def __init__(self, kafka: KafkaSettings, **options: Any) -> None:
        self._kafka, self._options = kafka, options
        self._batch_bytes = 2**19
        self._failures = 0
        self._failed_topic: str | None = None
        self.producer: AIOKafkaProducer | None = None

    async def open(self) -> AIOKafkaProducer:
        if self.producer is None:
            self.producer = await start_producer(
                self._kafka, max_batch_size=self._batch_bytes, **self._options
            )
        return self.producer

    async def close(self) -> None:
        producer, self.producer = self.producer, None
        if producer:
            await close(producer)

    async def send(self, outputs: list[OutputRecord], acknowledged: set[int]) -> None:
        """Send the outputs whose index is not in `acknowledged`, and add each when it is.

        An output that is too large is replaced in the list by a smaller one, for the next attempt.
        """
        queues = await self._queues(outputs, acknowledged)
        sends = (self._send_queue(*target, queue, outputs, acknowledged) for target, queue in queues.items())
        for outcome in await asyncio.gather(*sends, return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome

    def succeeded(self) -> None:
        self._failures = 0

    async def recover(self, error: Exception) -> None:
        """Get ready for another attempt, or raise the error if none would help."""
        await self.close()
        if isinstance(error, TOO_LARGE):
            return
        # A broker or a topic that is missing is waited for.
        self._failures += not (
            isinstance(error, BrokerUnreachable) or getattr(error, "invalid_metadata", False)
        )
        topic, self._failed_topic = self._failed_topic, None
        cause = _INVALID_RECORD if isinstance(error, InvalidRecordError) else repr(error)
        if isinstance(error, NOT_AUTHORIZED) or (self._failures >= MAX_FAILURES and not topic):
            raise error
        if self._failures >= MAX_FAILURES:
            raise UserError(f"cannot write to {topic}: {cause}") from error
        log.warning("a send to %s failed and will be tried again: %s", topic or "the broker", cause)
        await asyncio.sleep(RETRY_SECONDS)

    async def _queues(self, outputs: list[OutputRecord], skip: set[int]) -> dict[tuple[str, int], deque[int]]:
        """Group the indexes by topic and partition. A key gets the partition that Java's producer gives."""
        producer, counts = await self.open(), {}
        queues: dict[tuple[str, int], deque[int]] = defaultdict(deque)
        for index, output in enumerate(outputs):
            if index not in skip:
                topic = output.topic
                if topic not in counts:
                    counts[topic] = len(await producer.partitions_for(topic))
                if (place := output.partition) is None:
                    place = (
                        output.source.partition if output.key is None else murmur2(output.key) & 0x7FFFFFFF
                    )
                queues[topic, place % counts[topic]].append(index)
        return queues

    async def _send_queue(
        self,
        topic: str,
        partition: int,
        queue: deque[int],
        outputs: list[OutputRecord],
        acknowledged: set[int],
    ) -> None:
        """Send one batch at a time, so that nothing overtakes a batch that fails."""
        producer, now = await self.open(), int(time.time() * 1000)
        while queue:
            batch, members = producer.create_batch(), []
            while queue:
                output = outputs[queue[0]]
                if not batch.append(
                    timestamp=now, key=output.key, value=output.value, headers=output.headers
                ):
                    break
                members.append(queue.popleft())
            try:
                await (await producer.send_batch(batch, topic, partition=partition))
            except TOO_LARGE:
                if len(members) > 1:
                    self._batch_bytes = min(self._batch_bytes, batch.size() // 2)
                else:
                    self._shrink(outputs, members[0], queue)
                raise
            except errors.KafkaError:
                self._failed_topic = topic
                raise
            acknowledged.update(members)

    def _shrink(self, outputs: list[OutputRecord], refused: int, behind: deque[int]) -> None:
        """Replace the refused record, and those queued behind it that are at least as large."""
        topic, limit = outputs[refused].topic, outputs[refused].size
        for index in (refused, *behind):
            if outputs[index].size >= limit:
                if (replacement := smaller(outputs[index], self._kafka.dead_letters_topic)) is None:
                    raise UserError(f"{topic} refuses even {limit} bytes; raise its max.message.bytes")
                outputs[index] = replacement
