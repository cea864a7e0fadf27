"""Marking: the documents, one assessor's extract, the agreement and the export."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from aiohttp import web
from pydantic import Field

from stream_app.console.api.exchange import Form, answer, read_body, read_form
from stream_app.console.explain.analysis_pool import AnalysisPool
from stream_app.console.explain.explanation import check_size
from stream_app.console.live.connection import Connection
from stream_app.console.live.originals import ITEM_PATTERN, fetch_original
from stream_app.console.marking.export import assess, corpus, export
from stream_app.console.marking.importing import import_corpus
from stream_app.console.marking.sheet import Sheet
from stream_app.console.marking.store import Store
from stream_app.console.settings import ConsoleSettings
from stream_app.errors import UserError
from stream_app.messages.analyzed import analyze_document

UPLOAD_BYTES = 5_000_000
NAMED_PROBLEMS = 10


class Who(Form):
    assessor: str = Field(min_length=1)


class Which(Form):
    key: str = Field(max_length=64)


class Place(Who, Which):
    pass


class Choice(Place):
    sentence: int
    chosen: bool


class Finish(Place):
    chosen: list[int]


class FromFeed(Form):
    item: Annotated[str, Field(pattern=ITEM_PATTERN)]


class ExportQuery(Form):
    everyone: bool = False


@dataclass(frozen=True)
class MarkingApi:
    settings: ConsoleSettings
    connection: Connection
    analysis_pool: AnalysisPool
    store: Store

    def routes(self) -> list[web.RouteDef]:
        reads = {"queue": self.queue, "sheet": self.sheet, "assessors": self.assessors, "export": self.export}
        changes = (self.add, self.upload, self.remove, self.choose, self.finish)
        return [
            *(web.get(f"/marking/{name}", handler) for name, handler in reads.items()),
            *(web.post(f"/marking/{handler.__name__}", handler) for handler in changes),
        ]

    async def queue(self, request: web.Request) -> web.Response:
        return answer(await asyncio.to_thread(self.store.queue, (await read_form(request, Who)).assessor))

    async def sheet(self, request: web.Request) -> web.Response:
        place = await read_form(request, Place)
        sheet, extract = await asyncio.to_thread(self.store.open, place.key, place.assessor)
        sentences = [
            {"text": sheet.sentence(index), "words": line.words, "paragraph": line.paragraph}
            for index, line in enumerate(sheet.sentences)
        ]
        shown = sheet.model_dump(include={"title", "lang", "source", "script"})
        limits = sheet.limits(self.store.limits)._asdict()
        return answer({**shown, "sentences": sentences, **limits, **extract._asdict()})

    async def assessors(self, _: web.Request) -> web.Response:
        return answer(await asyncio.to_thread(self._assessors))

    async def export(self, request: web.Request) -> web.Response:
        everyone = (await read_form(request, ExportQuery)).everyone
        lines = await asyncio.to_thread(lambda: export(self.store.marked(), everyone))
        headers = {"Content-Disposition": 'attachment; filename="marks.jsonl"'}
        return web.Response(body=lines, content_type="application/jsonl", headers=headers)

    async def add(self, request: web.Request) -> web.Response:
        async with self.analysis_pool.place():
            item = (await read_form(request, FromFeed)).item
            async with self.connection.control():
                original = await fetch_original(self.settings.kafka, item)
            reader = self.settings.reader
            sheet = await self.analysis_pool.run(
                lambda: Sheet.of(check_size(analyze_document(original.document(reader))))
            )
        return answer({"key": sheet.key, "new": await asyncio.to_thread(self.store.add, [sheet])})

    async def upload(self, request: web.Request) -> web.Response:
        async with self.analysis_pool.place():
            body = await read_body(request, UPLOAD_BYTES)
            return answer(
                await self.analysis_pool.run(lambda: self._import(request.query.get("name", ""), body))
            )

    async def remove(self, request: web.Request) -> web.Response:
        await asyncio.to_thread(self.store.remove, (await read_form(request, Which)).key)
        return answer({})

    async def choose(self, request: web.Request) -> web.Response:
        form = await read_form(request, Choice)
        extract = await asyncio.to_thread(
            self.store.choose, form.key, form.assessor, form.sentence, form.chosen
        )
        return answer(extract._asdict())

    async def finish(self, request: web.Request) -> web.Response:
        form = await read_form(request, Finish)
        extract = await asyncio.to_thread(self.store.finish, form.key, form.assessor, form.chosen)
        return answer(extract._asdict())

    def _assessors(self) -> dict[str, Any]:
        assessors = assess(marked := self.store.marked())
        return {
            "assessors": [{**each._asdict(), "kept": each.is_kept} for each in assessors.values()],
            "documents": len(marked),
            "kept": sum(1 for _ in corpus(marked, assessors, everyone=False)),
        }

    def _import(self, name: str, body: bytes) -> dict[str, Any]:
        """The name's ending says what kind of file it is."""
        plain = "".join(letter if letter.isalnum() or letter in "._-" else "_" for letter in name[-60:])
        problems: list[str] = []
        with TemporaryDirectory() as folder:
            (file := Path(folder, plain.lstrip(".") or "corpus")).write_bytes(body)
            read, new = import_corpus(self.store, [file], problems.append)
        named = [problem.replace(f"{folder}/", "") for problem in problems[:NAMED_PROBLEMS]]
        if not read:
            raise UserError(named[0] if named else "the file holds no document")
        return {"read": read, "new": new, "problems": named, "skipped": len(problems)}
