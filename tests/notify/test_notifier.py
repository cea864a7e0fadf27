"""`notify` against a server of the test's own, on loopback."""

import asyncio
import base64
import hmac
import json
import logging
import os
import subprocess

import pytest

from stream_app.errors import UserError
from stream_app.notify import notifier, story_filter
from stream_app.notify.webhook import Webhook
from tests.fixtures.control import until
from tests.fixtures.requirements import ROOT
from tests.fixtures.webhooks import Server, alert, committed, notifying, send
from tests.fixtures.workers import COMMAND, kafka_flags


@pytest.fixture(autouse=True)
def short_delays(monkeypatch):
    monkeypatch.setattr(notifier, "FIRST_RETRY_SECONDS", 0.01)
    monkeypatch.setattr(notifier, "FIRST_RESEND_SECONDS", 0.1)


async def test_alerts_are_posted_in_order_signed_and_filtered(embedded_kafka):
    await send(embedded_kafka, alert(1), b"junk", alert(2, key="a\r\nb"), alert(3, list="other"), alert(4))
    secret = "whsec_" + base64.b64encode(b"key").decode()
    async with Server() as server, notifying(embedded_kafka, server, secret, watch=["ACME"]):
        await committed(embedded_kafka, 5)
    assert [json.loads(each.body) for each in server.requests] == [alert(1), alert(4)]
    first = server.requests[0]
    signed = f"k1.{first.headers['webhook-timestamp']}.".encode() + first.body
    signature = base64.b64encode(hmac.digest(b"key", signed, "sha256")).decode()
    assert (first.headers["webhook-id"], first.headers["webhook-signature"]) == ("k1", f"v1,{signature}")


async def test_it_waits_for_a_server_that_is_down_or_asks_for_a_pause(embedded_kafka, caplog):
    await send(embedded_kafka, alert(1), alert(2))
    server = Server(k1=[(429, {"Retry-After": "1"}), (503, {}), *[(429, {"Retry-After": "junk"})] * 2])
    async with notifying(embedded_kafka, server):
        await until(lambda: caplog.text.count("no connection") >= notifier.ATTEMPTS)
        async with server:
            await until(lambda: len(server.accepted) == 2)
    assert [each.key for each in server.requests] == ["k1"] * 5 + ["k2"]
    assert server.requests[1].at - server.requests[0].at >= 1
    assert "kept in" not in caplog.text


async def test_an_alert_that_is_not_taken_blocks_nothing_and_is_offered_again(broker, caplog):
    caplog.set_level(logging.DEBUG, "stream_app")
    await send(broker, *map(alert, range(1, 5)))
    never = {"k1": [(400, {})] * 999, "k2": [(500, {})] * 999, "k3": [(307, {"Location": "/moved"})] * 999}
    async with Server(**never) as server:
        async with notifying(broker, server):
            await committed(broker, 4)
        assert server.accepted == ["k4"]
        server.script.clear()
        async with notifying(broker, server):
            await until(lambda: len(set(server.accepted)) == 4)
    assert server.accepted.count("k4") == 1
    assert "HTTP 400" in caplog.text and "hush" not in caplog.text


async def test_only_new_skips_at_the_first_start_alone(embedded_kafka):
    await send(embedded_kafka, alert(1))
    async with Server() as server:
        async with notifying(embedded_kafka, server, only_new=True):
            await committed(embedded_kafka, 1)
        await send(embedded_kafka, alert(2))
        async with notifying(embedded_kafka, server, only_new=True):
            await until(lambda: server.accepted)
    assert server.accepted == ["k2"]


async def test_with_stories_reprints_are_one_alert(embedded_kafka, monkeypatch):
    def event(number, story, new=(), merged=()):
        sentences = [{"start": 0, "end": 1, "text": text} for text in new]
        fields = {
            "id": number,
            "story": story,
            "copy_of": None,
            "merged": merged,
            "size": 1,
            "new": sentences,
        }
        return {"schema": 1, "headline": "", "summary": "", **fields}

    monkeypatch.setattr(story_filter, "LATEST_SECONDS", 8)
    kafka, other_entry = embedded_kafka, [{"name": "Ada", "hits": []}]
    alerts = [alert(1), alert(2), alert(3), alert(4, list="other"), alert(5, entries=other_entry)]
    events = [event(1, "a"), event(2, "a"), event(3, "a", new="x"), event(4, "a"), event(5, "a")]
    await send(kafka, *events, b"junk", topic=kafka.stories_topic)
    await send(kafka, *alerts)
    async with Server() as server, notifying(kafka, server, stories=True):
        await committed(kafka, 5)
        # The event of 6 comes after its alert, and that of 7 never comes.
        await send(kafka, alert(6))
        await send(kafka, event(6, "b", merged=["a"]), topic=kafka.stories_topic)
        await committed(kafka, 6)
        monkeypatch.setattr(story_filter, "LATEST_SECONDS", 0.1)
        await send(kafka, alert(7))
        await committed(kafka, 7)
    assert server.accepted == ["k1", "k3", "k4", "k5", "k7"]


async def test_the_command_posts_chat_messages_and_stops_on_sigterm(embedded_kafka):
    await send(embedded_kafka, alert(1))
    async with Server(k1=[(500, {})]) as server:
        process = await asyncio.create_subprocess_exec(
            *COMMAND,
            *("notify", "--format", "slack", *kafka_flags(embedded_kafka)),
            env=os.environ | {"MUSE_STREAM_WEBHOOK": server.url},
            cwd=ROOT,
            stderr=subprocess.PIPE,
        )
        try:
            await until(lambda: server.accepted or process.returncode is not None)
        finally:
            process.terminate()
            _, log = await process.communicate()
    assert process.returncode == 0 and b"HTTP 500" in log and b"hush" not in log
    assert json.loads(server.requests[-1].body)["text"].startswith("*Velmar* (acme)")


@pytest.mark.parametrize("url", ["hush", "ftp://127.0.0.1/hush", "http://[hush", "http://127.0.0.1:hush/"])
def test_a_wrong_url_is_refused_and_not_quoted(url):
    with pytest.raises(UserError, match="--webhook must be") as refusal:
        Webhook(url)
    assert "hush" not in str(refusal.value)
