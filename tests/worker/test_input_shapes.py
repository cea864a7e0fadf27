"""Topics as other producers and operators leave them, on Apache Kafka."""

import asyncio
import json

import pytest
from aiokafka import TopicPartition
from aiokafka.admin import RecordsToDelete

from stream_app.kafka.clients import open_admin, open_producer
from tests.fixtures.backlog import COUNT, audit, configure, fill, numbered, wait_until_committed
from tests.fixtures.brokers import consume, new_topics, produce, wait_for
from tests.fixtures.workers import run_command

pytestmark = pytest.mark.slow
guarantees = pytest.mark.parametrize("flags", [[], ["--exactly-once"]], ids=["at-least-once", "exactly-once"])


async def send_all(producer, topic, numbers):
    await asyncio.gather(*[await producer.send(topic, numbered(n), partition=n % 6) for n in numbers])


@guarantees
def test_transactional_and_compressed_input_commits_to_its_end(apache_kafka, start_worker, flags):
    async def send(compression, numbers):
        options = {"transactional_id": f"{apache_kafka.prefix}-feed", "compression_type": compression}
        async with open_producer(apache_kafka, **options) as producer:
            async with producer.transaction():
                await send_all(producer, apache_kafka.documents_topics[0], numbers)
            await producer.begin_transaction()
            await send_all(producer, apache_kafka.documents_topics[0], range(-60, 0))
            await producer.abort_transaction()

    for part, compression in enumerate(["gzip", "snappy", "lz4", "zstd"]):
        asyncio.run(send(compression, range(part * COUNT // 4, (part + 1) * COUNT // 4)))
    worker = start_worker(apache_kafka, *flags)
    assert audit(apache_kafka) == 0
    wait_for(lambda: worker.metric("muse_stream_lag") == 0)


@guarantees
def test_compacted_input_commits_to_its_end(apache_kafka, start_worker, flags):
    kafka, topic = apache_kafka, apache_kafka.documents_topics[0]
    configure(
        kafka, topic, {"cleanup.policy": "compact", "segment.ms": "100", "min.cleanable.dirty.ratio": "0.001"}
    )
    produce(
        kafka, topic, [{"key": b"%d" % n, "value": b"superseded"} for n in range(0, COUNT, 3)], partition=0
    )
    produce(kafka, topic, [{"key": b"%d" % n, "value": numbered(n)} for n in range(COUNT)], partition=0)
    extra = []

    def compacted():
        """Only a write rolls the segment, and only a rolled segment is cleaned."""
        extra.append(COUNT + len(extra))
        produce(kafka, topic, [numbered(extra[-1])], key=b"%d" % extra[-1], partition=0)
        return all(record.value != b"superseded" for record in consume(kafka, topic))

    wait_for(compacted, pause=0.5)
    start_worker(kafka, *flags)
    assert audit(kafka, [*range(COUNT), *extra]) == 0


@guarantees
def test_a_result_too_large_becomes_a_dead_letter_that_fits(apache_kafka, start_worker, flags):
    kafka, topic = apache_kafka, apache_kafka.documents_topics[0]
    configure(kafka, kafka.summaries_topic, {"max.message.bytes": "20000"})
    configure(kafka, kafka.dead_letters_topic, {"max.message.bytes": "50000"})
    large = [numbered(-1, meta={"pad": "x" * 30_000}), numbered(-2, meta={"pad": "x" * 90_000})]
    fill(kafka, range(COUNT // 2))
    produce(kafka, topic, large, partition=0)
    fill(kafka, range(COUNT // 2, COUNT))
    worker = start_worker(kafka, *flags)

    assert audit(kafka) == 0
    whole, cut = consume(kafka, kafka.dead_letters_topic)
    assert whole.value == large[0] and large[1].startswith(cut.value)
    assert dict(cut.headers)["error.truncated"] == b"%d" % len(large[1])
    assert worker.metric("muse_stream_dead_letters_total", code="result_too_large") == 2

    configure(kafka, kafka.summaries_topic, {"max.message.bytes": "200000"})
    assert run_command(kafka, "dead-letters", "replay").returncode == 0
    assert audit(kafka, range(-2, COUNT)) == 0


def test_records_that_expired_unread_are_reported(apache_kafka, start_worker):
    async def expire():
        async with open_admin(apache_kafka) as admin:
            await admin.delete_records(
                {TopicPartition(apache_kafka.documents_topics[0], 0): RecordsToDelete(15)}
            )

    fill(apache_kafka, range(60))
    worker = start_worker(apache_kafka)
    wait_until_committed(apache_kafka)
    worker.stop()
    fill(apache_kafka, range(60, 120))
    asyncio.run(expire())

    worker = start_worker(apache_kafka)
    assert audit(apache_kafka, set(range(120)) - {60, 66, 72, 78, 84}) == 0
    assert worker.metric("muse_stream_expired_records_total") == 5


def test_several_inputs_are_created_and_read_as_they_are(apache_kafka_address, start_worker):
    kafka = new_topics(apache_kafka_address, create=False)
    inputs = [f"{kafka.prefix}-wire", f"{kafka.prefix}-blogs"]
    start_worker(kafka, "--field", "text=article.body", env={"MUSE_STREAM_DOCUMENTS_TOPIC": ",".join(inputs)})
    for topic in inputs:
        produce(kafka, topic, [b'{"article": {"body": "The strait is open."}}'], key=topic.encode())
    assert {json.loads(record.value)["id"] for record in consume(kafka, kafka.summaries_topic, 2)} == set(
        inputs
    )
