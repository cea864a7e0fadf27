import asyncio
import json
from contextlib import ExitStack

import pytest

from stream_app.errors import UserError
from stream_app.kafka import pacing, reader, sending
from stream_app.kafka.embedded import EmbeddedBroker
from stream_app.kafka.following import open_follower
from stream_app.kafka.sending import open_sender
from stream_app.kafka.settings import KafkaSettings
from stream_app.messages.reader import DocumentReader
from stream_app.sources.record import Record
from tests.fixtures.brokers import consume, produce
from tests.fixtures.workers import run_command


def documents_on(kafka):
    return {record.key: record.value for record in consume(kafka, kafka.documents_topics[0])}


def test_send_delivers_good_records_as_they_are_and_names_the_bad(broker, tmp_path):
    path = tmp_path / "feed.jsonl"
    path.write_text('{"id": 5, "text": "A", "extra": 1.10}\nnonsense\n{"text": "B"}\n')
    done = run_command(broker, "send", path)
    assert done.returncode == 1
    assert "feed.jsonl, line 2: not valid JSON" in done.stderr
    assert "Sent 2 documents" in done.stderr
    expected = {b"5": b'{"id": 5, "text": "A", "extra": 1.10}', f"{path}:3".encode(): b'{"text": "B"}'}
    assert documents_on(broker) == expected


def test_send_maps_fields_and_leaves_piped_documents_for_the_worker_to_name(embedded_kafka):
    line = '{"a": {"body": "A"}, "options": {"ratio": 0.5}, "meta": [1.10]}'
    assert run_command(embedded_kafka, "send", "--field", "text=a.body", stdin=line).returncode == 0
    assert documents_on(embedded_kafka) == {None: b'{"text":"A","options":{"ratio":0.5},"meta":[1.10]}'}


@pytest.mark.slow
def test_a_record_that_the_broker_refuses_costs_no_other(apache_kafka):
    lines = [json.dumps({"id": "same", "text": text}) for text in ("A", "x" * 2_000_000, "B")]
    done = run_command(apache_kafka, "send", "--max-document-bytes", 3_000_000, stdin="\n".join(lines))
    assert done.returncode == 1
    assert "line 2: the broker refused it" in done.stderr
    values = [record.value.decode() for record in consume(apache_kafka, apache_kafka.documents_topics[0])]
    assert values == [lines[0], lines[2]]


@pytest.mark.slow
def test_send_waits_for_the_worker_so_that_the_embedded_broker_drops_nothing(embedded_kafka, start_worker):
    start_worker(embedded_kafka)
    line = json.dumps({"id": "one partition", "text": "The ferry is late.", "padding": "x" * 100_000})
    done = run_command(embedded_kafka, "send", stdin="\n".join([line] * 200))
    assert (done.returncode, done.stderr) == (0, "Sent 200 documents to muse.documents.\n")
    assert len(consume(embedded_kafka, embedded_kafka.summaries_topic, at_least=200)) == 200


async def test_send_warns_when_no_worker_empties_the_embedded_broker(embedded_kafka, monkeypatch):
    monkeypatch.setattr(pacing, "PATIENCE_SECONDS", 0.1)
    reports = []
    async with open_sender(embedded_kafka, DocumentReader(), reports.append) as sender:
        await sender.send_all(Record("f", {"text": "x" * 500_000}, line) for line in range(1, 20))
    assert sender.sent == 19
    assert ["no worker is reading" in report for report in reports] == [True]


def test_a_rate_spaces_the_documents(embedded_kafka):
    run_command(embedded_kafka, "send", "--rate", 20, stdin='{"text": "A"}\n' * 8)
    times = [record.timestamp for record in consume(embedded_kafka, embedded_kafka.documents_topics[0])]
    assert len(times) == 8
    assert max(times) - min(times) >= 250


def test_tail_prints_json_lines_whatever_the_topic_holds(broker):
    values = [b'{"summary":\r\n"A"}', b"\xff", None, b'{"summary": "B"}', b'{"summary": "C"}']
    produce(broker, broker.summaries_topic, values, partition=0, key=b"k")
    done = run_command(broker, "tail", "--count", 2)
    assert (done.returncode, done.stdout) == (0, '{"summary": "A"}\n{"summary": "B"}\n')
    assert done.stderr.count("not a summary") == 2


async def first_records(follower):
    async with asyncio.timeout(60):
        while not (records := await follower.poll()):
            pass
    return records


async def test_only_new_skips_what_the_topic_holds(broker):
    await asyncio.to_thread(produce, broker, broker.summaries_topic, [b"old"])
    async with open_follower(broker, broker.summaries_topic, pytest.fail, only_new=True) as follower:
        await asyncio.to_thread(produce, broker, broker.summaries_topic, [b"new"])
        assert [record.value for record in await first_records(follower)] == [b"new"]


async def test_records_that_the_broker_dropped_are_reported(embedded_kafka):
    topic, reports = embedded_kafka.summaries_topic, []
    await asyncio.to_thread(produce, embedded_kafka, topic, [b"x" * 500_000] * 14, partition=0)
    async with open_follower(embedded_kafka, topic, reports.append) as follower:
        first = (await first_records(follower))[0].offset
    assert reports == [f"the broker has dropped offsets 0 to {first - 1} of {topic}, partition 0"]


@pytest.fixture
def fragile():
    """Settings for an embedded broker, and a function that stops it."""
    with ExitStack() as stack:
        yield KafkaSettings(broker=stack.enter_context(EmbeddedBroker()).address), stack.close


@pytest.mark.slow
async def test_tail_says_when_the_broker_is_gone(fragile, monkeypatch):
    monkeypatch.setattr(reader, "REFRESH_SECONDS", 0.1)
    (kafka, stop_broker), reports = fragile, []
    async with asyncio.timeout(60), open_follower(kafka, kafka.summaries_topic, reports.append) as follower:
        await follower.poll()
        assert not reports
        stop_broker()
        while not reports:
            await follower.poll()
    assert reports == ["lost the broker; still trying"]


@pytest.mark.slow
async def test_send_fails_when_the_broker_is_gone(fragile, monkeypatch):
    kafka, stop_broker = fragile
    with pytest.raises(UserError, match="after 1 doc"):
        async with open_sender(kafka, DocumentReader(), pytest.fail) as sender:
            await sender.send([Record("f", {"text": "A"}, 1)])
            stop_broker()
            monkeypatch.setattr(sending, "DELIVERY_SECONDS", 0.3)
            await sender.send([Record("f", {"text": "B"}, 2)])
