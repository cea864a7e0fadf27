"""Reads from the status topic which workers are live, and what they run."""

import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import NamedTuple

from pydantic import ValidationError

from stream_app.control.partition import Partition
from stream_app.control.state import Record
from stream_app.errors import UserError
from stream_app.messages.status import SILENCE_SECONDS, WorkerStatus

FIRST_LOOK = 256
NAMED_FAILURES = 3


class Report(NamedTuple):
    status: WorkerStatus
    timestamp_ms: int

    def is_live(self) -> bool:
        return not self.status.stopped and _is_recent(self.timestamp_ms)


class Fleet:
    """Each worker's latest report."""

    def __init__(self, partition: Partition) -> None:
        self._reports: dict[str, Report] = {}
        self._partition = partition
        self._next_offset = 0

    async def read_live(self) -> list[WorkerStatus]:
        """Reads backwards from the end and stops at the first stale stretch, however long the topic is."""
        start, end = await self._partition.start(), await self._partition.end()
        if self._next_offset <= end:
            # The console asks every second or two, and needs only what is new.
            start = max(start, self._next_offset)
        recent: list[Record] = []
        upper, size = end, FIRST_LOOK
        while upper > start:
            lower = max(start, upper - size)
            stretch = [record async for record in self._partition.between(lower, upper)]
            if not any(_is_recent(record.timestamp_ms) for record in stretch):
                break
            recent = stretch + recent
            upper, size = lower, size * 2
        reports = self._reports | _latest(recent)
        self._reports = {worker: report for worker, report in reports.items() if report.is_live()}
        self._next_offset = end
        return [self._reports[worker].status for worker in sorted(self._reports)]

    async def wait(self, offset: int, depends_on: Collection[int], timeout: float) -> list[str]:
        """Waits until each live worker is past `offset`, and raises if any refused what it depends on.

        A worker that falls silent with no goodbye counts as a failure: it may only be frozen.
        """
        await self.read_live()
        deadline = time.monotonic() + timeout
        while time.monotonic() < deadline and any(each.is_live() for each in self._behind(offset)):
            records, self._next_offset = await self._partition.read(self._next_offset)
            self._reports.update(_latest(records))
        running = [report.status for report in self._reports.values() if not report.status.stopped]
        failures = [failure for status in running if (failure := _failure(status, offset, depends_on))]
        if not running:
            raise UserError("the change is in the log, but no worker is live")
        if failures:
            count = f"{len(failures)} of {len(running)} workers did not switch"
            raise UserError(f"the change is in the log, but {count}: {'; '.join(failures[:NAMED_FAILURES])}")
        return sorted(status.worker for status in running)

    def _behind(self, offset: int) -> list[Report]:
        return [report for report in self._reports.values() if report.status.control_offset < offset]


def _failure(status: WorkerStatus, offset: int, depends_on: Collection[int]) -> str | None:
    if status.control_offset < offset:
        return f"{status.worker} has not answered"
    reasons = [refusal.reason for refusal in status.refusals if refusal.offset in depends_on]
    return f"{status.worker} refused it ({reasons[0]})" if reasons else None


def _latest(records: Iterable[Record]) -> dict[str, Report]:
    reports = {}
    for record in records:
        with suppress(ValidationError):
            status = WorkerStatus.model_validate_json(record.value or b"")
            reports[status.worker] = Report(status, record.timestamp_ms)
    return reports


def _is_recent(timestamp_ms: int) -> bool:
    return time.time() - timestamp_ms / 1000 < SILENCE_SECONDS
