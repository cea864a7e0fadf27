"""Readers without a group, as `tail` and the console use them, while their topic changes."""

import asyncio

import pytest

from stream_app.console.live.tail import Tail
from stream_app.kafka.following import open_follower
from stream_app.kafka.reader import REFRESH_SECONDS, open_reader
from tests.fixtures.brokers import produce
from tests.fixtures.topics import add_partition, recreate_topic

pytestmark = pytest.mark.slow


async def test_added_partitions_and_a_recreated_topic_are_read_from_their_start(apache_kafka):
    kafka, topic, reports, tail = apache_kafka, apache_kafka.summaries_topic, [], Tail(look_back=10)

    async def both_see(values, partition):
        await asyncio.to_thread(produce, kafka, topic, values, partition=partition)
        followed, tailed = set(), set()
        async with asyncio.timeout(30):
            while not followed >= set(values) <= tailed:
                followed |= {record.value for record in await follower.poll()}
                await tail.keep_up()
                tailed |= {record.value for record in await tail.read(wait_ms=50)}

    async with open_follower(kafka, topic, reports.append) as follower, open_reader(kafka, topic) as reader:
        await tail.attach(reader)
        await both_see([b"first"], 0)
        await add_partition(kafka, topic, total=7)
        await both_see([b"added"], 6)
        await recreate_topic(kafka, topic)
        await both_see([b"new 0", b"new 1"], 0)
        await asyncio.sleep(REFRESH_SECONDS)
        await follower.poll()
    assert "now has 7 partitions" in reports[0] and "was deleted and created again" in reports[1]
