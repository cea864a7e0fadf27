"""The watchlists in the control log: cutting one into messages, and putting the messages together again."""

import asyncio
import json
import uuid
from collections.abc import Sequence
from typing import Any

from stream_app.control.log import ControlLog
from stream_app.control.state import ListVersion
from stream_app.errors import UserError
from stream_app.focus.entries import DEFAULT_LIST, Entry, Term
from stream_app.focus.watchlist import Watchlist
from stream_app.kafka.clients import BrokerUnreachable
from stream_app.messages.control import MAX_CONTROL_BYTES, SetEntries, SetWatchlist
from stream_app.messages.entries import entry_fields, read_entry

# The rest of a message is for the lists' names and the note.
PART_BYTES = MAX_CONTROL_BYTES // 2

_Lists = dict[str, list[Entry | Term]]


def upload_messages(entries: Sequence[Entry | Term], note: str | None) -> list[dict[str, Any]]:
    """The messages that replace each list to which one of the entries belongs."""
    if all(isinstance(each, Term) for each in entries):
        # Workers of every release understand this message.
        message = {"type": "watchlist", "terms": [each.name for each in entries], "note": note}
        if _size(message) <= MAX_CONTROL_BYTES:
            return [message]
    lists = list(dict.fromkeys(each.list for each in entries))
    parts: list[list[object]] = [[]]
    room = PART_BYTES
    for entry in entries:
        size = _size(fields := entry_fields(entry, lists[0])) + 1
        if size > room and parts[-1]:
            parts.append([])
            room = PART_BYTES
        parts[-1].append(fields)
        room -= size
    shared = {
        "type": "entries",
        "lists": lists,
        "note": note,
        "upload": uuid.uuid4().hex,
        "parts": len(parts),
    }
    return [shared | {"part": number, "entries": part} for number, part in enumerate(parts, 1)]


def _size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace"))


class WatchlistLoader:
    """Reads only the lists that have changed, and indexes again only when one has."""

    def __init__(self, log: ControlLog) -> None:
        self.failures: dict[int, str] = {}  # Why a newer version of a list is not in use, by offset.
        self._log = log
        self._generation = log.generation
        self._versions: dict[str, ListVersion] = {}
        self._lists: _Lists = {}
        self._watchlist: Watchlist | None = None

    async def entries(self) -> list[Entry | Term]:
        """The latest usable version of every list."""
        if self._generation != self._log.generation:
            self._generation, self._versions = self._log.generation, {}
        read: dict[ListVersion, _Lists] = {}
        self.failures, versions, lists = {}, {}, {}
        for name, choices in self._log.state.lists.items():
            for version in reversed(choices):
                if self._versions.get(name) == version:
                    versions[name], lists[name] = version, self._lists[name]
                    break
                if version not in read and version[-1] not in self.failures:
                    try:
                        read[version] = await self._read(version)
                    except BrokerUnreachable:
                        raise
                    except UserError as error:
                        self.failures[version[-1]] = f"cannot use the watchlist: {error}"
                if version in read:
                    versions[name], lists[name] = version, read[version].get(name, [])
                    break
        if versions != self._versions or not versions:
            self._versions, self._lists, self._watchlist = versions, lists, None
        return [entry for name in sorted(lists) for entry in lists[name]]

    async def watchlist(self) -> Watchlist | None:
        entries = await self.entries()
        if entries and self._watchlist is None:
            self._watchlist = await asyncio.to_thread(Watchlist, entries)
        return self._watchlist

    async def _read(self, version: ListVersion) -> _Lists:
        lists: _Lists = {}
        for offset in version:
            for entry in await asyncio.to_thread(_entries_of, await self._log.watchlist_part(offset)):
                lists.setdefault(entry.list, []).append(entry)
        return lists


def _entries_of(message: SetWatchlist | SetEntries) -> list[Entry | Term]:
    if isinstance(message, SetWatchlist):
        return [read_entry(term, DEFAULT_LIST) for term in message.terms]
    return [read_entry(fields, message.lists[0]) for fields in message.entries]
