"""One worker process: the control plane, the stream, and what HTTP asks of them."""

import asyncio
import gc
import logging
import os
import socket
import time
import uuid
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from prometheus_client.metrics_core import Metric

from stream_app.errors import DocumentError
from stream_app.kafka.clients import BrokerHungUp, BrokerUnreachable, explained
from stream_app.kafka.processing.processor import StreamProcessor
from stream_app.kafka.settings import WorkerSettings
from stream_app.kafka.topics import ensure_topics
from stream_app.models.model_file import load_model
from stream_app.worker.control_plane import ControlPlane
from stream_app.worker.http import HttpResponse, error_response
from stream_app.worker.summarizing import Summarizer
from stream_app.worker.telemetry.metrics import Metrics

RETRY_SECONDS = 1
MAX_HANG_UPS = 8
# While the stream is behind, HTTP gets this share of the time at most.
HTTP_SHARE = 0.2

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, settings: WorkerSettings) -> None:
        self._settings = settings
        self._metrics = Metrics()
        self._metrics.stalled.set_function(lambda: self._stalled)
        name = f"{socket.gethostname()}-{os.getpid()}-{uuid.uuid4().hex[:4]}"
        initial = load_model(settings.model, settings.parser)
        self._control = ControlPlane(settings.kafka, initial, self._metrics, name, settings.parser)
        self._stream = StreamProcessor(settings, self._metrics, self._summarizer)
        self._streaming = False
        self._http_thread = ThreadPoolExecutor(1, "http")
        self._http_lock = asyncio.Lock()
        self._http_rests_until = 0.0

    async def run(self) -> None:
        with explained():
            await self._connect()
            gc.freeze()  # Or each full collection walks all that was imported, and a batch waits for it.
            tasks = [asyncio.create_task(loop) for loop in (*self._stream.loops(), self._control.run())]
            self._streaming = True
            log.info("started", extra=self._identity())
            try:
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                done.pop().result()
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(self._stream.close(), self._control.stop())

    async def drain(self) -> None:
        if self._streaming:
            with explained():
                await self._stream.drain()

    async def health(self) -> HttpResponse:
        if self._stalled:
            return error_response(503, "stalled", f"no progress for {self._settings.stall_timeout:g} s")
        return HttpResponse.of({"status": "ok"})

    async def readiness(self) -> HttpResponse:
        if not self._stream.joined or self._stalled:
            return error_response(503, "not_ready", "the worker is not reading documents")
        return HttpResponse.of(self._identity())

    async def metrics(self) -> Iterable[Metric]:
        return self._metrics.registry.collect()

    async def summarize(self, body: bytes) -> HttpResponse:
        if not self._streaming:
            return error_response(503, "not_ready", "the worker has not read the control topic yet")
        async with self._http_lock:
            await asyncio.sleep(self._http_rests_until - time.monotonic())
            loop, began = asyncio.get_running_loop(), time.monotonic()
            try:
                # The id is the one that a file's first line gets.
                _, encoded = await loop.run_in_executor(
                    self._http_thread, self._summarizer().summarize, body, 1
                )
                return HttpResponse(200, encoded)
            except DocumentError as error:
                status = {"too_large": 413, "internal_error": 500}.get(error.code, 400)
                return error_response(status, error.code, error.message)
            finally:
                if self._stream.behind:
                    self._http_rests_until = began + (time.monotonic() - began) / HTTP_SHARE

    async def _connect(self) -> None:
        """Wait for the broker. One that keeps hanging up is there, but wants other security settings."""
        hang_ups = 0
        while True:
            try:
                return await self._start_clients()
            except BrokerUnreachable as error:
                hang_ups = hang_ups + 1 if isinstance(error, BrokerHungUp) else 0
                if hang_ups == MAX_HANG_UPS:
                    raise
                log.warning("waiting for the broker: %s", error)
            await asyncio.sleep(RETRY_SECONDS)

    async def _start_clients(self) -> None:
        await ensure_topics(self._settings.kafka)
        await self._control.start()
        try:
            await self._stream.start()
        except BaseException:
            await self._control.stop()
            raise

    def _summarizer(self) -> Summarizer:
        return Summarizer(self._settings, lambda: self._control.routing)

    def _identity(self) -> dict[str, str]:
        return {"broker": self._settings.kafka.broker, "model": self._control.routing.default.id}

    @property
    def _stalled(self) -> bool:
        idle_for = time.monotonic() - self._stream.progress_at
        return self._streaming and idle_for > self._settings.stall_timeout
