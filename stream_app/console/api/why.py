"""Why this summary: a feed item or a pasted document, explained by one model or two."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from aiohttp import web
from aiokafka import ConsumerRecord
from pydantic import Field

from stream_app.console.api.requests import FIELDS_BYTES, RequestFields, json_response, read_fields
from stream_app.console.explain.analysis_pool import AnalysisPool
from stream_app.console.explain.explanation import check_size, explain, show_document, show_summary
from stream_app.console.explain.labels import METHODS
from stream_app.console.explain.model_catalog import find_model, list_models
from stream_app.console.live.addresses import ITEM_PATTERN
from stream_app.console.live.connection import Connection
from stream_app.console.live.examples import EXAMPLE_PATTERN
from stream_app.console.live.originals import Original
from stream_app.console.live.summaries import SummaryRecord
from stream_app.console.settings import ConsoleSettings
from stream_app.errors import UserError
from stream_app.focus.watchlist import Watchlist
from stream_app.messages.analyzed import AnalyzedDocument, analyze_document
from stream_app.messages.document import Document
from stream_app.messages.reader import too_large
from stream_app.models.model_file import ModelFile
from stream_app.text.html.extraction import is_page

_ESCAPED_BYTES = 2  # JSON writes a line break or a quote in two bytes.


class ExplainRequest(RequestFields):
    """If no model is named, a feed item gets the model that summarized it, and pasted text the default."""

    item: Annotated[str, Field(pattern=ITEM_PATTERN)] | None = None
    example: Annotated[str, Field(pattern=EXAMPLE_PATTERN)] | None = None
    text: str = ""
    title: str = ""
    query: str = ""
    format: Literal["auto", "text", "html", "record"] = "text"
    model: str = Field(default="", max_length=100)
    other: str = Field(default="", max_length=100)


@dataclass(frozen=True)
class WhyApi:
    settings: ConsoleSettings
    connection: Connection
    analysis_pool: AnalysisPool

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/explain", self.explain, name="explain")]

    async def explain(self, request: web.Request) -> web.Response:
        async with self.analysis_pool.reserve():
            max_bytes = _ESCAPED_BYTES * self.settings.reader.max_bytes + FIELDS_BYTES
            asked = await read_fields(request, ExplainRequest, max_bytes)
            original = await self.connection.original(asked.item) if asked.item else None
            example = await self.connection.example(asked.example) if asked.example else None
            usual = original.summary.model if original else (await list_models(self.connection))["default"]
            names = [name for name in (asked.model or str(usual), asked.other) if name]
            files = [(name, await self._model(name)) for name in names]
            watchlist = await self._watchlist()
            sent = original.summary if original else None
            return await self.analysis_pool.run(
                lambda: self._answer(self._document(asked, original, example), sent, files, watchlist)
            )

    async def _model(self, name: str) -> ModelFile | UserError:
        """Return the error if the model cannot be loaded, so that the rest of the page is still shown."""
        try:
            return await find_model(self.connection, name)
        except UserError as error:
            return error

    async def _watchlist(self) -> Watchlist | None:
        if not self.connection.is_up:
            return None
        async with self.connection.control() as admin:
            return await admin.watchlist()

    def _answer(
        self,
        document: Document,
        sent: SummaryRecord | None,
        files: list[tuple[str, ModelFile | UserError]],
        watchlist: Watchlist | None,
    ) -> web.Response:
        analyzed = check_size(analyze_document(document))
        columns = [
            self._column(analyzed, name, file, watchlist, sent if sent and sent.model == name else None)
            for name, file in files
        ]
        shown = show_document(analyzed, self.settings.defaults, watchlist)
        return json_response(
            {"document": {**shown, "was_html": document.format != "text"}, "columns": columns}
        )

    def _document(
        self, asked: ExplainRequest, original: Original | None, example: ConsumerRecord | None
    ) -> Document:
        reader = self.settings.reader
        if example:
            return reader.for_topic(example.topic).parse(
                example.value, f"{example.topic}:{example.partition}:{example.offset}"
            )
        return original.document(reader) if original else self._pasted(asked)

    def _pasted(self, asked: ExplainRequest) -> Document:
        reader, value = self.settings.reader, asked.text.encode(errors="replace")
        if asked.format == "record":
            return reader.parse(value, "pasted")
        kind = _format_of(asked.text) if asked.format == "auto" else asked.format
        if kind == "text" and len(value) > reader.max_bytes:
            raise too_large(reader.max_bytes)
        options = {"query": asked.query} if asked.query.strip() else {}
        fields = {
            "text": asked.text,
            "title": asked.title.strip() or None,
            "format": kind,
            "options": options,
        }
        return reader.complete(fields, "pasted", len(value))

    def _column(
        self,
        analyzed: AnalyzedDocument,
        name: str,
        file: ModelFile | UserError,
        watchlist: Watchlist | None,
        sent: SummaryRecord | None,
    ) -> dict[str, Any]:
        """One model's column. It shows what the worker sent, even if the console would choose differently."""
        if sent and sent.sentence_count != len(analyzed.text.sentence_starts):
            raise UserError(
                "the console reads this document otherwise than the worker did; run the workers' release, "
                "with their --field, --plain-text and --html flags"
            )
        try:
            if isinstance(file, UserError):
                raise file
            summary, scores = explain(
                analyzed, file.build(self.settings.parser), self.settings.defaults, watchlist
            )
        except UserError as error:
            return {**(show_summary(sent) if sent else {"model": name}), "problem": str(error)}
        return {
            **show_summary(sent or summary),
            "method": METHODS[file.selection.method],
            "scores": scores,
            "differs": bool(sent and sent.summary != summary.summary),
        }


def _format_of(pasted: str) -> str:
    """Prose that only mentions a tag does not begin with one."""
    text = pasted.strip().removeprefix("\ufeff")
    return "html" if text.startswith("<") and (text.endswith(">") or is_page(text)) else "text"
