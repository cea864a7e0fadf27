"""Parses feeds and pages in other processes, where a slow one can be stopped and holds up no request."""

import asyncio
import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from threading import Thread
from typing import Any, TypeVar

from stream_app.errors import DocumentError

PROCESSES = 3
CPU_SECONDS = 60

Result = TypeVar("Result")


class _OutOfTime(BaseException):
    """Not an Exception, which lenient parsers would catch."""


class ParserPool:
    def __init__(self) -> None:
        self._pool = _new_pool()

    async def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        pool = self._pool
        try:
            return await asyncio.wrap_future(pool.submit(_limited, CPU_SECONDS, function, *arguments))
        except BrokenExecutor:
            if self._pool is pool:
                self._pool = _new_pool()
            raise DocumentError("too_large", "a parsing process was killed, perhaps for memory") from None

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def _new_pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(PROCESSES, multiprocessing.get_context("spawn"), _start_process)


def _start_process() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGPROF, _interrupt)
    Thread(target=_exit_with_parent, daemon=True).start()


def _interrupt(*_: object) -> None:
    raise _OutOfTime


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _limited(seconds: float, function: Callable[..., Result], *arguments: Any) -> Result:
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        return function(*arguments)
    except _OutOfTime:
        raise DocumentError("too_large", f"not parsed in {seconds:g} s") from None
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
