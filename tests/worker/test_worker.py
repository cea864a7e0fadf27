"""From end to end, on both brokers."""

import json

import pytest
from aiokafka.partitioner import DefaultPartitioner

from stream_app.cli.demo.stories import load_stories
from stream_app.kafka.settings import KafkaSettings
from tests.fixtures.brokers import committed_offsets, consume, end_offsets, free_port, produce, wait_for
from tests.fixtures.workers import run_command

TEXT = "The ferry left at dawn. Fog closed the strait by noon. The last boat came home at dusk."
LAST = {"type": "model", "activate": True, "model": {"format": 1, "name": "last", "weights": {"POS_L": 1}}}
BAD = {
    b"{not json": "invalid_json",
    b'{"text": "\xff"}': "invalid_encoding",
    b'{"id": "no text"}': "empty_text",
    b'{"text": " \\n"}': "empty_text",
    b'{"text": "Fine.", "options": {"max_words": -1}}': "invalid_option",
    None: "empty_text",
}


def document(**fields):
    return json.dumps({"text": TEXT, **fields}).encode()


def summaries(kafka, count):
    records = consume(kafka, kafka.summaries_topic, count)
    return {json.loads(record.value)["id"]: record for record in records}


def test_documents_become_summaries_and_dead_letters(broker, start_worker):
    topic, trace = broker.documents_topics[0], ("traceparent", b"00-4bf92f35-00f067aa-01")
    stories = [json.dumps(story).encode() for story in load_stories()]
    produce(broker, topic, [{"value": value, "key": b"bad"} for value in BAD], partition=0, headers=[trace])
    odd = [
        {"value": document(), "key": b"keyed"},
        {"value": document()},
        {"value": document(), "key": b"\xff"},
    ]
    produce(broker, topic, [*odd, *stories], partition=0, headers=[trace, ("source.offset", b"forged")])
    worker = start_worker(broker)

    found = summaries(broker, len(stories) + len(odd))
    offline = run_command(None, "summarize", stdin=b"\n".join(stories).decode()).stdout.encode().splitlines()
    assert [found[story["id"]].value for story in load_stories()] == offline
    assert [found[name].key for name in ("keyed", f"{topic}:0:7", f"{topic}:0:8")] == [
        b"keyed",
        f"{topic}:0:7".encode(),
        b"\xff",
    ]
    source = [("source.topic", topic.encode()), ("source.partition", b"0"), ("source.offset", b"6")]
    assert list(found["keyed"].headers) == [trace, *source]
    assert all(r.partition == DefaultPartitioner()(r.key, range(6), []) for r in found.values())

    dead = consume(broker, broker.dead_letters_topic, len(BAD))
    assert {record.value: dict(record.headers)["error.code"].decode() for record in dead} == BAD
    assert all(r.key == b"bad" and r.headers[0] == trace and dict(r.headers)["error.message"] for r in dead)

    wait_for(lambda: committed_offsets(broker) == end_offsets(broker, topic))
    assert worker.metric("muse_stream_documents_total", outcome="summarized", script="Hebr") == 1
    assert worker.metric("muse_stream_dead_letters_total", code="empty_text") == 3
    assert worker.metric("muse_stream_latency_seconds_count") == len(found) + len(BAD)
    assert worker.stop() == 0
    assert all(json.loads(line)["message"] for line in worker.log.splitlines())
    assert "ferry" not in worker.log and "not json" not in worker.log


def test_the_control_topic_swaps_the_model(broker, start_worker):
    worker = start_worker(broker, "--max-sentences", 1, "--model", "lead")
    produce(broker, broker.documents_topics[0], [document(id="before")])
    assert json.loads(summaries(broker, 1)["before"].value)["summary"] == "The ferry left at dawn."

    produce(broker, broker.control_topic, [json.dumps(LAST).encode(), b"junk"])
    wait_for(lambda: worker.metric("muse_stream_control_refusals_total"))
    produce(broker, broker.documents_topics[0], [document(id="after")])
    after = json.loads(summaries(broker, 2)["after"].value)
    assert after["summary"] == "The last boat came home at dusk."
    assert worker.wait_ready() == {"broker": broker.broker, "model": after["model"]}
    assert json.loads(worker.http("/v1/summarize", document(id="after"))[1]) == after


def test_an_embedded_worker_prints_its_address_for_any_client(start_worker):
    worker = start_worker(None, "--embedded")
    kafka = KafkaSettings(broker=worker.wait_ready()["broker"])
    assert kafka.broker in worker.log.splitlines() and "keeps nothing" in worker.log
    produce(kafka, "muse.documents", [document(id=1)])
    assert list(summaries(kafka, 1)) == [1]
    assert worker.stop() == 0


def test_without_a_broker_it_waits_and_is_not_ready(start_worker):
    worker = start_worker(KafkaSettings(broker=f"127.0.0.1:{free_port()}"), ready=False)
    wait_for(lambda: "cannot reach a broker" in worker.log)
    statuses = [worker.http("/healthz")[0], worker.http("/readyz")[0], worker.http("/v1/summarize", b"{}")[0]]
    assert statuses == [200, 503, 503]

    second = run_command(None, "worker", "--embedded", "--http-port", worker.port)
    assert second.returncode == 1 and f"cannot listen on 127.0.0.1:{worker.port}" in second.stderr
    assert worker.stop() == 0


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--embedded", "--processes", "2"], "need Apache Kafka"),
        (["--embedded", "--broker", "127.0.0.1:1"], "not both"),
        (["--embedded", "--model", "absent.json"], "absent.json"),
    ],
)
def test_a_mistake_gets_one_line(flags, cause):
    result = run_command(None, "worker", "--http-port", 0, *flags)
    assert result.returncode == 1 and result.stdout == ""
    assert cause in result.stderr and result.stderr.count("\n") == 1
