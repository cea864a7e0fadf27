"""Several worker processes behind one HTTP port. A child that dies is replaced."""

import asyncio
import itertools
import logging
import os
import pickle
import socket
import sys
import time
from asyncio.subprocess import PIPE, Process
from collections import deque
from collections.abc import Iterable

import aiohttp
from prometheus_client.metrics_core import Metric
from prometheus_client.parser import text_string_to_metric_families

from stream_app.errors import UserError
from stream_app.worker.http import IDLE_SECONDS, HttpResponse, error_response
from stream_app.worker.settings import WorkerSettings
from stream_app.worker.tasks import run_until_one_ends
from stream_app.worker.telemetry.metrics import merge, totals

RESTART_SECONDS = 1
PROBE_SECONDS = 5
# A child that ends so often in so many seconds fails /healthz. One bad record ends it five times at most.
MAX_DEATHS, DEATHS_SECONDS = 10, 300

log = logging.getLogger(__name__)


class Child:
    """One worker process, or the process that has replaced it."""

    def __init__(self) -> None:
        self.process: Process | None = None
        self.url = ""
        self.deaths: deque[float] = deque(maxlen=MAX_DEATHS)
        self.last_metrics: list[Metric] = []

    async def run(self, settings: WorkerSettings) -> tuple[int, str]:
        """Run a process to its end. Returns its exit code, and its fatal error if it had one."""
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.url, descriptor = f"http://127.0.0.1:{listener.getsockname()[1]}", listener.fileno()
            command = (sys.executable, "-P", "-m", "stream_app.worker.launch")
            environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
            self.process = await asyncio.create_subprocess_exec(
                *command, stdin=PIPE, stdout=PIPE, pass_fds=[descriptor], env=environment
            )
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(pickle.dumps((settings, descriptor)))
        error = await self.process.stdout.read()
        return await self.process.wait(), error.decode(errors="replace").strip()

    async def stop(self) -> int:
        """Close the pipe that the child watches. It closes too if the supervisor is killed."""
        if not (self.process and self.process.stdin):
            return 0
        self.process.stdin.close()
        return await self.process.wait()

    @property
    def alive(self) -> bool:
        return self.process is not None and self.process.returncode is None

    @property
    def keeps_dying(self) -> bool:
        return len(self.deaths) == MAX_DEATHS and time.monotonic() - self.deaths[0] < DEATHS_SECONDS


class Supervisor:
    _session: aiohttp.ClientSession

    def __init__(self, settings: WorkerSettings) -> None:
        self._settings = settings
        self._children = [Child() for _ in range(settings.processes)]
        self._rotation = itertools.cycle(self._children)
        self._ended_totals: list[Metric] = []
        self._stopping = False

    async def run(self) -> None:
        connector = aiohttp.TCPConnector(keepalive_timeout=IDLE_SECONDS / 2)
        async with aiohttp.ClientSession(connector=connector) as self._session:
            try:
                await run_until_one_ends(*map(self._keep_running, self._children))
            finally:
                await asyncio.gather(*(child.stop() for child in self._children))

    async def drain(self) -> None:
        self._stopping = True
        await asyncio.gather(*(child.stop() for child in self._children))

    async def health(self) -> HttpResponse:
        """A child that is being replaced counts as healthy. One that is stalled or does not answer fails."""
        if any(child.keeps_dying for child in self._children):
            return error_response(503, "crashing", "a worker process keeps dying")
        pairs = zip(self._children, await self._ask_all("/healthz"), strict=True)
        living = [response for child, response in pairs if child.alive]
        return _first_error(living or [HttpResponse.of({"status": "ok"})])

    async def readiness(self) -> HttpResponse:
        return _first_error(await self._ask_all("/readyz"))

    async def metrics(self) -> Iterable[Metric]:
        await asyncio.gather(*map(self._read_metrics, self._children))
        return merge([*(child.last_metrics for child in self._children), self._ended_totals])

    async def summarize(self, body: bytes) -> HttpResponse:
        for child in itertools.islice(self._rotation, len(self._children)):
            response = await self._ask(child, "/v1/summarize", body)
            if response.status != 503:
                break
        return response

    async def _keep_running(self, child: Child) -> None:
        while not self._stopping:
            code, error = await child.run(self._settings)
            if code and error:
                raise UserError(error)
            # Its counts stay in the sums, which must never fall.
            self._ended_totals = merge([self._ended_totals, totals(child.last_metrics)])
            child.last_metrics = []
            child.deaths.append(time.monotonic())
            await asyncio.sleep(RESTART_SECONDS)
            if not self._stopping:
                log.warning("replacing a worker process that ended", extra={"exit_code": code})
        await asyncio.Event().wait()  # The other children may still be draining.

    async def _read_metrics(self, child: Child) -> None:
        """A child that does not answer keeps its last figures."""
        response = await self._ask(child, "/metrics")
        if response.status == 200 and child.alive:
            child.last_metrics = list(text_string_to_metric_families(response.body.decode()))

    async def _ask_all(self, path: str) -> list[HttpResponse]:
        return await asyncio.gather(*(self._ask(child, path) for child in self._children))

    async def _ask(self, child: Child, path: str, body: bytes | None = None) -> HttpResponse:
        method, seconds = ("GET", PROBE_SECONDS) if body is None else ("POST", self._settings.stall_timeout)
        try:
            if child.alive:
                timeout = aiohttp.ClientTimeout(seconds)
                async with self._session.request(
                    method, child.url + path, data=body, timeout=timeout
                ) as reply:
                    return HttpResponse(reply.status, await reply.read())
        except (aiohttp.ClientError, TimeoutError):
            pass
        return error_response(503, "not_ready", "a worker process does not answer")


def _first_error(responses: list[HttpResponse]) -> HttpResponse:
    return next((response for response in responses if response.status != 200), responses[0])
