"""What the Kafka loop needs from the work that it runs, and from the metrics that it updates."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from aiokafka import ConsumerRecord, TopicPartition
from prometheus_client import Counter, Gauge

from stream_app.kafka.processing.output_records import OutputRecord


class ProcessorMetrics(Protocol):
    lag: Gauge
    expired_records: Counter

    def count_steps(self, seconds_by_step: Mapping[str, float]) -> None: ...


class Stage(Protocol):
    """`assign`, `process`, `tick` and `revoke` never overlap. A subclass needs only `process`."""

    async def assign(self, partitions: set[TopicPartition]) -> None:
        """Prepare for the partitions that this worker now reads, for example by restoring their state."""
        return

    async def count_ready(self, records: Sequence[ConsumerRecord]) -> int:
        """How many of one partition's next records `process` can take. The others come again in a second."""
        return len(records)

    def process(self, records: Iterator[ConsumerRecord]) -> list[OutputRecord]:
        """Return any number of outputs for each record that was taken. This may run on another thread.

        A stage may stop early. The records that it has not taken come again in the next call.
        """

    def tick(self) -> list[OutputRecord]:
        """Return the outputs that no record causes. It is called after each batch, and each idle second."""
        return []

    async def revoke(self) -> None:
        """Forget all partitions. It comes before each `assign`. Undelivered input will be read again."""
        return

    def delivered(self, outputs: list[OutputRecord]) -> None:
        """Take note of the outputs that the broker has acknowledged, for example to count them."""
