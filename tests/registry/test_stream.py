import json

import pytest
from confluent_kafka.schema_registry.avro import AvroDeserializer

from stream_app import summarize
from stream_app.messages.codecs.framing import header
from tests.fixtures.brokers import committed_offsets, consume, end_offsets, produce, wait_for
from tests.fixtures.registry import record
from tests.fixtures.workers import run_command

TEXT = "The ferry left Port Eldon on Monday. It rained."
ARTICLE = record("Article", id="long", body="string", meta={"type": "map", "values": "long"})


def article(number, text=TEXT):
    return {"id": number, "body": text, "meta": {"views": 3}}


def ids(records):
    return [json.loads(each.value)["id"] for each in records]


@pytest.mark.slow
@pytest.mark.parametrize("flags", [(), ("--exactly-once",)])
def test_a_registry_that_is_down_stalls_one_partition_and_loses_nothing(
    apache_kafka, registry, start_worker, flags
):
    kafka, topic = apache_kafka, apache_kafka.documents_topics[0]
    avro = [registry.avro(ARTICLE, article(number)) for number in (2, 3)]
    plain = [json.dumps(article(number)).encode() for number in (1, 4, 5)]
    worker = start_worker(
        kafka, "--schema-registry", registry.url, "--field", "text=body", "--stall-timeout", 3, *flags
    )
    registry.failure = 503
    produce(kafka, topic, [plain[0], *avro, plain[1]], partition=0)
    wait_for(lambda: b"schema registry" in worker.http("/healthz")[1])
    assert (worker.http("/healthz")[0], worker.http("/readyz")[0]) == (503, 503)
    assert worker.http("/v1/summarize", avro[0])[0] == 503
    produce(kafka, topic, plain[2:], partition=1)
    wait_for(lambda: committed_offsets(kafka) == {0: 1, 1: 1})
    assert sorted(ids(consume(kafka, kafka.summaries_topic, 2))) == [1, 5]
    assert worker.metric("muse_stream_lag") == 3

    registry.failure = None
    wait_for(lambda: committed_offsets(kafka) == {0: 4, 1: 1})
    assert sorted(ids(consume(kafka, kafka.summaries_topic, 5))) == [1, 2, 3, 4, 5]
    assert not end_offsets(kafka, kafka.dead_letters_topic)
    wait_for(lambda: worker.http("/healthz")[0] == worker.http("/readyz")[0] == 200)


def test_avro_goes_in_and_out_and_the_commands_read_it(embedded_kafka, registry, start_worker):
    kafka, flag = embedded_kafka, ("--schema-registry", registry.url)
    start_worker(kafka, *flag, "--field", "text=body", "--summaries-format", "avro")
    good, blank = (registry.avro(ARTICLE, article(7, text)) for text in (TEXT, " "))
    produce(kafka, kafka.documents_topics[0], [good, blank, good[:-3], header(99)], partition=0)

    expected = summarize({"id": 7, "text": TEXT, "meta": {"views": 3}})
    [summary] = consume(kafka, kafka.summaries_topic, 1)
    written = AvroDeserializer(registry.client())(summary.value)
    present = {name: value for name, value in written.items() if value is not None}
    assert present == expected | {"meta": '{"views":3}'}
    assert f"{kafka.summaries_topic}-value" in registry.subjects
    assert json.loads(run_command(kafka, "tail", "--count", 1, *flag).stdout) == expected

    consume(kafka, kafka.dead_letters_topic, 3)
    letters = [*map(json.loads, run_command(kafka, "dead-letters", "list", *flag).stdout.splitlines())]
    assert [each["code"] for each in letters] == ["empty_text", "invalid_payload", "unknown_schema"]
    assert json.loads(letters[0]["preview"]) == article(7, " ")


@pytest.mark.slow
def test_a_replay_after_the_flag_is_added_reaches_the_console(
    apache_kafka, registry, start_worker, start_console
):
    kafka, flags = apache_kafka, ("--schema-registry", registry.url, "--field", "text=body")
    worker = start_worker(kafka)
    schema = record("Article", id="string", body="string")
    produce(kafka, kafka.documents_topics[0], [registry.avro(schema, {"id": "a-17", "body": TEXT})])
    [letter] = consume(kafka, kafka.dead_letters_topic, 1)
    assert b"--schema-registry" in dict(letter.headers)["error.message"]
    assert worker.stop() == 0

    assert run_command(kafka, "dead-letters", "replay", *flags[:2]).stdout == "Replayed 1 dead letter.\n"
    start_worker(kafka, *flags, "--summaries-format", "avro", ready=False)
    console = start_console(kafka, *flags)
    item = console.wait_for_item("a-17")["item"]
    wait_for(lambda: console.get("status")["up"])
    assert "It rained." in json.dumps(console.post("explain", item=item))
    [listed] = wait_for(lambda: console.get("status")["dead_letters"])
    assert json.loads(console.get("dead-letter", item=listed["item"])["value"])["body"] == TEXT
