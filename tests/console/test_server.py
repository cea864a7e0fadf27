"""The console as a process, asked over HTTP. No worker runs: the tests write what one would."""

import gzip
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from stream_app.console.app import STATIC
from stream_app.console.explain.analysis_pool import MAX_JOBS, AnalysisPool
from stream_app.errors import UserError
from stream_app.kafka.embedded import EmbeddedBroker
from stream_app.kafka.settings import KafkaSettings
from stream_app.models.model_file import read_model_file
from tests.fixtures.brokers import consume, produce, wait_for
from tests.fixtures.console import ConsoleProcess, send, summary_record
from tests.fixtures.workers import kafka_flags, run_command

LEAD, TEXTRANK = (read_model_file(name).id for name in ("lead", "textrank"))
MARKING = ("add", "upload", "remove", "restore", "choose", "finish", "reopen", "rename", "decide")
CHANGES = ("activate", "rollback", "watchlists/save", *(f"marking/{name}" for name in MARKING))


@pytest.fixture(scope="module")
def kafka():
    with EmbeddedBroker() as embedded:
        kafka = KafkaSettings(broker=embedded.address)
        document = {"value": b'{"story": {"body": "The pier is open."}}', "partition": 0}
        produce(kafka, kafka.documents_topics[0], [document])
        yield kafka


@pytest.fixture(scope="module")
def console(kafka, tmp_path_factory):
    flags = (*kafka_flags(kafka), "--field", "text=story.body", "--max-document-bytes", 100_000)
    with ConsoleProcess(tmp_path_factory.mktemp("console"), "console", *flags) as console:
        wait_for(lambda: console.get("status")["up"])
        yield console


def explain_item(console, kafka, id_, topic="muse.documents", offset=0, **fields):
    headers = [
        ("source.topic", topic.encode()),
        ("source.partition", b"0"),
        ("source.offset", b"%d" % offset),
    ]
    produce(kafka, kafka.summaries_topic, [summary_record(id_, **fields)], headers=headers)
    return console.post("explain", item=console.wait_for_item(id_)["item"])


def test_an_item_is_explained_from_its_mapped_document_by_the_model_that_it_names(console, kafka):
    answer = explain_item(console, kafka, "mapped", model=LEAD)
    assert answer["document"]["sentences"][0]["runs"] == [["The pier is open.", False]]
    (column,) = answer["columns"]
    assert (column["model"], column["ranks"], column["differs"]) == (LEAD, {"0": 1}, False)


def test_what_the_worker_sent_is_shown_when_the_console_cannot_repeat_it(console, kafka):
    (unknown,) = explain_item(console, kafka, "unpublished")["columns"]
    assert "no model 'own@00000000' is published" in unknown["problem"]
    (shorter,) = explain_item(console, kafka, "shorter", model=LEAD, summary="The pier")["columns"]
    assert (unknown["summary"], shorter["summary"], shorter["differs"]) == (
        "The pier is open.",
        "The pier",
        True,
    )


def test_a_document_that_is_gone_or_on_another_topic_is_reported(console, kafka):
    assert "the document is gone" in explain_item(console, kafka, "gone", offset=99)["error"]["message"]
    assert "--documents-topic" in explain_item(console, kafka, "odd", kafka.control_topic)["error"]["message"]
    assert explain_item(console, kafka, "replaced", text="The road is shut.")["error"]["code"] == "gone"
    assert console.post("explain", item="77-0")["error"]["code"] == "gone"


def test_an_example_is_read_only_from_an_input_topic_and_only_while_it_is_the_same_record(console, kafka):
    time = consume(kafka, "muse.documents", 1)[0].timestamp
    assert "document" in console.post("explain", example=f"muse.documents:0:0:{time}")
    assert console.post("explain", example=f"muse.documents:0:0:{time - 1}")["error"]["code"] == "gone"
    assert "--documents-topic" in console.post("explain", example="muse.control:0:0:0")["error"]["message"]


def test_lag_counts_what_no_worker_has_taken(console, kafka):
    send(kafka, {}, {})
    assert wait_for(lambda: console.get("status")["lag"] == 3)


@pytest.mark.parametrize("path", CHANGES)
def test_every_change_needs_the_token_and_refuses_another_site(console, path):
    assert console.http(f"api/{path}", b"{}")[0] == 401
    assert (
        console.http(f"api/{path}", b"{}", {**console.authorized, "Origin": "http://news.example"})[0] == 403
    )
    assert console.http(f"api/{path}", b"{}", console.authorized)[0] == 400


def test_reading_is_free_only_under_a_loopback_name(console):
    assert console.http("api/feed")[0] == 200
    assert console.http("api/feed", headers={"Host": "news.example"})[0] == 401
    assert console.token not in console.log


def test_of_two_people_who_roll_back_at_once_only_one_does(console):
    console.post("activate", model=LEAD, replaces=None)
    console.post("activate", model=TEXTRANK, replaces=LEAD)
    with ThreadPoolExecutor(2) as people:
        answers = list(people.map(lambda _: console.post("rollback", replaces=TEXTRANK), range(2)))
    assert sorted("error" in answer for answer in answers) == [False, True]
    assert console.get("rollout")["default"] == LEAD


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 400, "not JSON"),
        (b"[" * 50_000, 400, "not JSON"),
        (b'{"text": " "}', 400, "is empty"),
        (b'{"text": 1}', 400, "text: "),
        (b'{"item": "-1"}', 400, "its item is not one"),
        (b'{"text": "Hi.", "model": "\\ud800"}', 400, "model: "),
        (b'{"text": "%s"}' % (b"a" * 100_001), 400, "limit of 100000 bytes"),
        (b'{"text": "%s"}' % (b"It is so. " * 2001), 400, "2,001 sentences"),
        (b" " * 300_001, 413, "limit of 300,000 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_question_is_refused_with_its_cause(console, body, status, cause):
    answer = console.http("api/explain", body)
    assert answer[0] == status
    assert cause in json.loads(answer[1])["error"]["message"]


async def test_the_queue_of_documents_is_bounded():
    analysis_pool = AnalysisPool()
    places = [analysis_pool.reserve() for _ in range(MAX_JOBS + 1)]
    for place in places[:-1]:
        await place.__aenter__()
    with pytest.raises(UserError, match="try again"):
        await places[-1].__aenter__()


def test_an_uploaded_corpus_names_its_bad_lines_and_keeps_the_rest(console):
    body = gzip.compress(b'\xef\xbb\xbf{"text": "One boat."}\r\n{oops\r\n{"text": "Two boats."}\r\n')
    answer = json.loads(console.http("api/marking/upload?name=boats.jsonl.gz", body, console.authorized)[1])
    assert (answer["read"], answer["new"]) == (2, 2)
    assert answer["problems"][0].startswith("boats.jsonl.gz, line 2: ")


def test_the_pages_allow_nothing_from_elsewhere_and_parse_no_markup(console):
    assert "default-src 'none'" in console.http("")[2]["Content-Security-Policy"]
    for script in STATIC.rglob("*.js"):
        assert console.http(f"static/{script.relative_to(STATIC).as_posix()}")[0] == 200
        assert not any(
            sink in script.read_text("utf-8") for sink in ("innerHTML", "outerHTML", "AdjacentHTML")
        )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "env", "cause"),
    [
        ((), {"MUSE_STREAM_TOKEN": "short"}, "16 to 512"),
        (("--extract-words", "100-95"), {}, "MIN-MAX"),
        (("--marks", "pyproject.toml"), {}, "not a database"),
    ],
)
def test_a_wrong_setting_gets_one_line(flags, env, cause):
    done = run_command(None, "console", "--http-port", 0, *flags, env=env)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr


def test_the_demo_serves_the_console_and_the_worker_on_one_port(tmp_path):
    with ConsoleProcess(tmp_path, "demo", "--serve") as demo:
        assert b"<title>muse-stream" in demo.http("")[1]
        assert [demo.http(path)[0] for path in ("healthz", "readyz", "metrics")] == [200] * 3
        assert json.loads(demo.http("v1/summarize", b'{"text": "Hello."}')[1])["summary"] == "Hello."
        item = demo.wait_for_item("en-ferry-1")
        assert (item["source"], item["lang"], item["watchlist"]) == ("harbour-wire", "en", ["Marrow Island"])
        assert demo.post("explain", item=item["item"])["columns"][0]["differs"] is False
        demo.process.terminate()
        assert demo.process.wait(60) == 0
        assert "Traceback" not in demo.log
