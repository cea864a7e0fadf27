"""Several worker processes behind one HTTP port. A child that dies is replaced."""

import asyncio
import itertools
import logging
import os
import pickle
import socket
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Iterable

import aiohttp
from prometheus_client.metrics_core import Metric
from prometheus_client.parser import text_string_to_metric_families

from stream_app.errors import UserError
from stream_app.kafka.settings import WorkerSettings
from stream_app.worker.http import HttpResponse, error_response
from stream_app.worker.telemetry.metrics import merge, totals

RESTART_SECONDS = 1
PROBE_SECONDS = 5
MAX_QUICK_DEATHS = 5
STEADY_SECONDS = 60

log = logging.getLogger(__name__)


class Child:
    """A place for one worker process."""

    def __init__(self) -> None:
        self.process: Process | None = None
        self.url = ""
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


class Supervisor:
    _session: aiohttp.ClientSession

    def __init__(self, settings: WorkerSettings) -> None:
        self._settings = settings
        self._children = [Child() for _ in range(settings.processes)]
        self._turns = itertools.cycle(self._children)
        self._totals_of_the_dead: list[Metric] = []
        self._stopping = False

    async def run(self) -> None:
        async with aiohttp.ClientSession() as self._session:
            keepers = [asyncio.create_task(self._keep_running(child)) for child in self._children]
            try:
                await asyncio.gather(*keepers)
                await asyncio.Event().wait()
            finally:
                for keeper in keepers:
                    keeper.cancel()
                await asyncio.gather(*(child.stop() for child in self._children))

    async def drain(self) -> None:
        self._stopping = True
        await asyncio.gather(*(child.stop() for child in self._children))

    async def health(self) -> HttpResponse:
        """A child that is being replaced is being dealt with. One that is stalled or silent is not."""
        answers = await self._ask_all("/healthz")
        pairs = zip(self._children, answers, strict=True)
        return _first_error(
            [answer for child, answer in pairs if child.alive] or [HttpResponse.of({"status": "ok"})]
        )

    async def readiness(self) -> HttpResponse:
        return _first_error(await self._ask_all("/readyz"))

    async def metrics(self) -> Iterable[Metric]:
        await asyncio.gather(*map(self._read_metrics, self._children))
        return merge([*(child.last_metrics for child in self._children), self._totals_of_the_dead])

    async def summarize(self, body: bytes) -> HttpResponse:
        for child in itertools.islice(self._turns, len(self._children)):
            answer = await self._ask(child, "/v1/summarize", body)
            if answer.status != 503:
                break
        return answer

    async def _keep_running(self, child: Child) -> None:
        loop, quick_deaths = asyncio.get_running_loop(), 0
        while not self._stopping:
            began = loop.time()
            code, error = await child.run(self._settings)
            if code and error:
                raise UserError(error)
            # Its counts stay in the sums, which must never fall.
            self._totals_of_the_dead = merge([self._totals_of_the_dead, totals(child.last_metrics)])
            child.last_metrics = []
            quick_deaths = quick_deaths + 1 if loop.time() - began < STEADY_SECONDS else 0
            if quick_deaths == MAX_QUICK_DEATHS:
                raise UserError(f"a worker process keeps dying, last with exit code {code}")
            await asyncio.sleep(RESTART_SECONDS)
            if not self._stopping:
                log.warning("replacing a worker process that ended", extra={"exit_code": code})

    async def _read_metrics(self, child: Child) -> None:
        """A child that does not answer keeps its last figures."""
        answer = await self._ask(child, "/metrics")
        if answer.status == 200 and child.alive:
            child.last_metrics = list(text_string_to_metric_families(answer.body.decode()))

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


def _first_error(answers: list[HttpResponse]) -> HttpResponse:
    return next((answer for answer in answers if answer.status != 200), answers[0])
