"""Topics that are deleted, created again or given partitions while a worker runs, on Apache Kafka."""

import asyncio
import json
import signal

import pytest

from stream_app.kafka.topics import ensure_topics
from tests.fixtures.backlog import SUMMARIZED, fill, numbered, wait_until_committed
from tests.fixtures.brokers import consume, produce, wait_for
from tests.fixtures.topics import add_partition, delete_topic, recreate_topic, topic_exists

pytestmark = pytest.mark.slow


def summarized(kafka):
    return sorted(json.loads(record.value)["id"] for record in consume(kafka, kafka.summaries_topic))


def errors(worker):
    return [line["message"] for line in map(json.loads, worker.log.splitlines()) if line["level"] == "error"]


@pytest.mark.parametrize("flags", [[], ["--exactly-once"]], ids=["at-least-once", "exactly-once"])
def test_no_change_of_a_topic_loses_a_document(apache_kafka, start_worker, flags):
    kafka, documents = apache_kafka, apache_kafka.documents_topics[0]
    worker = start_worker(kafka, *flags)

    def has_all(numbers):
        wait_for(lambda: set(summarized(kafka)) >= set(numbers), seconds=30, pause=0.2)
        assert not flags or summarized(kafka) == list(numbers)

    fill(kafka, range(100))
    wait_until_committed(kafka)
    assert errors(worker) == []

    # The new topic grows past the old offsets before the worker can look.
    worker.process.send_signal(signal.SIGSTOP)
    asyncio.run(recreate_topic(kafka, documents))
    fill(kafka, range(100, 700))
    worker.process.send_signal(signal.SIGCONT)
    has_all(range(700))
    assert f"{documents} was deleted and created again" in worker.log

    asyncio.run(delete_topic(kafka, documents))
    wait_for(lambda: worker.http("/readyz")[0] == 503)
    assert documents in errors(worker)[-1] and not asyncio.run(topic_exists(kafka, documents))
    asyncio.run(ensure_topics(kafka))
    fill(kafka, range(700, 800))
    has_all(range(800))

    asyncio.run(add_partition(kafka, documents, total=7))
    produce(kafka, documents, [numbered(800)], partition=6)
    has_all(range(801))
    wait_for(lambda: any(sample.labels.get("partition") == "6" for sample in worker.samples()))

    before = worker.metric(SUMMARIZED)
    asyncio.run(delete_topic(kafka, kafka.summaries_topic))
    fill(kafka, range(801, 900))
    wait_for(lambda: any(kafka.summaries_topic in message for message in errors(worker)))
    assert worker.metric(SUMMARIZED) == before
    asyncio.run(ensure_topics(kafka))
    has_all(range(801, 900))
    worker.wait_ready()
    assert worker.stop() == 0
