"""Finds a record that kills or hangs the process, by writing down what is about to be tried.

A process that takes over a partition does not know why its last owner ended. So before each of its first
batches it commits a note to the consumer group GROUP.attempts, and afterwards it removes the note. A note
that is still there at the next takeover means that the process died in that batch, whose records are then
tried one at a time. A record is given up only if the process dies on it alone, several times in a row.
"""

import asyncio
import logging
import random
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from aiokafka import AIOKafkaConsumer, ConsumerRecord, OffsetAndMetadata, TopicPartition
from aiokafka.errors import GroupAuthorizationFailedError

MAX_ATTEMPTS = 3
# A record that is further on is reached after a commit, so it is among the first at a later takeover.
WATCHED_RECORDS = 5000
_FORMAT = "1"
_NO_NOTE = OffsetAndMetadata(-1, "")  # Kafka and its lag monitors read this as no offset at all.

log = logging.getLogger(__name__)


class Note(NamedTuple):
    first: int
    last: int
    attempts: int  # How often the record at `first` has been tried alone.


class Attempts:
    def __init__(self, consumer: AIOKafkaConsumer) -> None:
        """`consumer` has the group GROUP.attempts, and never joins it."""
        self._group = consumer._coordinator
        self._enabled = True
        self._found: dict[TopicPartition, Note] = {}
        self._watched_until: dict[TopicPartition, int] = {}
        self._open: TopicPartition | None = None

    async def load(self, partitions: set[TopicPartition]) -> None:
        self._found, self._watched_until = {}, {}
        try:
            committed = await self._group.fetch_committed_offsets(partitions) if self._enabled else {}
        except GroupAuthorizationFailedError:
            self._enabled = False
            message = "this user may not use the group %s, so a record that kills the worker cannot be found"
            log.warning(message, self._group.group_id)
            return
        for partition, (first, text) in committed.items():
            with suppress(ValueError):
                version, last, attempts = text.split()
                if version == _FORMAT:
                    self._found[partition] = note = Note(first, int(last), int(attempts))
                    where = {**partition._asdict(), **note._asdict()}
                    log.warning(
                        "the last process ended during these records; trying them one by one", extra=where
                    )

    def gives_up_on(self, record: ConsumerRecord) -> bool:
        note = self._found.get((record.topic, record.partition))
        return note is not None and note.first == record.offset and note.attempts >= MAX_ATTEMPTS

    @asynccontextmanager
    async def trying(self, waiting: deque[ConsumerRecord], highwater: int) -> AsyncIterator[int]:
        """Around a batch from `waiting`, which holds one partition. Yields the last offset to take."""
        partition, first = TopicPartition(waiting[0].topic, waiting[0].partition), waiting[0].offset
        watched_until = self._watched_until.setdefault(partition, min(highwater, first + WATCHED_RECORDS))
        found, last = self._found.get(partition), waiting[-1].offset
        if found and first < found.first:
            # These have passed before. Leave the note as it is, or its count would be lost.
            yield found.first - 1
            return
        if found and first <= found.last:
            earlier = found.attempts if first == found.first else 0
            # The random pause keeps restarts that have another cause from hitting the same record each time.
            await asyncio.sleep(random.uniform(0, 2) if earlier else 0)
            note, last = Note(first, found.last, earlier + 1), first
        elif self._enabled and first < watched_until:
            note = Note(first, last, int(first == last))
        else:
            yield last
            return
        self._open = partition
        await self._write(partition, OffsetAndMetadata(first, f"{_FORMAT} {note.last} {note.attempts}"))
        yield last
        await self.clear(partition)

    async def clear(self, partition: TopicPartition) -> None:
        await self._write(partition, _NO_NOTE)
        self._open = None

    async def stop(self) -> None:
        """An orderly stop does not count against the record that it interrupts."""
        if self._open:
            await self.clear(self._open)

    async def _write(self, partition: TopicPartition, note: OffsetAndMetadata) -> None:
        # The client retries for ever if the topic has been deleted, and a note is not worth a stall.
        with suppress(TimeoutError):
            await asyncio.wait_for(self._group.commit_offsets(None, {partition: note}), 5)
