"""The operator's side of the control topic, shared by the commands and the console."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any

from stream_app.control.fleet import Fleet, Report
from stream_app.control.history import History, HistoryEntry, describe
from stream_app.control.log import ControlLog
from stream_app.control.names import check_script, resolve
from stream_app.control.state import ControlState, apply, route_key
from stream_app.control.watchlists import WatchlistLoader, upload_messages
from stream_app.errors import UserError
from stream_app.focus.entries import DEFAULT_LIST, Entry, Term, as_entry
from stream_app.focus.watchlist import Watchlist
from stream_app.kafka.clients import CONNECT_SECONDS, BrokerUnreachable, explained, open_producer
from stream_app.kafka.reader import open_reader
from stream_app.kafka.settings import KafkaSettings
from stream_app.kafka.topics import ensure_topics
from stream_app.messages.control import MAX_LISTS, RouteField, control_message, encode_control
from stream_app.messages.status import WorkerStatus
from stream_app.models.model_file import ModelFile

SILENT_WORKER_SECONDS = 600

Fields = dict[str, Any]


@dataclass(frozen=True)
class Change:
    """A message that was written. It takes effect only on a worker that accepts all of `depends_on`."""

    offset: int
    description: str
    model: str | None
    depends_on: frozenset[int]


class ControlAdmin:
    """Every change is checked against the log's present state first, and raises UserError if it is wrong.

    A model is named by its id, by a name that only one published model has, or by a built-in name.
    """

    def __init__(self, kafka: KafkaSettings, log: ControlLog, clients: AsyncExitStack) -> None:
        self._kafka = kafka
        self.log = log
        self._clients = clients
        self._fleet: Fleet | None = None
        self._history = History()
        self._watchlists = WatchlistLoader(log)
        self._lock = asyncio.Lock()

    async def state(self) -> ControlState:
        async with self._current() as state:
            return state

    async def model_file(self, name: str) -> ModelFile:
        async with self._current() as state:
            model, built_in = resolve(state, name)
            return built_in or await self.log.model_file(model)

    async def entries(self) -> list[Entry | Term]:
        """The latest version of each list that workers accept."""
        async with self._current():
            return await self._watchlists.entries()

    async def watchlist(self) -> Watchlist | None:
        """Those entries, ready to be looked for."""
        async with self._current():
            return await self._watchlists.watchlist()

    async def history(self) -> list[HistoryEntry]:
        async with self._current():
            if self._history.generation != self.log.generation:
                self._history = History(self.log.generation)
            return await self._history.read(self.log)

    async def workers(self) -> list[WorkerStatus]:
        """The latest report of each live worker."""
        return [report.status for report in await self.reports() if report.is_live()]

    async def reports(self) -> list[Report]:
        """Those of the live workers, and of any that lately fell silent without saying that it stopped."""
        async with self._lock:
            with explained():
                if self._fleet is None:
                    opening = open_reader(self._kafka, self._kafka.status_topic)
                    self._fleet = Fleet(
                        await self._clients.enter_async_context(opening), SILENT_WORKER_SECONDS
                    )
                return await self._fleet.read()

    async def publish(self, file: ModelFile, activate: bool = False, note: str | None = None) -> Change:
        async with self._current() as state:
            fields = {"type": "model", "activate": activate, "model": file, "note": note}
            return await self._write(state, [fields], file.id)

    async def activate(self, name: str, note: str | None = None) -> Change:
        return await self._assign({"type": "activate", "note": note}, name)

    async def rollback(self, note: str | None = None) -> Change:
        async with self._current() as state:
            if not state.defaults:
                raise UserError("there is no activation to roll back")
            earlier = state.defaults[-2] if len(state.defaults) > 1 else None
            return await self._write(state, [{"type": "rollback", "to": earlier, "note": note}], earlier)

    async def route(self, by: RouteField, value: str, name: str | None, note: str | None = None) -> Change:
        if by == "script" and name is not None:
            check_script(value)
        fields = {"type": "route", "by": by, "value": value, "note": note}
        return await self._assign(fields, name, lambda state: route_key(by, value) in state.routes)

    async def canary(self, name: str | None, share: float = 0.05, note: str | None = None) -> Change:
        fields = {"type": "canary", "share": share, "note": note}
        return await self._assign(fields, name, lambda state: state.canary is not None)

    async def shadow(self, name: str | None, note: str | None = None) -> Change:
        return await self._assign({"type": "shadow", "note": note}, name, lambda state: bool(state.shadow))

    async def set_watchlist(self, entries: Sequence[Entry | Term | str], note: str | None = None) -> Change:
        """Replace each list to which one of the entries belongs. A string is a plain term."""
        checked = list(map(as_entry, entries))
        messages = await asyncio.to_thread(upload_messages, checked, note)
        async with self._current() as state:
            return await self._write(state, messages, None)

    async def clear_watchlist(self, lists: Sequence[str] = (), note: str | None = None) -> Change:
        """Remove these lists, or with none all of them."""
        async with self._current() as state:
            if unknown := [name for name in lists if name not in state.lists]:
                raise UserError(f"there is no list {unknown[0]!r}; see `watchlist show`")
            names = list(lists or state.lists)
            if set(names) <= {DEFAULT_LIST}:
                return await self._write(state, upload_messages([], note), None)
            groups = [names[first : first + MAX_LISTS] for first in range(0, len(names), MAX_LISTS)]
            removals = [{"type": "entries", "lists": group, "entries": [], "note": note} for group in groups]
            return await self._write(state, removals, None)

    async def wait(self, change: Change, timeout: float = 30.0) -> list[str]:
        """The workers that have switched. Raises UserError unless that is every live one."""
        # This opens its own reader, so that a long wait does not block other calls.
        async with open_reader(self._kafka, self._kafka.status_topic) as reader:
            return await Fleet(reader).wait(change.offset, change.depends_on, timeout)

    @asynccontextmanager
    async def _current(self) -> AsyncIterator[ControlState]:
        async with self._lock:
            with explained():
                await self.log.read_to_end()
                yield self.log.state

    async def _assign(
        self, fields: Fields, name: str | None, is_set: Callable[[ControlState], bool] = bool
    ) -> Change:
        """Give a role to the named model. Without a name, end that role."""
        async with self._current() as state:
            if name is None:
                if not is_set(state):
                    raise UserError(f"there is no such {fields['type']} to remove; see `model list`")
                return await self._write(state, [fields | {"model": None}], None)
            model, built_in = await asyncio.to_thread(resolve, state, name)
            # A built-in model is copied into the log, so that workers of every release run the same one.
            copy = [{"type": "model", "model": built_in}] if built_in else []
            return await self._write(state, [*copy, fields | {"model": model}], model)

    async def _write(self, state: ControlState, changes: list[Fields], model: str | None) -> Change:
        messages = [control_message(fields) for fields in changes]
        after = state
        for message in messages:
            after = apply(after, message, self.log.next_offset)
        offsets = await self._send([encode_control(message) for message in messages])
        earlier = [state.published[model]] if model and model in state.published else []
        return Change(offsets[-1], describe(messages[-1]), model, frozenset(offsets + earlier))

    async def _send(self, values: list[bytes]) -> list[int]:
        topic = self._kafka.control_topic
        try:
            seconds = CONNECT_SECONDS * (1 + len(values))
            async with (
                asyncio.timeout(seconds),
                open_producer(self._kafka, compression_type="gzip") as producer,
            ):
                return [(await producer.send_and_wait(topic, value, partition=0)).offset for value in values]
        except TimeoutError:
            raise BrokerUnreachable("the broker did not confirm the change; see `model history`") from None


@asynccontextmanager
async def open_control(kafka: KafkaSettings, create: bool = False) -> AsyncIterator[ControlAdmin]:
    """With `create`, a change can be made before the first worker has ever started."""
    if create:
        await ensure_topics(kafka, kafka.control_topic)
    async with AsyncExitStack() as clients:
        reader = await clients.enter_async_context(open_reader(kafka, kafka.control_topic))
        yield ControlAdmin(kafka, ControlLog(reader), clients)
