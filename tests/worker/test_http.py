import asyncio
import json
import socket
from contextlib import ExitStack

import pytest
from aiohttp import web

from stream_app.worker import http
from stream_app.worker.http import MAX_REQUESTS
from tests.fixtures.backlog import numbered
from tests.fixtures.brokers import wait_for
from tests.fixtures.workers import WorkerProcess


@pytest.fixture(scope="module")
def worker(tmp_path_factory):
    log_file = tmp_path_factory.mktemp("http") / "log"
    worker = WorkerProcess(None, "--embedded", "--max-document-bytes", 2000, log_file=log_file)
    try:
        worker.wait_ready()
        yield worker
    finally:
        worker.kill()


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        (b"{", 400, "invalid_json"),
        (b"\xff", 400, "invalid_encoding"),
        (numbered(1, options={"\ud800": 1}), 400, "invalid_option"),
        (numbered(1).ljust(2001), 413, "too_large"),
    ],
)
def test_a_bad_document_gets_its_cause(worker, body, status, code):
    answer = worker.http("/v1/summarize", body)
    assert (answer[0], json.loads(answer[1])["error"]["code"]) == (status, code)


def test_a_document_of_exactly_the_limit_is_taken(worker):
    assert worker.http("/v1/summarize", numbered(1).ljust(2000))[0] == 200


def test_too_many_requests_are_turned_away_while_probes_answer(worker):
    with ExitStack() as slow_clients:
        for _ in range(MAX_REQUESTS):
            client = slow_clients.enter_context(socket.create_connection(("127.0.0.1", worker.port)))
            client.sendall(b"POST /v1/summarize HTTP/1.1\r\nHost: test\r\nContent-Length: 100\r\n\r\n{")
        wait_for(lambda: worker.http("/v1/summarize", numbered(1))[0] == 429)
        assert worker.http("/healthz")[0] == 200
    wait_for(lambda: worker.http("/v1/summarize", numbered(1))[0] == 200)


@pytest.mark.parametrize("path", ["/", "/table/", "/router/"])
def test_faust_s_own_pages_are_off(worker, path):
    assert worker.http(path)[0] == 404


@pytest.mark.parametrize(
    "sent", [b"", b"GET /heal", b"GET / HTTP/1.1\r\nHost: a\r\n\r\nGET / HTTP/1.1\r\nHo"]
)
async def test_a_connection_without_a_whole_request_is_closed(sent, monkeypatch):
    monkeypatch.setattr(http, "IDLE_SECONDS", 0.1)
    runner = http.app_runner(web.Application())
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    reader, writer = await asyncio.open_connection(*runner.addresses[0])
    writer.write(sent)
    assert (await asyncio.wait_for(reader.read(), 30)).count(b"HTTP/1.1 404") == sent.count(b"\r\n\r\n")
    writer.close()
    await runner.cleanup()
