"""Records that kill their process, and processes that are killed for other reasons."""

import subprocess
import sys
from contextlib import contextmanager

import pytest

from stream_app.kafka.processing.attempts import MAX_ATTEMPTS
from tests.fixtures.brokers import committed_offsets, consume, end_offsets, produce, wait_for
from tests.fixtures.requirements import ROOT

pytestmark = pytest.mark.slow


@contextmanager
def running(kafka, *mode):
    command = [sys.executable, "-m", "tests.fixtures.copying_processor", kafka.broker, kafka.prefix, *mode]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def finishes(kafka, *mode):
    ends = end_offsets(kafka, kafka.documents_topics[0])
    with running(kafka, *mode) as process:
        wait_for(lambda: process.poll() is not None or committed_offsets(kafka) == ends, pause=0.2)
        return process.poll() is None


@pytest.mark.parametrize(
    ("mode", "bad"), [([], [20, 21]), (["exactly-once"], [20])], ids=["two-in-a-row", "exactly-once"]
)
def test_a_record_that_kills_the_process_becomes_a_dead_letter(apache_kafka, mode, bad):
    kafka, good = apache_kafka, [b"%d" % number for number in range(50) if number not in bad]
    produce(kafka, kafka.documents_topics[0], [*good[:20], *[b"crash"] * len(bad), *good[20:]], partition=0)
    produce(kafka, kafka.documents_topics[0], [b"elsewhere"], partition=1)
    assert any(finishes(kafka, *mode) for _ in range(len(bad) * (MAX_ATTEMPTS + 1) + 1))
    letters = [dict(letter.headers) for letter in consume(kafka, kafka.dead_letters_topic)]
    assert [(each["error.code"], int(each["source.offset"])) for each in letters] == [
        (b"worker_crashed", n) for n in bad
    ]
    copies = [record.value for record in consume(kafka, kafka.summaries_topic)]
    assert [value for value in (copies if mode else dict.fromkeys(copies)) if value != b"elsewhere"] == good
    assert b"elsewhere" in copies


def test_restarts_do_not_condemn_a_good_record(apache_kafka):
    """The process is killed in a batch, twice on its first record alone, and then on the second record."""
    kafka = apache_kafka
    produce(kafka, kafka.documents_topics[0], [b"slow", b"slow"], partition=0)
    for lines in (1, 1, 1, 2):
        with running(kafka) as process:
            assert [process.stdout.readline() for _ in range(lines)] == [b"slow\n"] * lines
    assert finishes(kafka)
    assert consume(kafka, kafka.dead_letters_topic) == []
