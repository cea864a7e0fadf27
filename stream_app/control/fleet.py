"""Reads from the status topic which workers are live, and what they run."""

import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import NamedTuple

from aiokafka import ConsumerRecord
from pydantic import ValidationError

from stream_app.errors import UserError
from stream_app.kafka.reader import TopicReader
from stream_app.messages.status import SILENCE_SECONDS, WorkerStatus

FIRST_PAGE = 256
NAMED_FAILURES = 3


class Report(NamedTuple):
    status: WorkerStatus
    timestamp_ms: int

    def is_live(self, seconds: float = SILENCE_SECONDS) -> bool:
        return not self.status.stopped and _is_recent(self.timestamp_ms, seconds)


class Fleet:
    """Each worker's latest report. One that falls silent is remembered for `memory_seconds`."""

    def __init__(self, reader: TopicReader, memory_seconds: float = SILENCE_SECONDS) -> None:
        self._memory_seconds = memory_seconds
        self._reports: dict[str, Report] = {}
        self._reader = reader
        self._next_offset = 0

    async def read(self) -> list[Report]:
        """Read pages backwards from the end of the topic, until a page has no recent report."""
        start, end = (await self._reader.starts())[0], (await self._reader.ends())[0]
        if self._next_offset <= end:
            # The console asks every second or two, and needs only what is new.
            start = max(start, self._next_offset)
        recent: list[ConsumerRecord] = []
        upper, size = end, FIRST_PAGE
        while upper > start:
            lower = max(start, upper - size)
            records = [record async for page in self._reader.between(lower, upper) for record in page]
            if not any(_is_recent(record.timestamp, self._memory_seconds) for record in records):
                break
            recent = records + recent
            upper, size = lower, size * 2
        reports = self._reports | _latest(recent)
        self._reports = {name: each for name, each in reports.items() if each.is_live(self._memory_seconds)}
        self._next_offset = end
        return [self._reports[worker] for worker in sorted(self._reports)]

    async def wait(self, offset: int, depends_on: Collection[int], timeout: float) -> list[str]:
        """Waits until each live worker is past `offset`, and raises if any refused what it depends on.

        A worker that stops reporting without a last message counts as a failure: it may be frozen.
        """
        await self.read()
        deadline = time.monotonic() + timeout
        while time.monotonic() < deadline and any(each.is_live() for each in self._behind(offset)):
            records, self._next_offset = await self._reader.read(self._next_offset)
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


def _latest(records: Iterable[ConsumerRecord]) -> dict[str, Report]:
    reports = {}
    for record in records:
        with suppress(ValidationError):
            status = WorkerStatus.model_validate_json(record.value or b"")
            reports[status.worker] = Report(status, record.timestamp)
    return reports


def _is_recent(timestamp_ms: int, seconds: float) -> bool:
    return time.time() - timestamp_ms / 1000 < seconds
