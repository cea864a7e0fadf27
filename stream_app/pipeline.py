"""A document's way to its summary. The worker, the commands, HTTP, the console and training all take it."""

from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, TypeVar, cast

from stream_app.errors import DocumentError, InternalError
from stream_app.focus.preference import Matches, find_matches
from stream_app.focus.watchlist import Watchlist
from stream_app.headlines.headliner import HeadlineInput
from stream_app.keywords.ranking import find_keywords
from stream_app.messages.analyzed import AnalyzedDocument, analyze_document
from stream_app.messages.document import NO_OPTIONS, Document, Options
from stream_app.messages.summary import SummaryMessage, build_message
from stream_app.models.model import Model
from stream_app.selection.extract import Extract, select
from stream_app.selection.units import find_units

Record = TypeVar("Record")
Output = TypeVar("Output")
Steps = Generator[str, None, Output]  # yields the name of each step as it ends

# A batch is worked on in groups. Larger ones are a little faster, and hold more arrays at once.
GROUP_RECORDS, _GROUP_CHARACTERS = 32, 120_000


class Summarized(NamedTuple):
    analyzed: AnalyzedDocument
    matches: Matches
    extract: Extract
    headline_input: HeadlineInput | None
    message: SummaryMessage


@dataclass(frozen=True)
class Pipeline:
    model: Model
    defaults: Options = NO_OPTIONS
    watchlist: Watchlist | None = None
    explain: bool = False
    summary_only: bool = False
    # Picks a model in place of `model`, from the document, its script and its detected language.
    route: Callable[[Document, str, str | None], Model] | None = None
    # The hook for timing. It is called with a step's name whenever a part of that step ends.
    on_step: Callable[[str], None] = lambda step: None

    def run(self, document: Document) -> Summarized:
        analyzed = analyze_document(document)
        self.on_step("analyze")
        return self.summarize(analyzed)

    def summarize(self, analyzed: AnalyzedDocument) -> Summarized:
        """The steps after analysis, so that several models can share one."""
        steps = self._summarizing(analyzed)
        try:
            while True:
                self.on_step(next(steps))
        except StopIteration as end:
            return cast(Summarized, end.value)

    def _summarizing(self, analyzed: AnalyzedDocument) -> Steps[Summarized]:
        document, text = analyzed.document, analyzed.text
        language = text.language if text.is_language_sure else None
        model = self.route(document, text.script, language) if self.route else self.model
        options = document.options.over(self.defaults)
        matches = find_matches(text, options.query, self.watchlist, document.lang)
        units = find_units(analyzed.table, model.lead_first) if model.standalone else None
        yield "summarize"
        extract = select(analyzed.table, model.selector, options.budget, matches, units)
        yield "summarize"
        message = build_message(analyzed, model, extract, matches, options, self.explain)
        headline_input = None
        if not (self.summary_only or options.summary_only):
            yield "summarize"
            keywords = find_keywords(text, model.background)
            yield "summarize"
            headline_input = HeadlineInput(
                *keywords, extract.indexes, options.headline_limit, options.headline_fill
            )
            message["headline"], message["keywords"] = (
                model.headliner.write(headline_input),
                keywords.spellings,
            )
        yield "summarize"
        return Summarized(analyzed, matches, extract, headline_input, message)

    def run_batch(
        self,
        records: Iterable[Record],
        decode: Callable[[Record], Document],
        encode: Callable[[Summarized], Output],
    ) -> Iterator[tuple[Record, Output | DocumentError]]:
        """Each record with its output or its error, in order. A bad record does not stop the others."""
        remaining = iter(records)
        while group := self._decode_group(remaining, decode):
            results: list[Any] = [document for _, document in group]
            running = {
                place: self._encoding(each, encode)
                for place, each in enumerate(results)
                if isinstance(each, Document)
            }
            # The documents take each step in turn, while its code is still in the processor's cache.
            while running:
                for place, steps in list(running.items()):
                    try:
                        self.on_step(next(steps))
                    except Exception as end:
                        results[place] = end.value if isinstance(end, StopIteration) else _as_refusal(end)
                        del running[place]
            yield from zip([record for record, _ in group], results, strict=True)

    def _decode_group(
        self, records: Iterator[Record], decode: Callable[[Record], Document]
    ) -> list[tuple[Record, Document | DocumentError]]:
        group: list[tuple[Record, Document | DocumentError]] = []
        characters = 0
        for record in islice(records, GROUP_RECORDS):
            try:
                document = decode(record)
            except Exception as error:
                group.append((record, _as_refusal(error)))
                continue
            self.on_step("parse")
            group.append((record, document))
            characters += len(document.text)
            if characters >= _GROUP_CHARACTERS:
                break
        return group

    def _encoding(self, document: Document, encode: Callable[[Summarized], Output]) -> Steps[Output]:
        analyzed = analyze_document(document)
        yield "analyze"
        output = encode((yield from self._summarizing(analyzed)))
        yield "encode"
        return output


def _as_refusal(error: Exception) -> DocumentError:
    return error if isinstance(error, DocumentError) else InternalError(error)


def warm_up(model: Model, summary_only: bool = False) -> None:
    """Load or compile every kernel that the model needs, so that no document waits for one."""
    english = Document(text="The bridge is open again. Work on the bridge took a year.", title="Bridge")
    # Japanese words have kernels of their own, as has a text in which no sentence can stand alone.
    for document in (english, Document(text="Ένα; Δύο λέξεις. 東京", title="Ένα"), Document(text="© Eldon")):
        for options in (NO_OPTIONS, Options(max_words=2, query="bridge", headline_chars=5)):
            Pipeline(model, options, summary_only=summary_only).run(document)
