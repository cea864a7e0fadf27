"""`notify` against a server of the test's own, on loopback."""

import asyncio
import base64
import hmac
import json
import logging
import os
import subprocess
import time
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace

import pytest
from aiohttp import web

from stream_app.errors import UserError
from stream_app.kafka.clients import open_producer
from stream_app.kafka.reader import open_reader
from stream_app.kafka.topics import ensure_topics
from stream_app.notify import notifier
from stream_app.notify.notifier import Notifier, NotifySettings
from stream_app.notify.webhook import Webhook
from tests.fixtures.brokers import free_port
from tests.fixtures.control import until
from tests.fixtures.requirements import ROOT
from tests.fixtures.workers import COMMAND, kafka_flags

SECRET_PATH = "/hooks/hush-hush"


def alert(number, **fields):
    hit = {"field": "text", "start": 0, "end": 6, "form": "Velmar", "sentence": "Velmar grew."}
    entries = [{"name": "Velmar", "hits": [hit]}]
    message = {"schema": 1, "key": f"k{number}", "id": number, "list": "acme", "entries": entries}
    return message | {"truncated": False, "headline": "Velmar grew"} | fields


async def send(kafka, *values, topic=None):
    await ensure_topics(kafka, topic := topic or kafka.alerts_topic)
    async with open_producer(kafka) as producer:
        for value in values:
            encoded = value if isinstance(value, bytes) else json.dumps(value).encode()
            await producer.send_and_wait(topic, encoded, partition=0)


class Server:
    """Answers each key with the responses that are scripted for it, and then with 200."""

    def __init__(self, **script):
        self.script, self.requests, self.accepted, self.port = script, [], [], free_port()
        self.url = f"http://127.0.0.1:{self.port}{SECRET_PATH}"

    async def __aenter__(self):
        self._runner = web.ServerRunner(web.Server(self._answer, access_log=None))
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def _answer(self, request):
        key, body = request.headers["Idempotency-Key"], await request.read()
        self.requests.append(
            SimpleNamespace(key=key, body=body, headers=request.headers, at=time.monotonic())
        )
        if self.script.get(key):
            status, headers = self.script[key].pop(0)
            return web.Response(status=status, headers=headers, text=request.path)
        self.accepted.append(key)
        return web.Response()


@asynccontextmanager
async def notifying(kafka, server, secret=None, group="g", **settings):
    running = Notifier(NotifySettings(kafka, group, **settings), Webhook(server.url, secret)).run()
    task = asyncio.create_task(running)
    try:
        yield
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


async def committed(kafka, offset, group="g"):
    async with asyncio.timeout(60), open_reader(kafka, kafka.alerts_topic, group_id=group) as reader:
        while await reader.consumer.committed(reader.partitions[0]) != offset:
            await asyncio.sleep(0.02)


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
