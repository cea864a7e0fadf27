"""Follows the control topic and keeps its state."""

import asyncio

from stream_app.control.partition import Partition
from stream_app.control.state import ControlState, Record, fold
from stream_app.errors import UserError
from stream_app.messages.control import ControlMessage, Publish, SetWatchlist, parse_control
from stream_app.models.model_file import ModelFile


class ControlLog:
    def __init__(self, partition: Partition) -> None:
        self.partition = partition
        self.state = ControlState()
        self.next_offset = 0
        self.gap: str | None = None
        self.generation = 0  # Grows when the topic is made anew, and old offsets lose their meaning.
        self._latest: list[Record] = []

    async def read_to_end(self) -> bool:
        """Says whether there was anything new."""
        moved = False
        end = await self.partition.end()
        while self.next_offset < end:
            if await self.read_more():
                moved = True
            else:
                end = min(end, await self.partition.end())
        return moved

    async def read_more(self) -> bool:
        """Waits a moment for new records, and says whether any came."""
        records, following = await self.partition.read(self.next_offset)
        if following == self.next_offset and not records:
            return False
        first = records[0].offset if records else following
        if first < self.next_offset:
            await self._read_again()
            return True
        if first > self.next_offset:
            await self._check_gap()
        self.state = await asyncio.to_thread(fold, self.state, records)
        self.next_offset, self._latest = following, records
        return True

    async def model_file(self, model: str) -> ModelFile:
        offset = self.state.published[model]
        message = await self._message_at(offset)
        if not isinstance(message, Publish):
            raise self._lost(offset)
        return message.model

    async def watchlist_terms(self, offset: int) -> list[str]:
        message = await self._message_at(offset)
        if not isinstance(message, SetWatchlist):
            raise self._lost(offset)
        return message.terms

    async def _read_again(self) -> None:
        """The log has shrunk. Reading it whole keeps a worker from running its early states once more."""
        self.state, self.next_offset, self.gap, self._latest = ControlState(), 0, None, []
        self.generation += 1
        await self.read_to_end()

    async def _message_at(self, offset: int) -> ControlMessage:
        found = [record for record in self._latest if record.offset == offset]
        found = found or [record async for record in self.partition.between(offset, offset + 1)]
        if not found:
            raise self._lost(offset)
        return await asyncio.to_thread(parse_control, found[0].value)

    def _lost(self, offset: int) -> UserError:
        return UserError(f"offset {offset} of {self.partition.topic} is gone from the broker; send it again")

    async def _check_gap(self) -> None:
        start = await self.partition.start()
        if start > self.next_offset:
            self.gap = (
                f"the broker has dropped offsets {self.next_offset} to {start - 1} of "
                f"{self.partition.topic}, so workers may differ; send again what should be in use"
            )
