"""Follows the control topic and keeps its state."""

import asyncio
from typing import TypeVar

from aiokafka import ConsumerRecord

from stream_app.control.state import ControlState, fold
from stream_app.errors import UserError
from stream_app.kafka.reader import TopicReader
from stream_app.messages.control import ControlMessage, Publish, SetEntries, SetWatchlist, parse_control
from stream_app.models.model_file import ModelFile

Message = TypeVar("Message", bound=ControlMessage)


class ControlLog:
    def __init__(self, reader: TopicReader) -> None:
        self.reader = reader
        self.state = ControlState()
        self.next_offset = 0
        self.gap: str | None = None
        self.generation = 0  # It goes up when the topic is recreated, which makes old offsets invalid.
        self._topic_id = reader.topic_id
        self._latest: list[ConsumerRecord] = []

    async def read_to_end(self) -> bool:
        """Read all new records, and return whether there were any."""
        await self.reader.refresh()
        if self.reader.topic_id != self._topic_id:
            return await self._read_again()
        moved, end = False, (await self.reader.ends())[0]
        while self.next_offset < end:
            if await self.read_more():
                moved = True
            else:
                end = min(end, (await self.reader.ends())[0])
        return moved

    async def read_more(self) -> bool:
        """Waits a moment for new records, and says whether any came."""
        records, following = await self.reader.read(self.next_offset)
        first = records[0].offset if records else following
        if following != self.next_offset:
            await self.reader.refresh()
        if first < self.next_offset or self.reader.topic_id != self._topic_id:
            return await self._read_again()
        if following == self.next_offset:
            return False
        if first > self.next_offset:
            await self._check_gap()
        self.state = await asyncio.to_thread(fold, self.state, records)
        self.next_offset, self._latest = following, records
        return True

    async def model_file(self, model: str) -> ModelFile:
        return (await self._message_at(self.state.published[model], Publish)).model

    async def watchlist_part(self, offset: int) -> SetWatchlist | SetEntries:
        kinds: tuple[type[SetWatchlist | SetEntries], ...] = (SetWatchlist, SetEntries)
        return await self._message_at(offset, *kinds)

    async def _read_again(self) -> bool:
        """Read a recreated topic all at once, so that a worker never runs an intermediate state."""
        if self.next_offset:
            self.gap = (
                f"{self.reader.topic} was deleted and created again, so its earlier messages are gone; "
                "send again what should be in use"
            )
        self.state, self.next_offset, self._latest = ControlState(), 0, []
        self._topic_id = self.reader.topic_id
        self.generation += 1
        await self.read_to_end()
        return True

    async def _message_at(self, offset: int, *kinds: type[Message]) -> Message:
        record = next((each for each in self._latest if each.offset == offset), None)
        record = record or await self.reader.record_at(offset)
        if record and isinstance(message := await asyncio.to_thread(parse_control, record.value), kinds):
            return message
        raise UserError(f"offset {offset} of {self.reader.topic} is gone from the broker; send it again")

    async def _check_gap(self) -> None:
        start = (await self.reader.starts())[0]
        if start > self.next_offset:
            self.gap = (
                f"the broker has dropped offsets {self.next_offset} to {start - 1} of "
                f"{self.reader.topic}, so workers may differ; send again what should be in use"
            )
