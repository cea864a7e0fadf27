"""Where documents are analysed: one thread beside the event loop, with a short queue."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import TypeVar

from stream_app.console.errors import Busy

MAX_JOBS = 8

Result = TypeVar("Result")


class AnalysisPool:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "console")
        self._slots = asyncio.Semaphore(MAX_JOBS)

    @asynccontextmanager
    async def reserve(self) -> AsyncIterator[None]:
        """Reserve a slot before reading a body or fetching a document, so that memory is bounded too."""
        if self._slots.locked():
            raise Busy(f"the console is working on {MAX_JOBS} documents already; try again in a moment")
        async with self._slots:
            yield

    async def run(self, job: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, job)
