"""Runs a stage on one batch, and ends the process if the stage hangs."""

import asyncio
import logging
import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from time import monotonic

from aiokafka import ConsumerRecord

from stream_app.kafka.processing.output_records import OutputRecord
from stream_app.kafka.processing.stage import Stage
from stream_app.kafka.protocol.batches import Unreadable

# However slow its records are, a batch ends in time for its outputs to be delivered soon.
BATCH_SECONDS = 0.2
FEW_RECORDS, FEW_BYTES = 16, 2**16
_UNDER_WAY = 32  # the most records that a stage works on at once

log = logging.getLogger(__name__)


class StageRunner:
    def __init__(self, stage: Stage, timeout: int) -> None:
        self._stage, self._timeout = stage, timeout
        self._thread = ThreadPoolExecutor(1, "stream")

    async def process(
        self, waiting: deque[ConsumerRecord], last_offset: int
    ) -> tuple[list[ConsumerRecord], list[OutputRecord]]:
        """Run the stage on the first waiting records. Return the records that it took, and its outputs."""
        taken: list[ConsumerRecord] = []
        deadline = monotonic() + BATCH_SECONDS

        def batch() -> Iterator[ConsumerRecord]:
            while (
                waiting and waiting[0].offset <= last_offset and not isinstance(waiting[0].value, Unreadable)
            ):
                taken.append(waiting.popleft())
                yield taken[-1]
                if monotonic() > deadline:
                    return

        # A few short records are processed here, because handing the GIL to a thread would delay them.
        if len(waiting) <= FEW_RECORDS and sum(each.serialized_value_size for each in waiting) <= FEW_BYTES:
            return taken, self._stage.process(batch())
        running = asyncio.get_running_loop().run_in_executor(self._thread, self._stage.process, batch())
        # Counting seconds, in place of reading the clock, leaves out the time for which a process is frozen.
        for _ in range(self._timeout):
            if (await asyncio.wait([running], timeout=1))[0]:
                return taken, running.result()
        places = [f"{record.topic}:{record.partition}:{record.offset}" for record in taken[-_UNDER_WAY:]]
        log.error(
            "a record took over %d s (--record-timeout); exiting", self._timeout, extra={"record": places}
        )
        os._exit(1)  # A thread cannot be cancelled.

    def close(self) -> None:
        self._thread.shutdown(wait=False)
