"""The Faust app, which gives a worker its life cycle and its web server."""

import asyncio
import faulthandler
import logging
import os
import signal
import socket
import threading
from typing import Any

import faust
from aiohttp import web
from faust.web.drivers.aiohttp import Web

from stream_app.errors import UserError
from stream_app.worker.http import Backend, Routes, app_runner
from stream_app.worker.settings import WorkerSettings

DRAIN_SECONDS = 5
EXIT_SECONDS = 9

log = logging.getLogger(__package__)


class _Web(Web):
    """Serves our routes alone, on a socket that is already bound."""

    app: "WorkerApp"

    def init_server(self) -> None:
        self.web_app.add_routes(self.app.routes.table())

    async def start_server(self) -> None:
        self._runner = app_runner(self.web_app)
        await self._runner.setup()
        await web.SockSite(self._runner, self.app.listener).start()


class _BackendService(faust.Service):
    task_running: asyncio.Task[None]
    failure: BaseException | None = None

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        super().__init__()

    async def on_start(self) -> None:
        self.task_running = asyncio.create_task(self._backend.run())

    async def on_stop(self) -> None:
        """Faust only logs the error of a stopping service, so keep the error in `failure`."""
        running, draining = self.task_running, asyncio.create_task(self._drain())
        await asyncio.wait([running, draining], return_when=asyncio.FIRST_COMPLETED)
        running.cancel()
        draining.cancel()
        outcomes = await asyncio.gather(running, draining, return_exceptions=True)
        self.failure = next((outcome for outcome in outcomes if isinstance(outcome, Exception)), None)

    async def _drain(self) -> None:
        try:
            await asyncio.wait_for(self._backend.drain(), DRAIN_SECONDS)
        except TimeoutError:
            log.error("the broker does not answer; what is not committed will be read again")
            raise UserError(
                "stopped before the broker took the last batch, which will be read again"
            ) from None


class WorkerApp(faust.App):
    producer_only = True

    def __init__(
        self, settings: WorkerSettings, backend: Backend, routes: Routes, listener: socket.socket
    ) -> None:
        super().__init__(
            settings.group_id, web_application_options={"client_max_size": settings.reader.limit.largest}
        )
        self.routes, self.listener = routes, listener
        self.backend_service = _BackendService(backend)

    def on_init_dependencies(self) -> list[Any]:
        """Services start in this order and stop in reverse. Faust's own Kafka clients stay off."""
        return [_Web(self), self.backend_service]

    async def on_first_start(self) -> None:
        """Faust would make folders for tables here, and the disk may be read-only."""

    async def on_start(self) -> None:
        self.finalize()

    async def on_started(self) -> None:
        """Faust would wait here for tables to recover."""


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise UserError(f"cannot listen on {host}:{port} ({error.strerror}); see --http-port") from error


async def serve(
    settings: WorkerSettings,
    backend: Backend,
    listener: socket.socket,
    stop: asyncio.Event,
    supervised: bool = False,
) -> None:
    """Run until `stop` is set or the backend fails, and raise that failure."""
    app = WorkerApp(
        settings, backend, Routes(backend, settings.reader.limit, count_requests=not supervised), listener
    )
    await app.start()
    service = app.backend_service
    service.task_running.add_done_callback(lambda _: stop.set())
    try:
        await stop.wait()
    finally:
        await app.stop()
    if service.failure:
        raise service.failure


async def serve_process(
    settings: WorkerSettings, backend: Backend, listener: socket.socket, parent_pipe: int | None = None
) -> None:
    """Serve until a signal comes, or until the supervisor's end of the `parent_pipe` pipe closes."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def begin_stopping() -> None:
        if not stop.is_set():
            log.info("stopping")
            stop.set()
        if parent_pipe is not None:
            loop.remove_reader(parent_pipe)
        # A thread that is compiling cannot be cancelled, and would keep the process alive.
        last_resort = threading.Timer(EXIT_SECONDS, os._exit, [1])
        last_resort.daemon = True
        last_resort.start()

    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, begin_stopping)
    if parent_pipe is not None:
        loop.add_reader(parent_pipe, begin_stopping)
    watchdog = asyncio.create_task(_exit_if_blocked(settings.record_timeout))
    try:
        await serve(settings, backend, listener, stop, supervised=parent_pipe is not None)
    finally:
        watchdog.cancel()


async def _exit_if_blocked(seconds: int) -> None:
    """Code that never gives up the GIL stops every Python timer, so the kernel has to end the process.

    The timer counts CPU time, which does not pass while a process is frozen.
    """
    faulthandler.register(signal.SIGPROF, chain=True)
    try:
        while True:
            signal.setitimer(signal.ITIMER_PROF, seconds + 2)
            await asyncio.sleep(0.5)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
