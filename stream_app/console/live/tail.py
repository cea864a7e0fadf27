"""The newest records of a topic. When they come faster than they can be read, it skips ahead."""

import time

from aiokafka import ConsumerRecord

from stream_app.kafka.reader import TopicReader

MAX_BEHIND = 2000  # records of one partition
LOOK_BACK_SECONDS = 10


class Tail:
    """It keeps its offsets from one connection to the next."""

    _reader: TopicReader
    _first_new: dict[int, int]

    def __init__(self, look_back: int) -> None:
        self.arrived = 0  # The records that arrived while connected, whether they were read or skipped.
        self.skipped = 0
        self._look_back = look_back
        self._next_offsets: dict[int, int] = {}
        self._topic_id: str | None = None

    async def attach(self, reader: TopicReader) -> list[ConsumerRecord]:
        """Looks back in the partitions that it has no offset in. Returns what it has read, oldest first."""
        self._reader, starts, self._first_new = reader, await reader.starts(), await reader.ends()
        offsets, looked_back = self._next_offsets if reader.topic_id == self._topic_id else {}, []
        for partition, end in self._first_new.items():
            if not starts[partition] <= (offset := offsets.get(partition, -1)) <= end:
                offset = max(starts[partition], end - self._look_back)
                looked_back.append(partition)
            reader.seek(partition, offset)
        self._next_offsets, self._topic_id = reader.next_offsets, reader.topic_id
        # Partitions arrive one after the other, so their records can be put in order only when all are here.
        records, until = [], time.monotonic() + LOOK_BACK_SECONDS
        for partition in looked_back:
            while time.monotonic() < until and await self._is_behind(partition):
                records += await reader.poll()
        return sorted(records, key=lambda record: record.timestamp)

    async def _is_behind(self, partition: int) -> bool:
        position: int = await self._reader.consumer.position(self._reader.partitions[partition])
        return position < self._first_new[partition]

    async def read(self, wait_ms: int) -> list[ConsumerRecord]:
        """The records that have arrived, oldest first."""
        records = await self._reader.poll(wait_ms)
        self.arrived += sum(record.offset >= self._first_new.get(record.partition, 0) for record in records)
        return sorted(records, key=lambda record: record.timestamp)

    async def keep_up(self) -> None:
        for partition, end in (await self._reader.ends()).items():
            offset, ahead = self._next_offsets.get(partition, 0), end - self._look_back
            if end < self._first_new.get(partition, 0):  # The topic was deleted and created again.
                self._first_new[partition] = 0
            if end - offset > MAX_BEHIND:
                self.skipped += ahead - offset
                self.arrived += max(0, ahead - max(offset, self._first_new.get(partition, 0)))
                self._reader.seek(partition, ahead)
