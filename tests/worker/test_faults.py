"""Workers and brokers that die, freeze, come and go, during a backlog on Apache Kafka."""

import os
import signal
import time

import pytest

from tests.fixtures.backlog import COUNT, SUMMARIZED, audit, configure, fill
from tests.fixtures.brokers import (
    ApacheKafka,
    committed_offsets,
    consume,
    end_offsets,
    new_topics,
    produce,
    wait_for,
)

pytestmark = pytest.mark.slow


@pytest.fixture(params=[False, True], ids=["at-least-once", "exactly-once"])
def exactly_once(request):
    return request.param


@pytest.fixture
def start(start_worker, exactly_once):
    flags = ["--session-timeout", 3, *["--exactly-once"] * exactly_once]
    return lambda kafka, *more, **options: start_worker(kafka, *flags, *more, **options)


@pytest.fixture(scope="module")
def own_broker(tmp_path_factory):
    with ApacheKafka(tmp_path_factory.mktemp("faulty-kafka")) as kafka:
        yield kafka


def wait_until_busy(worker, more=500):
    before = worker.metric(SUMMARIZED)
    wait_for(lambda: worker.metric(SUMMARIZED) >= before + more, pause=0.01)


def test_kill_9(apache_kafka, start, exactly_once):
    fill(apache_kafka)
    for _ in range(2):
        worker = start(apache_kafka)
        wait_until_busy(worker)
        worker.kill()
    assert sum(committed_offsets(apache_kafka).values()) < COUNT
    start(apache_kafka)
    duplicates = audit(apache_kafka)
    assert not (exactly_once and duplicates)


def test_sigterm_with_a_backlog_commits_all_that_was_sent(apache_kafka, start):
    fill(apache_kafka)
    worker = start(apache_kafka)
    wait_until_busy(worker)
    # A worker that needed over 9 s would end itself with code 1.
    assert worker.stop() == 0
    committed = sum(committed_offsets(apache_kafka).values())
    assert len(consume(apache_kafka, apache_kafka.summaries_topic, committed)) == committed < COUNT
    start(apache_kafka)
    assert audit(apache_kafka) == 0


def test_workers_joining_and_leaving(apache_kafka, start_worker, exactly_once):
    flags = ["--exactly-once"] * exactly_once
    first = start_worker(apache_kafka, *flags)
    second = start_worker(apache_kafka, *flags, ready=False)
    sent = 0
    # The first is kept busy for as long as the second needs to start.
    while not second.metric(SUMMARIZED):
        if sent - first.metric(SUMMARIZED) < 2000:
            fill(apache_kafka, range(sent, sent := sent + 2000))
        time.sleep(0.1)
    fill(apache_kafka, range(sent, sent := max(sent + 3000, COUNT)))
    assert first.stop() == 0
    assert audit(apache_kafka, range(sent)) == 0


def test_a_frozen_worker_that_wakes_after_a_rebalance(apache_kafka, start, exactly_once):
    fill(apache_kafka)
    frozen = start(apache_kafka)
    wait_until_busy(frozen)
    frozen.process.send_signal(signal.SIGSTOP)
    other = start(apache_kafka)
    wait_until_busy(other, COUNT // 3)
    frozen.process.send_signal(signal.SIGCONT)
    wait_for(lambda: frozen.log.count("partitions assigned") > 1)
    assert other.stop() == 0
    fill(apache_kafka, range(COUNT, COUNT + 600))
    duplicates = audit(apache_kafka, range(COUNT + 600))
    assert not (exactly_once and duplicates)
    assert frozen.stop() == 0


def test_a_broker_that_is_absent_at_start_and_then_killed(own_broker, start, exactly_once):
    kafka = new_topics(own_broker.address)
    fill(kafka)
    own_broker.stop()
    worker = start(kafka, ready=False)
    wait_for(lambda: "waiting for the broker" in worker.log)
    own_broker.start()
    wait_until_busy(worker)
    own_broker.stop()
    assert worker.metric(SUMMARIZED) < COUNT
    own_broker.start()
    duplicates = audit(kafka)
    assert not (exactly_once and duplicates)
    assert worker.stop() == 0


def test_sigterm_while_the_broker_is_frozen_says_what_is_left(own_broker, start_worker):
    kafka = new_topics(own_broker.address)
    fill(kafka)
    worker = start_worker(kafka, "--stall-timeout", 2)
    wait_until_busy(worker)
    os.killpg(own_broker.process.pid, signal.SIGSTOP)
    try:
        wait_for(lambda: worker.http("/healthz")[0] == 503)
        assert worker.stop() == 1
    finally:
        os.killpg(own_broker.process.pid, signal.SIGCONT)
    assert "will be read again" in worker.log


def test_a_stall_fails_health_and_an_idle_topic_does_not(own_broker, start_worker):
    kafka = new_topics(own_broker.address)
    worker = start_worker(kafka, "--stall-timeout", 4)
    with pytest.raises(TimeoutError):
        wait_for(lambda: worker.http("/healthz")[0] != 200, seconds=6)
    os.killpg(own_broker.process.pid, signal.SIGSTOP)
    try:
        wait_for(lambda: worker.http("/healthz")[0] == 503)
        assert worker.metric("muse_stream_stalled") == 1
    finally:
        os.killpg(own_broker.process.pid, signal.SIGCONT)
    wait_for(lambda: worker.http("/healthz")[0] == 200)


def test_a_failed_send_is_fatal_and_never_advances_its_offset(apache_kafka, start, exactly_once):
    kafka, topic = apache_kafka, apache_kafka.documents_topics[0]
    # A compacted topic refuses a record that has no key, such as this one's dead letter.
    configure(kafka, kafka.dead_letters_topic, {"cleanup.policy": "compact"})
    fill(kafka, range(COUNT // 2))
    bad_offset = end_offsets(kafka, topic)[0]
    produce(kafka, topic, [b"no JSON"], partition=0)
    fill(kafka, range(COUNT // 2, COUNT))

    worker = start(kafka)
    assert worker.process.wait(120) == 1
    assert worker.log.splitlines()[-1].startswith(f"muse-stream: cannot write to {kafka.dead_letters_topic}")
    assert "compacted topic" in worker.log.splitlines()[-1]
    assert committed_offsets(kafka).get(0, 0) <= bad_offset

    configure(kafka, kafka.dead_letters_topic, {"cleanup.policy": "delete"})
    start(kafka)
    duplicates = audit(kafka)
    assert not (exactly_once and duplicates)
    assert [record.value for record in consume(kafka, kafka.dead_letters_topic)] == [b"no JSON"]
