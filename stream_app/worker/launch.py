"""Starts what `muse-stream worker` asks for. Run as a module, it is a supervisor's child."""

import asyncio
import logging
import pickle
import socket
import sys
from contextlib import ExitStack
from dataclasses import replace

from stream_app.errors import UserError
from stream_app.kafka.embedded import EmbeddedBroker
from stream_app.worker.faust_app import listen, serve_process
from stream_app.worker.http import Backend
from stream_app.worker.settings import WorkerSettings
from stream_app.worker.supervisor import Supervisor
from stream_app.worker.telemetry.logs import start_logging

log = logging.getLogger("stream_app.worker.launch")


def launch(settings: WorkerSettings) -> None:
    start_logging()
    listener = listen(settings.http_host, settings.http_port)
    with ExitStack() as stack:
        if settings.embedded:
            address = stack.enter_context(EmbeddedBroker(settings.kafka)).address
            settings = replace(settings, kafka=replace(settings.kafka, broker=address))
        backend = Supervisor(settings) if settings.processes > 1 else _worker(settings)
        if settings.embedded:
            print(settings.kafka.broker, flush=True)
            log.warning(
                "the embedded broker keeps nothing: all is lost when it stops, and past 5 MiB a partition"
            )
        log.info("listening", extra={"http": "{}:{}".format(*listener.getsockname())})
        asyncio.run(serve_process(settings, backend, listener))


def _worker(settings: WorkerSettings) -> Backend:
    # Imported here, so that a supervisor does not spend memory on the summarizer.
    from stream_app.worker.process import Worker

    return Worker(settings)


def _run_child() -> None:
    """Settings come on standard input, which stays open. A fatal error goes to standard output."""
    start_logging()
    settings, descriptor = pickle.load(sys.stdin.buffer)
    try:
        listener = socket.socket(fileno=descriptor)
        asyncio.run(serve_process(settings, _worker(settings), listener, parent_pipe=sys.stdin.fileno()))
    except (UserError, OSError) as error:
        print(error)
        sys.exit(1)


if __name__ == "__main__":
    _run_child()
