"""Topics, workers and a load for the Kafka benchmarks. The load uses librdkafka, to take little CPU."""

import asyncio
import tempfile
from contextlib import ExitStack
from pathlib import Path

import psutil
from confluent_kafka import Producer, TopicPartition
from confluent_kafka.admin import AdminClient, OffsetSpec

from stream_app.control.admin import open_control
from stream_app.kafka.topics import DATA_PARTITIONS
from tests.fixtures.brokers import new_topics, wait_for
from tests.fixtures.workers import WorkerProcess


class Rig(ExitStack):
    """Fresh topics on a broker. Their workers stop at the end of the `with` block."""

    def __init__(self, broker):
        super().__init__()
        self.kafka, self.sent, self.workers = new_topics(broker.address), 0, []
        self._client = {"bootstrap.servers": broker.address, "log_level": 3}
        self._admin = AdminClient(self._client)

    def start_worker(self, *flags):
        log_file = Path(self.enter_context(tempfile.TemporaryDirectory())) / "log"
        self.workers.append(worker := WorkerProcess(self.kafka, *flags, log_file=log_file))
        self.callback(worker.stop)
        worker.wait_ready(pause=0.02)
        return worker

    def producer(self, **settings):
        return Producer(self._client | settings)

    def watch(self, entries):
        async def write():
            async with open_control(self.kafka) as admin:
                await admin.set_watchlist(entries)

        asyncio.run(write())

    def fill(self, documents):
        """Add a backlog. It is one transaction, so that a running worker gets all of it at once."""
        producer = self.producer(**{"transactional.id": self.kafka.prefix, "transaction.timeout.ms": 900_000})
        producer.init_transactions()
        producer.begin_transaction()
        for document in documents:
            self.sent += 1
            producer.produce(self.kafka.documents_topics[0], document, b"document-%d" % self.sent)
            if self.sent % 5000 == 0:
                producer.flush()
        producer.commit_transaction()

    def count(self, topic):
        """It asks the broker, because a scrape of /metrics would take the worker's time."""
        assert all(worker.process.poll() is None for worker in self.workers), self.workers[-1].log
        ends = {TopicPartition(topic, number): OffsetSpec.latest() for number in range(DATA_PARTITIONS)}
        return sum(each.result().offset for each in self._admin.list_offsets(ends).values())

    def wait_for_all(self, topic):
        wait_for(lambda: self.count(topic) >= self.sent, seconds=900)


def _family(process):
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def cpu_seconds(process):
    """Of every thread and child."""
    return sum(sum(each.cpu_times()[:2]) for each in _family(process))


def megabytes(process):
    return sum(each.memory_info().rss for each in _family(process)) / 1e6
