"""A broker, workers and a load for the Kafka benchmarks. The load uses librdkafka, to take little CPU."""

import asyncio
import itertools
import os
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
from confluent_kafka import Producer

from stream_app.kafka.clients import open_admin
from tests.fixtures.brokers import ApacheKafka, new_topics
from tests.fixtures.workers import COMMAND, WorkerProcess

DOCUMENTS = "muse_stream_documents_total"


@contextmanager
def apache_kafka():
    """The address of a throwaway broker, or of the one that TEST_KAFKA names."""
    if address := os.environ.get("TEST_KAFKA"):
        yield address
        return
    with tempfile.TemporaryDirectory() as folder, ApacheKafka(Path(folder)) as kafka:
        yield kafka.address


class Rig(ExitStack):
    """Fresh topics, which go with their workers at the end of the `with` block."""

    def __init__(self, address):
        super().__init__()
        self.kafka = new_topics(address)
        self.callback(lambda: asyncio.run(self._delete_topics()))

    def start_worker(self, *flags, command=COMMAND):
        log_file = Path(self.enter_context(tempfile.TemporaryDirectory())) / "log"
        worker = WorkerProcess(self.kafka, *flags, log_file=log_file, command=command)
        self.callback(worker.stop)
        worker.wait_ready(pause=0.02)
        return worker

    def producer(self, **settings):
        return Producer({"bootstrap.servers": self.kafka.broker, "log_level": 3, **settings})

    def fill(self, documents, count):
        """Add a backlog. It is one transaction, so that a running worker gets all of it at once."""
        producer = self.producer(**{"transactional.id": self.kafka.prefix, "transaction.timeout.ms": 900_000})
        producer.init_transactions()
        producer.begin_transaction()
        for number, document in zip(range(count), itertools.cycle(documents)):
            producer.produce(self.kafka.documents_topics[0], document, b"document-%d" % number)
            if number % 5000 == 0:
                producer.flush()
        producer.commit_transaction()

    async def _delete_topics(self):
        async with open_admin(self.kafka) as admin:
            await admin.delete_topics(list(self.kafka.topics))


def processes_of(worker):
    parent = psutil.Process(worker.process.pid)
    return [parent, *parent.children()]


def cpu_seconds(worker):
    return sum(sum(process.cpu_times()[:2]) for process in processes_of(worker))


def megabytes(worker):
    return sum(process.memory_info().rss for process in processes_of(worker)) / 1e6
