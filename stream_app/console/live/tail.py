"""The newest records of a topic. When they come faster than they can be read, it skips ahead."""

import asyncio

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition

MOST_BEHIND = 2000  # records of one partition
MOST_AT_ONCE = 500


class Tail:
    """It keeps its place from one connection to the next."""

    _reader: AIOKafkaConsumer
    _first_new: dict[TopicPartition, int]

    def __init__(self, look_back: int) -> None:
        self.arrived = 0  # while connected, read or not
        self.skipped = 0
        self._look_back = look_back
        self._places: dict[TopicPartition, int] = {}

    async def attach(self, reader: AIOKafkaConsumer) -> None:
        partitions = list(reader.assignment())
        starts, ends = await reader.beginning_offsets(partitions), await reader.end_offsets(partitions)
        self._reader, self._first_new = reader, ends
        for partition, end in ends.items():
            place = self._places.get(partition, -1)
            if not starts[partition] <= place <= end:
                place = max(starts[partition], end - self._look_back)
            self._seek(partition, place)

    async def read(self, wait_ms: int) -> list[ConsumerRecord]:
        """What has arrived, oldest first."""
        # With records in hand, getmany never lets another task run.
        await asyncio.sleep(0)
        records = []
        batches = await self._reader.getmany(timeout_ms=wait_ms, max_records=MOST_AT_ONCE)
        for partition, batch in batches.items():
            self._places[partition] = batch[-1].offset + 1
            self.arrived += sum(record.offset >= self._first_new[partition] for record in batch)
            records += batch
        return sorted(records, key=lambda record: record.timestamp)

    async def keep_up(self) -> None:
        for partition, end in (await self._reader.end_offsets(list(self._first_new))).items():
            place, ahead = self._places[partition], end - self._look_back
            if end < place:  # The topic was made anew.
                self._first_new[partition] = 0
                self._seek(partition, max(0, ahead))
            elif end - place > MOST_BEHIND:
                self.skipped += ahead - place
                self.arrived += max(0, ahead - max(place, self._first_new[partition]))
                self._seek(partition, ahead)

    def _seek(self, partition: TopicPartition, offset: int) -> None:
        self._places[partition] = offset
        self._reader.seek(partition, offset)
