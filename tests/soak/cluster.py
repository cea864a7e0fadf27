"""Three Apache Kafka nodes on loopback, which keep three copies of every topic."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from tests.fixtures.brokers import ApacheKafka, free_port

# A worker or a broker that is silent for so long is dropped.
SESSION_SECONDS = 5
SETTINGS = (
    "default.replication.factor=3",
    "min.insync.replicas=2",
    "offsets.topic.replication.factor=3",
    "offsets.topic.num.partitions=3",
    "transaction.state.log.replication.factor=3",
    "transaction.state.log.min.isr=2",
    "transaction.state.log.num.partitions=3",
    # A million documents and their results would otherwise take tens of gigabytes.
    f"log.retention.bytes={2**27}",
    f"log.segment.bytes={2**25}",
    "log.segment.delete.delay.ms=1000",
    "log.cleaner.backoff.ms=2000",
    "broker.heartbeat.interval.ms=1000",
    f"broker.session.timeout.ms={SESSION_SECONDS * 1000}",
    "log.retention.check.interval.ms=10000",
)


@contextmanager
def three_brokers(folder):
    controllers = {node: free_port() for node in (1, 2, 3)}
    voters = ",".join(f"{node}@127.0.0.1:{port}" for node, port in controllers.items())
    brokers = []
    for node, port in controllers.items():
        (data := folder / f"broker-{node}").mkdir()
        (data / "controller-port").write_text(str(port))
        brokers.append(ApacheKafka(data, f"node.id={node}", f"controller.quorum.voters={voters}", *SETTINGS))
    try:
        # No node finishes starting until another is there to vote.
        with ThreadPoolExecutor() as threads:
            list(threads.map(ApacheKafka.start, brokers))
        yield brokers
    finally:
        for broker in brokers:
            broker.stop()
