"""Describes each message of the control log in words."""

import asyncio
from dataclasses import dataclass, field

from aiokafka import ConsumerRecord

from stream_app.control.log import ControlLog
from stream_app.control.state import ControlState, step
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


@dataclass
class History:
    """The entries of one generation of the log. Each call reads only the new ones."""

    generation: int = 0
    _entries: list[Entry] = field(default_factory=list)
    _state: ControlState = field(default_factory=ControlState)

    async def read(self, log: ControlLog) -> list[Entry]:
        start = self._entries[-1].offset + 1 if self._entries else 0
        async for page in log.reader.between(start, log.next_offset):
            self._entries += [await asyncio.to_thread(self._entry, record) for record in page]
        return list(self._entries)

    def _entry(self, record: ConsumerRecord) -> Entry:
        self._state, outcome = step(self._state, record)
        if isinstance(outcome, Refusal):
            return Entry(record.offset, record.timestamp, refused=outcome.reason)
        return Entry(record.offset, record.timestamp, describe(outcome), outcome.note)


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
