"""The moments of a takeover that a signal cannot be aimed at."""

import asyncio

import pytest
from aiokafka import TopicPartition

from stream_app.kafka.clients import open_producer
from stream_app.kafka.processing.delivery import ExactlyOnce
from stream_app.kafka.processing.output_records import OutputRecord
from stream_app.kafka.reader import open_reader
from stream_app.kafka.settings import GroupSettings
from tests.fixtures.brokers import committed_offsets, consume, produce

pytestmark = pytest.mark.slow


def test_two_workers_that_both_claim_a_partition_repeat_nothing(apache_kafka):
    kafka, topic = apache_kafka, apache_kafka.documents_topics[0]
    partition, settings = TopicPartition(topic, 0), GroupSettings(kafka)
    produce(kafka, topic, [b"0", b"1", b"2", b"3"], partition=0)
    first, second, third, fourth = (
        OutputRecord(record, kafka.summaries_topic, b"key", record.value, [])
        for record in consume(kafka, topic)
    )

    async def take_over():
        async with (
            open_reader(kafka, topic, group_id=kafka.prefix) as reader,
            open_producer(kafka, transactional_id=f"{kafka.prefix}.{topic}.0") as killed,
        ):
            await killed.begin_transaction()
            await killed.send_and_wait(kafka.summaries_topic, b"never committed", b"key")
            old, new = ExactlyOnce(settings, reader.consumer), ExactlyOnce(settings, reader.consumer)
            assert await old.deliver([first], {partition: 1}) == [first]
            assert await new.deliver([second], {partition: 2}) == [second]
            assert await old.deliver([second, third], {partition: 3}) == [third]
            # That has fenced the new owner, which must carry on.
            assert await new.deliver([third, fourth], {partition: 4}) == [fourth]
            await asyncio.gather(old.close(), new.close())

    asyncio.run(take_over())
    assert [record.value for record in consume(kafka, kafka.summaries_topic, 4)] == [b"0", b"1", b"2", b"3"]
    assert committed_offsets(kafka) == {0: 4}
