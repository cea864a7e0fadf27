"""One worker process: it follows the control topic, summarizes the stream and answers HTTP requests."""

import asyncio
import gc
import logging
import os
import socket
import time
import uuid
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from dataclasses import replace

from prometheus_client.metrics_core import Metric

from stream_app.errors import DocumentError
from stream_app.kafka.clients import BrokerHungUp, BrokerUnreachable, explained
from stream_app.kafka.processing.processor import StreamProcessor
from stream_app.kafka.processing.stage import Stage
from stream_app.kafka.registry.errors import RegistryUnavailable
from stream_app.kafka.settings import GroupSettings
from stream_app.kafka.topics import ensure_topics
from stream_app.models.model_file import load_model
from stream_app.worker.control_plane import ControlPlane
from stream_app.worker.http import HttpResponse, error_response
from stream_app.worker.schemas import Schemas
from stream_app.worker.settings import WorkerSettings
from stream_app.worker.stories.changelog import check_changelog
from stream_app.worker.stories.signing import Signer
from stream_app.worker.stories.stage import StoryStage
from stream_app.worker.stories.warm_up import warm_up_stories
from stream_app.worker.summarizing import Summarizer, SummarizingStage
from stream_app.worker.tasks import run_until_one_ends
from stream_app.worker.telemetry.metrics import Metrics
from stream_app.worker.telemetry.tracing import Tracing

RETRY_SECONDS = 1
MAX_HANG_UPS = 8
# While the stream is behind, HTTP gets this share of the time at most.
HTTP_SHARE = 0.2

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, settings: WorkerSettings) -> None:
        self._settings = settings
        self._metrics, self._tracing = Metrics(), Tracing()
        self._metrics.stalled.set_function(lambda: self._stalled)
        name = f"{socket.gethostname()}-{os.getpid()}-{uuid.uuid4().hex[:4]}"
        initial = load_model(settings.model, settings.parser)
        self._summary_only = bool(settings.defaults.summary_only)
        self._control = ControlPlane(
            settings.kafka, initial, self._metrics, name, settings.parser, self._summary_only
        )
        self._signer = Signer(settings) if settings.stories else None
        self._schemas = Schemas(settings.kafka.registry) if settings.kafka.registry else None
        self._stage = SummarizingStage(
            settings, self._metrics, lambda: self._control.routing, self._signer, self._schemas
        )
        self._batch_lock = asyncio.Lock()
        self._streams = [self._stream(settings, settings.kafka.documents_topics, self._stage)]
        self._stories = StoryStage(settings, settings.stories, self._metrics) if settings.stories else None
        if self._stories:
            group, topics = replace(settings, group=settings.stories_group), [settings.kafka.signatures_topic]
            self._streams.append(self._stream(group, topics, self._stories))
        self._streaming = False
        self._http_thread = ThreadPoolExecutor(1, "http")
        self._http_lock = asyncio.Lock()
        self._http_paused_until = 0.0

    async def run(self) -> None:
        with explained():
            if self._schemas and self._settings.summaries_format == "avro":
                self._stage.encode = await self._schemas.summary_encoder(self._settings.kafka.summaries_topic)
            await self._connect()
            gc.freeze()  # Otherwise each full collection scans all imported objects and delays a batch.
            self._streaming = True
            log.info("started", extra=self._identity())
            try:
                loops = [loop for stream in self._streams for loop in stream.loops()]
                await run_until_one_ends(*loops, self._control.run())
            finally:
                await asyncio.gather(*(stream.close() for stream in self._streams), self._control.stop())
                self._tracing.close()

    async def drain(self) -> None:
        if self._streaming:
            with explained():
                await asyncio.gather(*(stream.drain() for stream in self._streams))

    async def health(self) -> HttpResponse:
        if self._stalled:
            cause = f": {self._schemas.problem}" if self._schemas and self._schemas.problem else ""
            return error_response(
                503, "stalled", f"no progress for {self._settings.stall_timeout:g} s{cause}"
            )
        return HttpResponse.of({"status": "ok"})

    async def readiness(self) -> HttpResponse:
        if self._schemas and self._schemas.problem:
            return error_response(503, "not_ready", self._schemas.problem)
        if not all(stream.joined for stream in self._streams) or self._stalled:
            return error_response(503, "not_ready", "the worker is not reading documents")
        return HttpResponse.of(self._identity())

    async def metrics(self) -> Iterable[Metric]:
        return self._metrics.registry.collect()

    async def summarize(self, body: bytes) -> HttpResponse:
        if not self._streaming:
            return error_response(503, "not_ready", "the worker has not read the control topic yet")
        async with self._http_lock:
            await asyncio.sleep(self._http_paused_until - time.monotonic())
            loop, began = asyncio.get_running_loop(), time.monotonic()
            try:
                return await loop.run_in_executor(self._http_thread, self._summarize, body)
            finally:
                if any(stream.behind for stream in self._streams):
                    self._http_paused_until = began + (time.monotonic() - began) / HTTP_SHARE

    def _stream(self, group: GroupSettings, topics: Sequence[str], stage: Stage) -> StreamProcessor:
        traced = self._tracing.wrap(stage, group.group_id)
        return StreamProcessor(group, topics, traced, self._metrics, self._batch_lock)

    async def _connect(self) -> None:
        """Wait for the broker, but give up on one that keeps hanging up: it wants other security settings."""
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
        await ensure_topics(self._settings.kafka, *self._settings.topics)
        await self._control.start()
        async with AsyncExitStack() as started:
            started.push_async_callback(self._control.stop)
            if self._signer:
                await check_changelog(self._settings.kafka)
                model, encoder = self._control.routing.default, self._signer.encoder
                await asyncio.to_thread(warm_up_stories, model, encoder, self._summary_only)
            for stream in self._streams:
                await stream.start()
                started.push_async_callback(stream.close)
            started.pop_all()

    def _summarize(self, body: bytes) -> HttpResponse:
        summarizer = Summarizer(self._control.routing, self._settings.defaults)
        # A document without an id gets 1, like the first line of a file.
        [(_, result)] = summarizer.run_batch([body], lambda value: self._settings.reader.parse(value, 1))
        if isinstance(result, DocumentError):
            if isinstance(result.__cause__, RegistryUnavailable):
                return error_response(503, "not_ready", str(result.__cause__))
            status = {"too_large": 413, "internal_error": 500}.get(result.code, 400)
            return error_response(status, result.code, result.message)
        return HttpResponse(200, result[1])

    def _identity(self) -> dict[str, str]:
        return {"broker": self._settings.kafka.broker, "model": self._control.routing.default.id}

    @property
    def _stalled(self) -> bool:
        if self._schemas and self._schemas.seconds_waiting > self._settings.stall_timeout:
            return True
        progress = [stream.progress_at for stream in self._streams]
        if self._stories:
            # A long restore is no stall, for as long as it moves on.
            progress[-1] = max(progress[-1], self._stories.restore_progress_at)
        idle_for = time.monotonic() - min(progress)
        return self._streaming and idle_for > self._settings.stall_timeout
