"""The HTTP routes, and the limits on what a client can take."""

import asyncio
from collections.abc import Iterable
from types import SimpleNamespace
from typing import NamedTuple, Protocol

import orjson
from aiohttp import web
from prometheus_client import generate_latest
from prometheus_client.metrics_core import Metric

from stream_app.messages.reader import SizeLimit
from stream_app.worker.telemetry.metrics import http_requests

MAX_REQUESTS = 32
BODY_SECONDS = 10
# A connection is closed if the head of its next request has not arrived in this time.
IDLE_SECONDS = 10


def app_runner(app: web.Application) -> web.AppRunner:
    return web.AppRunner(app, access_log=None, shutdown_timeout=0.5, keepalive_timeout=IDLE_SECONDS)


def metrics_response(families: Iterable[Metric]) -> web.Response:
    text = generate_latest(SimpleNamespace(collect=lambda: families))
    return web.Response(body=text, headers={"Content-Type": "text/plain; version=0.0.4; charset=utf-8"})


class HttpResponse(NamedTuple):
    status: int
    body: bytes

    @classmethod
    def of(cls, value: object, status: int = 200) -> "HttpResponse":
        return cls(status, orjson.dumps(value))


def error_response(status: int, code: str, message: str) -> HttpResponse:
    return HttpResponse.of(
        {"error": {"code": code, "message": message.encode(errors="replace").decode()}}, status
    )


class Backend(Protocol):
    """A worker, or the supervisor of several."""

    async def run(self) -> None:
        """Work until cancelled, or raise."""

    async def drain(self) -> None:
        """Finish and commit the current batch. `run` is cancelled next."""

    async def health(self) -> HttpResponse: ...

    async def readiness(self) -> HttpResponse: ...

    async def metrics(self) -> Iterable[Metric]: ...

    async def summarize(self, body: bytes) -> HttpResponse: ...


class Routes:
    def __init__(self, backend: Backend, limit: SizeLimit, count_requests: bool) -> None:
        self._backend, self._limit, self._count_requests = backend, limit, count_requests
        self._requests = http_requests()
        self._slots = asyncio.Semaphore(MAX_REQUESTS)

    def table(self) -> list[web.RouteDef]:
        return [
            web.get("/healthz", self._health),
            web.get("/readyz", self._readiness),
            web.get("/metrics", self._metrics),
            web.post("/v1/summarize", self._summarize),
        ]

    async def _health(self, _: web.Request) -> web.Response:
        return _response(await self._backend.health())

    async def _readiness(self, _: web.Request) -> web.Response:
        return _response(await self._backend.readiness())

    async def _metrics(self, _: web.Request) -> web.Response:
        families = list(await self._backend.metrics())
        if self._count_requests:
            families += self._requests.collect()
        return metrics_response(families)

    async def _summarize(self, request: web.Request) -> web.Response:
        if self._slots.locked():
            response = error_response(429, "busy", f"{MAX_REQUESTS} requests are in hand already")
        else:
            async with self._slots:
                response = await self._read_and_summarize(request)
        self._requests.labels(response.status).inc()
        return _response(response)

    async def _read_and_summarize(self, request: web.Request) -> HttpResponse:
        try:
            async with asyncio.timeout(BODY_SECONDS):
                body = await request.read()
        except web.HTTPRequestEntityTooLarge:
            error = self._limit.error()
            return error_response(413, error.code, error.message)
        except TimeoutError:
            return error_response(408, "timeout", f"the body did not arrive in {BODY_SECONDS} s")
        except (web.RequestPayloadError, ConnectionError):
            return error_response(
                400, "invalid_encoding", "the body is cut short, or is not in its Content-Encoding"
            )
        return await self._backend.summarize(body)


def _response(response: HttpResponse) -> web.Response:
    headers = {"X-Content-Type-Options": "nosniff"}
    if response.status in (429, 503):
        headers["Retry-After"] = "1"
    return web.Response(
        status=response.status, body=response.body, content_type="application/json", headers=headers
    )
