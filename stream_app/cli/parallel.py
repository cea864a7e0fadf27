"""Maps a job over batches of records on several cores, in order and in bounded memory."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from itertools import chain
from threading import Thread
from typing import Any, TypeVar

from stream_app.errors import UserError
from stream_app.jit.cold_start import WhenMissing, when_missing
from stream_app.sources.read_ahead import ReadAhead
from stream_app.sources.record import Record

Result = TypeVar("Result")

# A smaller input is finished sooner by one process than more processes could start.
SMALL_INPUT_BYTES = 500_000
# More would not help: one process reads all the input, and each of the others needs memory.
MAX_DEFAULT_PROCESSES = 8

_job: Callable[[list[Record]], Any]


def default_processes() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_DEFAULT_PROCESSES)


def map_batches(
    job: Callable[[list[Record]], Result], records: Iterable[Record], processes: int, hurried_bytes: int = 0
) -> Generator[Result, None, None]:
    """Yield each result as soon as it is ready, even if the records arrive slowly.

    The records within the first `hurried_bytes` do not wait for a kernel to be compiled.
    """
    remaining, done = iter(records), 0
    for record in remaining:
        done += record.size
        with when_missing(WhenMissing.INTERPRET if done < hurried_bytes else WhenMissing.COMPILE):
            result = job([record])
        yield result
        if done > SMALL_INPUT_BYTES:
            break
    if (following := next(remaining, None)) is None:
        return
    rest = chain([following], remaining)
    yield from _in_pool(job, rest, processes) if processes > 1 else map(job, iter(ReadAhead(rest).take, None))


def _in_pool(
    job: Callable[[list[Record]], Result], records: Iterator[Record], processes: int
) -> Iterator[Result]:
    # Forked children inherit the model and the kernels that the first records loaded.
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _adopt, (job,))
    try:
        # The first task forks, which is safe only before the reading thread starts.
        pending: deque[Future[Result]] = deque([pool.submit(_run, [next(records)])])
        source = ReadAhead(records)
        while (batch := source.take(timeout=0.01 if pending else None)) is not None:
            if batch:
                pending.append(pool.submit(_run, batch))
            while pending and (pending[0].done() or len(pending) > 3 * processes):
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
    except BrokenExecutor:
        raise UserError("a summarizing process was killed, perhaps for memory; try fewer --jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _adopt(job: Callable[[list[Record]], Any]) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(batch: list[Record]) -> Any:
    return _job(batch)
