import json
import random

import pytest

from tests.fixtures.brokers import consume, produce
from tests.fixtures.workers import run_command


def letter(kafka, value, code, *more, source=None):
    headers = {
        "trace": "abc",
        "source.topic": kafka.documents_topics[0] if source is None else source,
        "source.partition": "2",
        "source.offset": "7",
        "error.code": code,
        "error.message": "it failed",
    }
    return {
        "key": b"k",
        "value": value,
        "headers": [*((name, text.encode()) for name, text in headers.items()), *more],
    }


def listed(kafka, *flags):
    result = run_command(kafka, "dead-letters", "list", *flags)
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_each_dead_letter_is_replayed_once_and_not_for_ever(broker):
    letters = [
        letter(broker, b"\xff\x1b[2J", "invalid_encoding"),
        letter(broker, b"large", "too_large", ("replay.count", b"1")),
        letter(broker, b"hopeless", "invalid_json", ("replay.count", b"3")),
    ]
    produce(broker, broker.dead_letters_topic, letters)
    assert (
        run_command(broker, "dead-letters", "replay", "--code", "too_large").stdout
        == "Replayed 1 dead letter.\n"
    )
    waiting = listed(broker)
    assert [row["code"] for row in waiting] == ["invalid_encoding", "invalid_json"]
    assert waiting[0]["source"] == {"topic": broker.documents_topics[0], "partition": 2, "offset": 7}

    assert "Gave up on 1" in run_command(broker, "dead-letters", "replay").stdout
    assert run_command(broker, "dead-letters", "replay").stdout == "Replayed 0 dead letters.\n"
    assert [row["replayed"] for row in listed(broker, "--all")] == [True] * 3
    assert [
        (r.partition, r.key, r.value, r.headers) for r in consume(broker, broker.documents_topics[0])
    ] == [
        (2, b"k", b"large", (("trace", b"abc"), ("replay.count", b"2"))),
        (2, b"k", b"\xff\x1b[2J", (("trace", b"abc"), ("replay.count", b"1"))),
    ]


def test_a_replay_writes_only_to_input_topics(embedded_kafka):
    kafka = embedded_kafka
    produce(
        kafka, kafka.dead_letters_topic, [letter(kafka, b"{}", "invalid_json", source=kafka.control_topic)]
    )
    result = run_command(kafka, "dead-letters", "replay")
    assert result.returncode == 1 and "--documents-topic" in result.stderr
    assert consume(kafka, kafka.control_topic) == []


def test_a_record_that_is_no_dead_letter_is_reported_and_passed(embedded_kafka):
    kafka = embedded_kafka
    produce(kafka, kafka.dead_letters_topic, [b"stray", letter(kafka, b"{}", "empty_text")])
    result = run_command(kafka, "dead-letters", "replay")
    assert (result.returncode, result.stdout) == (1, "Replayed 1 dead letter.\n")
    assert "dead letter 0" in result.stderr


@pytest.mark.slow
def test_a_large_letter_is_compressed_or_else_named_and_passed(apache_kafka):
    kafka, repetitive, noise = apache_kafka, b"a " * 750_000, random.Random(0).randbytes(1_500_000)
    produce(
        kafka,
        kafka.dead_letters_topic,
        [letter(kafka, each, "too_large") for each in (repetitive, noise, b"{}")],
    )
    result = run_command(kafka, "dead-letters", "replay")
    assert (result.returncode, result.stdout) == (1, "Replayed 2 dead letters.\n")
    assert f"dead letter 1: {kafka.documents_topics[0]} refused it" in result.stderr
    assert [record.value for record in consume(kafka, kafka.documents_topics[0])] == [repetitive, b"{}"]
    assert listed(kafka) == []
