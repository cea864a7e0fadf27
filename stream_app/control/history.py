"""The control log in words."""

import asyncio
from dataclasses import dataclass

from stream_app.control.log import ControlLog
from stream_app.control.state import ControlState, Record, step
from stream_app.messages.control import (
    Activate,
    Canary,
    ControlMessage,
    Publish,
    Rollback,
    Route,
    SetWatchlist,
    Shadow,
)
from stream_app.messages.status import Refusal


@dataclass(frozen=True)
class Entry:
    offset: int
    timestamp_ms: int
    change: str | None = None
    note: str | None = None
    refused: str | None = None


class History:
    """Reads only what is new each time."""

    def __init__(self) -> None:
        self._begin(generation=0)

    async def read(self, log: ControlLog) -> list[Entry]:
        if log.generation != self._generation:
            self._begin(log.generation)
        start = self._entries[-1].offset + 1 if self._entries else 0
        async for record in log.partition.between(start, log.next_offset):
            self._entries.append(await asyncio.to_thread(self._entry, record))
        return list(self._entries)

    def _begin(self, generation: int) -> None:
        self._entries: list[Entry] = []
        self._state = ControlState()
        self._generation = generation

    def _entry(self, record: Record) -> Entry:
        self._state, outcome = step(self._state, record)
        if isinstance(outcome, Refusal):
            return Entry(record.offset, record.timestamp_ms, refused=outcome.reason)
        return Entry(record.offset, record.timestamp_ms, describe(outcome), outcome.note)


def describe(message: ControlMessage) -> str:
    match message:
        case Publish(activate=activate, model=file):
            return f"publish {'and activate ' if activate else ''}{file.id}"
        case Activate(model=model):
            return f"activate {model}"
        case Rollback(to=model):
            return f"roll back to {model or 'the --model of each worker'}"
        case Route(by=by, value=value, model=model):
            return f"route {by}={value} to {model}" if model else f"remove the route {by}={value}"
        case Canary(model=model, share=share):
            return f"canary {model} on {share * 100:g}%" if model else "end the canary"
        case Shadow(model=model):
            return f"shadow {model}" if model else "end the shadow"
        case SetWatchlist(terms=terms):
            return f"set the watchlist, terms: {len(terms):,}" if terms else "clear the watchlist"
