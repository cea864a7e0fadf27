"""The watchlists: their entries and hits, a trial of a change, suggested aliases, and saving."""

import asyncio
import time
from typing import Any

from aiohttp import web
from pydantic import Field

from stream_app.console.api.requests import RequestFields, json_response, read_fields
from stream_app.console.explain.analysis_pool import AnalysisPool
from stream_app.console.live.connection import Connection
from stream_app.console.time_bins import TimeBins
from stream_app.console.watchlists.editing import replace_entry
from stream_app.console.watchlists.listing import Selection, list_entries
from stream_app.console.watchlists.preview import RecentDocuments, suggest_aliases, try_change
from stream_app.errors import UserError
from stream_app.focus.entries import DEFAULT_LIST, Entry, Term
from stream_app.messages.entries import EntryFields, read_entry
from stream_app.messages.reader import DocumentReader
from stream_app.stories.digest import Since

EDIT_BYTES = 2_000_000
SWITCH_SECONDS = 5


class ListQuery(RequestFields):
    list: str = ""
    text: str = ""
    since: str = Field(default="", max_length=100)
    most_hit: bool = False
    start: int = Field(default=0, ge=0)


class Edit(RequestFields):
    """`before` is the entry that the page showed. Without it an edit adds; without `after` it removes."""

    before: EntryFields | str | None = None
    after: EntryFields | None = None


class SuggestionRequest(RequestFields):
    """For this entry, or else for those of a list, or else for all."""

    entry: EntryFields | None = None
    list: str = ""


class WatchlistsApi:
    def __init__(self, reader: DocumentReader, connection: Connection) -> None:
        self._connection, self._pool, self._change_lock = connection, AnalysisPool(), asyncio.Lock()
        self._recent = RecentDocuments(connection.kafka, reader, self._pool)

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/watchlists", self.entries),
            web.post("/watchlists/trial", self.trial, name="trial"),
            web.post("/watchlists/suggest", self.suggest, name="suggest"),
            web.post("/watchlists/save", self.save),
        ]

    async def entries(self, request: web.Request) -> web.Response:
        query, history, now = await read_fields(request, ListQuery), self._connection.feed.hits, time.time()
        async with self._connection.control() as admin:
            entries = await admin.entries()
        since = Since.read(query.since).start(now) if query.since else 0
        bins = TimeBins.covering(max(since, history.since or now), now)
        selection = Selection(query.list, query.text, query.most_hit, query.start)
        return json_response(await asyncio.to_thread(list_entries, entries, selection, history, bins))

    async def trial(self, request: web.Request) -> web.Response:
        async with self._pool.reserve():
            edit = await read_fields(request, Edit, EDIT_BYTES)
            before, after = _entry(edit.before), _entry(edit.after)
            if after is None:
                raise UserError("name the entry to try")
            async with self._connection.control():
                documents = await self._recent.read()
            return json_response(await self._pool.run(lambda: try_change(before, after, documents)))

    async def suggest(self, request: web.Request) -> web.Response:
        async with self._pool.reserve():
            asked = await read_fields(request, SuggestionRequest, EDIT_BYTES)
            async with self._connection.control() as admin:
                documents, entry = await self._recent.read(), _entry(asked.entry)
                listed = (each for each in await admin.entries() if asked.list in ("", each.list))
            entries = [entry] if entry else list(listed)
            return json_response(await self._pool.run(lambda: suggest_aliases(entries, documents)))

    async def save(self, request: web.Request) -> web.Response:
        edit = await read_fields(request, Edit, EDIT_BYTES)
        async with self._connection.control() as admin:
            async with self._change_lock:
                change = await replace_entry(admin, _entry(edit.before), _entry(edit.after))
            try:
                return json_response({"workers": len(await admin.wait(change, SWITCH_SECONDS))})
            except UserError as error:
                return json_response({"warning": str(error)})


def _entry(fields: Any) -> Entry | Term | None:
    return None if fields is None else read_entry(fields, DEFAULT_LIST)
