"""Reads the latest records of some topics, without joining a consumer group."""

from collections.abc import AsyncIterator, Sequence

from aiokafka import ConsumerRecord

from stream_app.kafka.reader import open_reader
from stream_app.kafka.settings import KafkaSettings


async def recent_records(
    kafka: KafkaSettings, topics: Sequence[str], most: int
) -> AsyncIterator[ConsumerRecord]:
    """Up to `most` records from each topic. Its partitions give their latest in equal shares, if they can."""
    for topic in topics:
        async with open_reader(kafka, topic) as reader:
            starts, ends, left = await reader.starts(), await reader.ends(), most
            # The short partitions go first, and leave the rest of their shares to the others.
            partitions = sorted(ends, key=lambda number: ends[number] - starts[number])
            for done, number in enumerate(partitions):
                share = min(ends[number] - starts[number], left // (len(partitions) - done))
                left -= share
                async for page in reader.between(ends[number] - share, ends[number], number):
                    for record in page:
                        yield record
