import asyncio
import time

import pytest

from stream_app.kafka.processing.output_records import OutputRecord
from stream_app.kafka.processing.processor import StreamProcessor
from stream_app.kafka.processing.stage import Stage
from stream_app.kafka.settings import GroupSettings
from stream_app.worker.telemetry.metrics import Metrics
from tests.fixtures.backlog import wait_until_committed
from tests.fixtures.brokers import consume, produce


class Repeat(Stage):
    """Takes one record a call and writes it as many times as it says. Its first tick writes too."""

    def __init__(self, topic):
        self.topic, self.unticked = topic, []

    async def assign(self, partitions):
        self.unticked = [max(partitions)]

    def process(self, records):
        record = next(records)
        return [OutputRecord(record, self.topic, b"k", record.value, [], partition=2)] * int(record.value)

    def tick(self):
        return [OutputRecord(self.unticked.pop(), self.topic, None, b"tick", [])] if self.unticked else []


class SlowUntilDelivered(Stage):
    """Takes one record a call, and notes how many outputs each delivery had."""

    def __init__(self, topic):
        self.topic, self.deliveries = topic, []

    def process(self, records):
        time.sleep(0 if self.deliveries else 0.2)
        return [OutputRecord(next(records), self.topic, b"k", b"", [])]

    def delivered(self, outputs):
        self.deliveries += [len(outputs)] * bool(outputs)


def process_all(kafka, stage, exactly_once=False):
    async def run():
        settings = GroupSettings(kafka, exactly_once=exactly_once)
        processor = StreamProcessor(settings, kafka.documents_topics, stage, Metrics())
        await processor.start()
        tasks = [asyncio.create_task(loop) for loop in processor.loops()]
        await asyncio.to_thread(wait_until_committed, kafka, 60)
        for task in tasks:
            task.cancel()
        await processor.close()

    asyncio.run(run())


@pytest.mark.parametrize(
    ("kind", "exactly_once"),
    [("embedded_kafka", False), pytest.param("apache_kafka", True, marks=pytest.mark.slow)],
)
def test_a_stage_gives_any_number_of_outputs_and_every_offset_is_committed(request, kind, exactly_once):
    kafka = request.getfixturevalue(kind)
    produce(kafka, kafka.documents_topics[0], [b"2", b"0", b"1", b"0"], partition=0)
    process_all(kafka, Repeat(kafka.summaries_topic), exactly_once)
    written = sorted(consume(kafka, kafka.summaries_topic, 4), key=lambda record: record.partition)
    assert [(each.partition, each.value) for each in written] == [
        (2, b"2"),
        (2, b"2"),
        (2, b"1"),
        (5, b"tick"),
    ]


def test_a_page_is_delivered_in_few_parts_and_a_slow_one_before_it_ends(embedded_kafka):
    produce(embedded_kafka, embedded_kafka.documents_topics[0], [b"1"] * 100, partition=0)
    process_all(embedded_kafka, stage := SlowUntilDelivered(embedded_kafka.summaries_topic))
    assert sum(stage.deliveries) == 100
    assert 1 < len(stage.deliveries) < 25
