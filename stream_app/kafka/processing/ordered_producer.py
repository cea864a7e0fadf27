"""Sends results in order, and waits until the broker has acknowledged each."""

import asyncio
import logging
import time
from collections import defaultdict, deque
from typing import Any

from aiokafka import AIOKafkaProducer, errors
from aiokafka.partitioner import murmur2

from stream_app.errors import UserError
from stream_app.kafka.clients import NOT_AUTHORIZED, BrokerUnreachable, close, start_producer
from stream_app.kafka.processing.output_records import OutputRecord, smaller
from stream_app.kafka.settings import KafkaSettings

MAX_FAILURES = 5
RETRY_SECONDS = 1
# aiokafka asserts when it is used after a failure in its own background task.
SEND_ERRORS = (errors.KafkaError, errors.IllegalOperation, AssertionError, BrokerUnreachable)
_TOO_LARGE = (errors.MessageSizeTooLargeError, errors.RecordListTooLargeError)

log = logging.getLogger(__name__)


class OrderedProducer:
    """One producer. After a failed send its sequence numbers are spent, so `recover` replaces it."""

    def __init__(self, kafka: KafkaSettings, **options: Any) -> None:
        self._kafka, self._options = kafka, options
        self._batch_bytes = 2**19
        self._failures = 0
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

    async def send(self, results: list[OutputRecord], acknowledged: set[int]) -> None:
        """Send the results whose index is not in `acknowledged`, and add each when it is.

        A result that is too large is replaced in the list by a smaller one, for the next attempt.
        """
        queues = await self._queues(results, acknowledged)
        sends = (self._send_queue(*target, queue, results, acknowledged) for target, queue in queues.items())
        for outcome in await asyncio.gather(*sends, return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome

    def succeeded(self) -> None:
        self._failures = 0

    async def recover(self, error: Exception) -> None:
        """Get ready for another attempt, or raise the error if none would help."""
        await self.close()
        if isinstance(error, _TOO_LARGE):
            return
        self._failures += not isinstance(error, BrokerUnreachable)
        if isinstance(error, NOT_AUTHORIZED) or self._failures >= MAX_FAILURES:
            raise error
        log.warning("a send failed and will be tried again: %r", error)
        await asyncio.sleep(RETRY_SECONDS)

    async def _queues(self, results: list[OutputRecord], skip: set[int]) -> dict[tuple[str, int], deque[int]]:
        """Indexes by topic and partition. Keys are placed as Kafka's own producer places them."""
        producer, counts = await self.open(), {}
        queues: dict[tuple[str, int], deque[int]] = defaultdict(deque)
        for index, result in enumerate(results):
            if index not in skip:
                topic = self._topic(result)
                if topic not in counts:
                    counts[topic] = len(await producer.partitions_for(topic))
                place = result.source.partition if result.key is None else murmur2(result.key) & 0x7FFFFFFF
                queues[topic, place % counts[topic]].append(index)
        return queues

    async def _send_queue(
        self,
        topic: str,
        partition: int,
        queue: deque[int],
        results: list[OutputRecord],
        acknowledged: set[int],
    ) -> None:
        """One batch at a time, so that nothing overtakes a batch that fails."""
        producer, now = await self.open(), int(time.time() * 1000)
        while queue:
            batch, members = producer.create_batch(), []
            while queue:
                result = results[queue[0]]
                if not batch.append(
                    timestamp=now, key=result.key, value=result.value, headers=result.headers
                ):
                    break
                members.append(queue.popleft())
            try:
                await (await producer.send_batch(batch, topic, partition=partition))
            except _TOO_LARGE:
                if len(members) > 1:
                    self._batch_bytes = min(self._batch_bytes, batch.size() // 2)
                else:
                    _shrink(results, members[0], queue, topic)
                raise
            acknowledged.update(members)

    def _topic(self, result: OutputRecord) -> str:
        return self._kafka.summaries_topic if result.error_code is None else self._kafka.dead_letters_topic


def _shrink(results: list[OutputRecord], refused: int, behind: deque[int], topic: str) -> None:
    """Replace the refused result, and those behind it that are no smaller."""
    limit = results[refused].size
    for index in (refused, *behind):
        if results[index].size >= limit:
            if (replacement := smaller(results[index])) is None:
                raise UserError(f"{topic} refuses even {limit} bytes; raise its max.message.bytes")
            results[index] = replacement
