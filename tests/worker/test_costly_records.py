"""Records that are small on the broker, but could take all of a worker's memory or time."""

import asyncio
import json
import re
import signal
import sys
from collections import Counter
from pathlib import Path

import pytest

from stream_app.kafka.clients import open_producer
from tests.fixtures.backlog import SUMMARIZED, numbered, wait_until_committed
from tests.fixtures.brokers import consume, produce
from tests.fixtures.requirements import require
from tests.fixtures.workers import WorkerProcess, run_command

pytestmark = pytest.mark.slow


def peak_megabytes(worker):
    status = Path(f"/proc/{worker.process.pid}/status")
    require(status.exists(), "reading a process's peak memory needs Linux")
    return int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) // 1024


async def send_compressed(kafka, batches):
    async with open_producer(kafka, compression_type="zstd", max_batch_size=2**28) as producer:
        for number, values in enumerate(batches):
            batch = producer.create_batch()
            for value in values:
                batch.append(timestamp=None, key=None, value=value)
            await (await producer.send_batch(batch, kafka.documents_topics[0], partition=number % 6))


def test_what_a_worker_holds_is_bounded_in_bytes(apache_kafka, start_worker):
    kafka = apache_kafka
    too_large, legal = [b"x" * 10**7], [numbered(1).ljust(977_000)]
    asyncio.run(send_compressed(kafka, [too_large] * 60 + [legal] * 600 + [too_large * 7, [numbered(2)]]))
    costly = [
        {"text": "a " * 450_000, "options": {"query": ["a " * count for count in range(1, 101)]}},
        {"text": "🇫🇷" * 123_000, "options": {"max_chars": 245_000}},
        {"text": "🇫🇷" * 123_000, "options": {"headline_chars": 245_000}},
    ]
    produce(
        kafka, kafka.documents_topics[0], [json.dumps(each, ensure_ascii=False).encode() for each in costly]
    )
    worker = start_worker(kafka)
    wait_until_committed(kafka)
    codes = Counter(dict(letter.headers)["error.code"] for letter in consume(kafka, kafka.dead_letters_topic))
    # The flags are one word of almost a megabyte, so their results do not fit the topic.
    assert codes == {b"too_large": 60, b"batch_too_large": 7, b"result_too_large": 2}
    assert worker.metric(SUMMARIZED, outcome="summarized") == 602
    assert peak_megabytes(worker) < 700

    replay = run_command(kafka, "dead-letters", "replay", "--code", "batch_too_large")
    assert (replay.returncode, replay.stderr.count("send it again in a smaller batch")) == (1, 7)


@pytest.mark.parametrize(("how", "code"), [("sleep", 1), ("spin", -signal.SIGPROF)])
def test_a_record_that_hangs_ends_the_process_and_is_suspected(
    apache_kafka, tmp_path, start_worker, how, code
):
    command = [sys.executable, "-m", "tests.fixtures.hanging_worker"]
    flags = ["--record-timeout", 3, "--session-timeout", 3]
    worker = WorkerProcess(apache_kafka, *flags, log_file=tmp_path / "log", command=command)
    try:
        worker.wait_ready()
        produce(apache_kafka, apache_kafka.documents_topics[0], [numbered(how).ljust(100_000)])
        assert worker.process.wait(120) == code
    finally:
        worker.kill()
    assert "trying them one by one" in start_worker(apache_kafka).log
