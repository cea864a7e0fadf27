"""Marking: the documents, one assessor's extract, the agreement and the export."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from aiohttp import web
from pydantic import Field

from stream_app.console.api.requests import RequestFields, json_response, read_body, read_fields
from stream_app.console.explain.analysis_pool import AnalysisPool
from stream_app.console.explain.explanation import check_size
from stream_app.console.live.addresses import ITEM_PATTERN
from stream_app.console.live.connection import Connection
from stream_app.console.marking.documents import MarkingDocument
from stream_app.console.marking.export import assess, corpus, export
from stream_app.console.marking.importing import import_corpus
from stream_app.console.marking.store import MarkStore
from stream_app.console.settings import ConsoleSettings
from stream_app.errors import UserError
from stream_app.messages.analyzed import analyze_document

UPLOAD_BYTES = 5_000_000
NAMED_PROBLEMS = 10
# The readers' errors advise flags. The page has these controls in their place.
_CONTROLS = {"with --field text=COLUMN": "under “Text field”", "with --encoding": "under “Encoding”"}


class AssessorQuery(RequestFields):
    assessor: str = Field(min_length=1)


class QueueQuery(AssessorQuery):
    """Where the page of each list starts."""

    open: int = 0
    finished: int = 0
    removed: int = 0


class Renaming(AssessorQuery):
    name: str


class Decision(AssessorQuery):
    keep: bool | None


class DocumentQuery(RequestFields):
    key: str = Field(max_length=64)


class ExtractQuery(AssessorQuery, DocumentQuery):
    pass


class SentenceChoice(ExtractQuery):
    sentence: int
    chosen: bool


class FinishedExtract(ExtractQuery):
    chosen: list[int]


class FeedItemQuery(RequestFields):
    item: Annotated[str, Field(pattern=ITEM_PATTERN)]


class ExportQuery(RequestFields):
    everyone: bool = False


@dataclass(frozen=True)
class MarkingApi:
    settings: ConsoleSettings
    connection: Connection
    analysis_pool: AnalysisPool
    store: MarkStore

    def routes(self) -> list[web.RouteDef]:
        reads = {"queue": self.queue, "sheet": self.sheet, "assessors": self.assessors, "export": self.export}
        of_documents = (self.add, self.upload, self.remove, self.restore)
        changes = (*of_documents, self.choose, self.finish, self.reopen, self.rename, self.decide)
        return [
            *(web.get(f"/marking/{name}", handler) for name, handler in reads.items()),
            *(web.post(f"/marking/{handler.__name__}", handler) for handler in changes),
        ]

    async def queue(self, request: web.Request) -> web.Response:
        query = await read_fields(request, QueueQuery)
        starts = query.model_dump(exclude={"assessor"})
        return json_response(await asyncio.to_thread(self.store.queue, query.assessor, starts))

    async def sheet(self, request: web.Request) -> web.Response:
        query = await read_fields(request, ExtractQuery)
        document, extract = await asyncio.to_thread(self.store.open, query.key, query.assessor)
        sentences = [
            {"text": document.sentence(index), "words": line.words, "paragraph": line.paragraph}
            for index, line in enumerate(document.sentences)
        ]
        shown = document.model_dump(include={"title", "lang", "source", "script"})
        limits = document.limits(self.store.limits)._asdict()
        removed = await asyncio.to_thread(self.store.is_removed, query.key)
        return json_response(
            {**shown, "sentences": sentences, "removed": removed, **limits, **extract._asdict()}
        )

    async def assessors(self, _: web.Request) -> web.Response:
        return json_response(await asyncio.to_thread(self._assessors))

    async def export(self, request: web.Request) -> web.Response:
        everyone = (await read_fields(request, ExportQuery)).everyone
        lines = await asyncio.to_thread(lambda: export(self.store.marked(), self.store.decisions(), everyone))
        headers = {"Content-Disposition": 'attachment; filename="marks.jsonl"'}
        return web.Response(body=lines, content_type="application/jsonl", headers=headers)

    async def add(self, request: web.Request) -> web.Response:
        async with self.analysis_pool.reserve():
            item = (await read_fields(request, FeedItemQuery)).item
            original = await self.connection.original(item)
            reader = self.settings.reader
            document = await self.analysis_pool.run(
                lambda: MarkingDocument.of(check_size(analyze_document(original.document(reader))))
            )
        new = await asyncio.to_thread(self.store.add, [document])
        return json_response({"key": document.key, "new": new})

    async def upload(self, request: web.Request) -> web.Response:
        async with self.analysis_pool.reserve():
            options, body = request.query, await read_body(request, UPLOAD_BYTES)
            return json_response(await self.analysis_pool.run(lambda: self._import(options, body)))

    async def remove(self, request: web.Request) -> web.Response:
        await asyncio.to_thread(self.store.set_removed, (await read_fields(request, DocumentQuery)).key, True)
        return json_response({"removed": True})

    async def restore(self, request: web.Request) -> web.Response:
        await asyncio.to_thread(
            self.store.set_removed, (await read_fields(request, DocumentQuery)).key, False
        )
        return json_response({"removed": False})

    async def choose(self, request: web.Request) -> web.Response:
        fields = await read_fields(request, SentenceChoice)
        extract = await asyncio.to_thread(
            self.store.choose, fields.key, fields.assessor, fields.sentence, fields.chosen
        )
        return json_response(extract._asdict())

    async def finish(self, request: web.Request) -> web.Response:
        fields = await read_fields(request, FinishedExtract)
        extract = await asyncio.to_thread(self.store.finish, fields.key, fields.assessor, fields.chosen)
        return json_response(extract._asdict())

    async def reopen(self, request: web.Request) -> web.Response:
        fields = await read_fields(request, ExtractQuery)
        return json_response(
            (await asyncio.to_thread(self.store.reopen, fields.key, fields.assessor))._asdict()
        )

    async def rename(self, request: web.Request) -> web.Response:
        fields = await read_fields(request, Renaming)
        await asyncio.to_thread(self.store.rename, fields.assessor, fields.name)
        return json_response({})

    async def decide(self, request: web.Request) -> web.Response:
        fields = await read_fields(request, Decision)
        await asyncio.to_thread(self.store.decide, fields.assessor, fields.keep)
        return json_response({})

    def _assessors(self) -> dict[str, Any]:
        assessors = assess(marked := self.store.marked(), self.store.decisions())
        return {
            "assessors": [each._asdict() for each in assessors.values()],
            "documents": len(marked),
            "kept": sum(1 for _ in corpus(marked, assessors, everyone=False)),
        }

    def _import(self, options: Mapping[str, str], body: bytes) -> dict[str, Any]:
        """Import an uploaded file. The extension of its name decides how it is read."""
        name, encoding = options.get("name", ""), options.get("encoding") or None
        fields = {field: options[field] for field in ("text", "title") if options.get(field)}
        plain = "".join(letter if letter.isalnum() or letter in "._-" else "_" for letter in name[-60:])
        problems: list[str] = []
        with TemporaryDirectory() as folder:
            (file := Path(folder, plain.lstrip(".") or "corpus")).write_bytes(body)
            read, new = import_corpus(self.store, [file], problems.append, fields, encoding)
        named = [problem.replace(f"{folder}/", "") for problem in problems[:NAMED_PROBLEMS]]
        for flag, control in _CONTROLS.items():
            named = [problem.replace(flag, control) for problem in named]
        if not read:
            raise UserError(named[0] if named else "the file holds no document")
        return {"read": read, "new": new, "problems": named, "skipped": len(problems)}
