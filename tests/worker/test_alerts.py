import asyncio
import json

import pytest

from stream_app import Entry, Watchlist, load_model
from stream_app.errors import UserError
from stream_app.kafka.settings import KafkaSettings
from stream_app.messages.alert import MAX_SENTENCE_CHARS, build_alerts
from stream_app.messages.document import Document
from stream_app.pipeline import Pipeline
from stream_app.worker.settings import WorkerSettings
from tests.control.test_commands import run
from tests.fixtures.brokers import consume, produce, wait_for
from tests.fixtures.control import write_control
from tests.fixtures.webhooks import Server, committed, notifying, send

DOCUMENT = {
    "id": "a-1",
    "title": "Velmar buys a ferry",
    "text": "The sale closed on Monday. Ada Quill signed for Velmar.\nIt rained.",
    "url": "https://example.org/a-1",
    "published": "2031-05-04T10:00:00Z",
}
ENTRIES = [Entry("Velmar", list="acme"), Entry("Ada Quill", list="people"), Entry("ferry", list="acme")]


def alerts(document, entries=ENTRIES):
    result = Pipeline(load_model("lead"), watchlist=Watchlist(entries)).run(Document.checked(document))
    return list(build_alerts(result.message, result.analyzed.text, result.matches.hits))


def test_each_list_gets_its_own_entries_with_their_sentences():
    acme, people = alerts(DOCUMENT)
    assert [(each["list"], [entry["name"] for entry in each["entries"]]) for each in (acme, people)] == [
        ("acme", ["Velmar", "ferry"]),
        ("people", ["Ada Quill"]),
    ]
    assert acme["entries"][0]["hits"] == [
        {"field": "title", "start": 0, "end": 6, "form": "Velmar", "sentence": "Velmar buys a ferry"},
        {
            "field": "text",
            "start": 48,
            "end": 54,
            "form": "Velmar",
            "sentence": "Ada Quill signed for Velmar.",
        },
    ]
    assert (acme["url"], acme["published"], acme["truncated"]) == (
        DOCUMENT["url"],
        DOCUMENT["published"],
        False,
    )
    assert acme["headline"]


def test_the_key_tells_alerts_apart_and_is_the_same_on_a_second_run():
    documents = (DOCUMENT, DOCUMENT | {"id": "a-2"}, DOCUMENT | {"text": DOCUMENT["text"] + " More."})
    keys = [alert["key"] for document in documents for alert in alerts(document)]
    assert len(set(keys)) == 6 and keys[:2] == [alert["key"] for alert in alerts(DOCUMENT)]


def test_an_alert_stays_small_and_names_every_entry():
    entries = [Entry(f"Name{n}") for n in range(20)]
    text = f"{'я' * 2000} {' '.join(each.name for each in entries[:-1])} {'я' * 2000}. " * 50 + "Name19."
    (alert,) = alerts({"text": text}, entries)
    assert alert["truncated"] and len(json.dumps(alert, ensure_ascii=False).encode()) < 300_000
    for entry in alert["entries"]:
        assert entry["name"] in entry["hits"][0]["sentence"]
        assert len(entry["hits"][0]["sentence"]) <= MAX_SENTENCE_CHARS + 2


def test_the_alerts_topic_is_used_only_when_asked_for():
    kafka = KafkaSettings(documents_topics=("muse.alerts",))
    assert WorkerSettings(kafka).topics == kafka.topics
    with pytest.raises(UserError, match="two roles"):
        WorkerSettings(kafka, alerts=True)


async def test_reprints_on_the_stream_are_one_alert_with_stories(embedded_kafka, start_worker):
    kafka, text = (
        embedded_kafka,
        DOCUMENT["text"] + " The ferry carries 300 people across the strait each day.",
    )
    await write_control(kafka, {"type": "entries", "lists": ["acme"], "entries": [{"name": "Velmar"}]})
    await asyncio.to_thread(start_worker, kafka, "--alerts", "--stories")
    reprints = [DOCUMENT | {"id": n, "text": text, "url": f"https://example.org/{n}"} for n in range(40)]
    await send(kafka, *reprints, topic=kafka.documents_topics[0])
    async with Server() as server, notifying(kafka, server, stories=True):
        await committed(kafka, 40)
    assert [json.loads(each.body)["id"] for each in server.requests] == [0]


def test_a_worker_sends_alerts_counts_hits_and_tail_filters(broker, request, start_worker, tmp_path):
    (tmp_path / "names.csv").write_text("name,list\nVelmar,acme\nAda Quill,people\nnobody,idle\n")
    run(broker, "watchlist", "set", tmp_path / "names.csv")
    has_transactions = "apache" in request.node.name
    worker = start_worker(broker, "--alerts", "--model", "lead", *["--exactly-once"] * has_transactions)
    documents = [
        {"id": "quiet", "text": "Nothing happened."},
        {"id": "a-0", "text": "Velmar grew."},
        DOCUMENT,
    ]
    produce(broker, broker.documents_topics[0], [json.dumps(each).encode() for each in documents], key=b"k")
    sent = [json.loads(record.value) for record in consume(broker, broker.alerts_topic, at_least=3)]
    assert [(each["id"], each["list"]) for each in sent] == [
        ("a-0", "acme"),
        ("a-1", "acme"),
        ("a-1", "people"),
    ]
    wait_for(lambda: worker.metric("muse_stream_watchlist_hits_total", list="acme") == 2)
    assert worker.metric("muse_stream_documents_total") == 3
    for name in ("people", "ada quill"):
        (line,) = run(broker, "tail", "--watch", name, "--count", 1)
        assert json.loads(line)["id"] == "a-1"
