import asyncio
import json
import subprocess
from contextlib import contextmanager, suppress
from urllib.request import urlopen

import pytest

from stream_app.kafka import sending
from stream_app.messages.reader import DocumentReader
from stream_app.polling.destinations import DeliveryError, open_destination
from stream_app.sources.record import Record
from tests.fixtures.brokers import consume, free_port, wait_for
from tests.fixtures.pages import PAGES, TITLE
from tests.fixtures.requirements import ROOT
from tests.fixtures.web import item, rss
from tests.fixtures.workers import COMMAND, run_command


def test_once_prints_documents_and_status_tells_of_each_feed(site, tmp_path):
    good, bad = site.serve("/good", rss(item("a"))), site.url("/gone")
    opml = tmp_path / "feeds.opml"
    opml.write_text(
        f'<opml><outline xmlUrl="{bad.replace("//", "//me:secret@")}"/><outline xmlUrl="{good}"/></opml>'
    )
    state = ("--state", tmp_path / "state")
    done = run_command(None, "poll", opml, "--once", "--stdout", *state)
    assert (done.returncode, json.loads(done.stdout)["id"]) == (1, "a")
    assert done.stderr == f"muse-stream: {bad}: HTTP status 404\nSent 1 document from 2 feeds to stdout.\n"
    lines = map(json.loads, run_command(None, "poll", "--status", *state).stdout.splitlines())
    assert [(each["feed"], each["sent"], each["error"]) for each in lines] == [
        (bad, 0, "HTTP status 404"),
        (good, 1, None),
    ]


def test_two_commands_lead_from_feeds_to_a_brief(site, tmp_path):
    site.serve("/ferry", PAGES["consent banner"])
    teaser = item("a", "The ferry is back…", "<link>/ferry</link><pubDate>4 Mar 2024 06:00 GMT</pubDate>")
    flags = (
        "--once",
        "--articles",
        "--stdout",
        "--allow-address",
        "127.0.0.1",
        "--state",
        tmp_path / "state",
    )
    polled = run_command(None, "poll", site.serve("/feed", rss(teaser)), *flags)
    (tmp_path / "today.jsonl").write_text(polled.stdout, encoding="utf-8")
    brief = run_command(None, "digest", tmp_path / "today.jsonl", "--format", "html").stdout
    assert [each in brief for each in (TITLE, "sailed again", site.url("/ferry"), "cookies")] == [
        True,
        True,
        True,
        False,
    ]


def test_entries_reach_the_input_topic_once(broker, site, tmp_path):
    for items in ([item("a")], [item("b"), item("a")]):
        done = run_command(
            broker, "poll", site.serve("/", rss(*items)), "--once", "--state", tmp_path / "state"
        )
        assert done.returncode == 0, done.stderr
    assert sorted(record.key for record in consume(broker, broker.documents_topics[0])) == [b"a", b"b"]


async def test_only_an_acknowledgement_counts_as_arrival(embedded_kafka, monkeypatch):
    async def unanswered(*_):
        return asyncio.Future()

    records, messages = [Record("a", b'{"text": "Fog."}'), Record("b", b'{"text": " "}')], []
    async with open_destination(embedded_kafka, DocumentReader(), messages.append) as topic:
        assert (await topic.deliver(records), len(messages)) == (records[:1], 1)
        monkeypatch.setattr(sending, "DELIVERY_SECONDS", 0.05)
        monkeypatch.setattr(topic.sender.producer, "send", unanswered)
        with pytest.raises(DeliveryError):
            await topic.deliver(records)


@contextmanager
def running(*arguments):
    command = [*COMMAND, "poll", *map(str, arguments)]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_running_poller_follows_a_feed_past_one_that_hangs_and_serves_metrics(site, tmp_path):
    good, port = site.serve("/good", rss(item("a"))), free_port()
    flags = (
        "--stdout",
        "--interval",
        "0.1s",
        "--timeout",
        600,
        "--metrics-port",
        port,
        "--state",
        tmp_path / "state",
    )

    def counted():
        with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/metrics") as response:
            return f'muse_stream_feed_sent_total{{feed="{good}"}} 2.0' in response.read().decode()

    with running(site.serve("/slow", site.hang), good, *flags) as process:
        assert json.loads(process.stdout.readline())["id"] == "a"
        site.serve("/good", rss(item("b"), item("a")))
        wait_for(counted)
        process.terminate()
        assert [json.loads(line)["id"] for line in process.stdout] == ["b"]
        assert process.wait() == 0
