import asyncio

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


@pytest.mark.parametrize(
    ("kind", "exactly_once"),
    [("embedded_kafka", False), pytest.param("apache_kafka", True, marks=pytest.mark.slow)],
)
def test_a_stage_gives_any_number_of_outputs_and_every_offset_is_committed(request, kind, exactly_once):
    kafka = request.getfixturevalue(kind)
    produce(kafka, kafka.documents_topics[0], [b"2", b"0", b"1", b"0"], partition=0)

    async def run():
        settings = GroupSettings(kafka, exactly_once=exactly_once)
        processor = StreamProcessor(
            settings, kafka.documents_topics, Repeat(kafka.summaries_topic), Metrics()
        )
        await processor.start()
        tasks = [asyncio.create_task(loop) for loop in processor.loops()]
        await asyncio.to_thread(wait_until_committed, kafka, 60)
        for task in tasks:
            task.cancel()
        await processor.close()

    asyncio.run(run())
    written = sorted(consume(kafka, kafka.summaries_topic, 4), key=lambda record: record.partition)
    assert [(each.partition, each.value) for each in written] == [
        (2, b"2"),
        (2, b"2"),
        (2, b"1"),
        (5, b"tick"),
    ]
