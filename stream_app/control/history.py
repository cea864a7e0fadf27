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
    SetEntries,
    SetWatchlist,
    Shadow,
)
from stream_app.messages.status import Refusal


@dataclass(frozen=True)
class HistoryEntry:
    offset: int
    timestamp_ms: int
    change: str | None = None
    note: str | None = None
    refused: str | None = None


@dataclass
class History:
    """The entries of one generation of the log. Each call reads only the new ones."""

    generation: int = 0
    _entries: list[HistoryEntry] = field(default_factory=list)
    _state: ControlState = field(default_factory=ControlState)

    async def read(self, log: ControlLog) -> list[HistoryEntry]:
        start = self._entries[-1].offset + 1 if self._entries else 0
        async for page in log.reader.between(start, log.next_offset):
            self._entries += [await asyncio.to_thread(self._entry, record) for record in page]
        return list(self._entries)

    def _entry(self, record: ConsumerRecord) -> HistoryEntry:
        self._state, outcome = step(self._state, record)
        if isinstance(outcome, Refusal):
            return HistoryEntry(record.offset, record.timestamp, refused=outcome.reason)
        return HistoryEntry(record.offset, record.timestamp, describe(outcome), outcome.note)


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
        case SetEntries(lists=lists, entries=entries, part=part, parts=parts):
            names = ", ".join(lists[:5]) + (f" and {len(lists) - 5} more" if len(lists) > 5 else "")
            subject = f"the list{'s' * (len(lists) > 1)} {names}"
            if parts > 1:
                return f"set {subject}, part {part} of {parts}"
            return f"set {subject}, entries: {len(entries):,}" if entries else f"remove {subject}"
