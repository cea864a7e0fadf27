"""A document's way to its summary. The worker, the commands, HTTP, the console and training all take it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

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
    # The hook for timing. It is called with each step's name when that step ends.
    on_step: Callable[[str], None] = lambda step: None

    def run(self, document: Document) -> Summarized:
        analyzed = analyze_document(document)
        self.on_step("analyze")
        return self.summarize(analyzed)

    def summarize(self, analyzed: AnalyzedDocument) -> Summarized:
        """The steps after analysis, so that several models can share one."""
        document, text = analyzed.document, analyzed.text
        language = text.language if text.is_language_sure else None
        model = self.route(document, text.script, language) if self.route else self.model
        options = document.options.over(self.defaults)
        matches = find_matches(text, options.query, self.watchlist, document.lang)
        units = find_units(analyzed.table, model.lead_first) if model.standalone else None
        extract = select(analyzed.table, model.selector, options.budget, matches, units)
        message = build_message(analyzed, model, extract, matches, options, self.explain)
        headline_input = None
        if not (self.summary_only or options.summary_only):
            keywords = find_keywords(text, model.background)
            headline_input = HeadlineInput(
                *keywords, extract.indexes, options.headline_limit, options.headline_fill
            )
            message["headline"], message["keywords"] = (
                model.headliner.write(headline_input),
                keywords.spellings,
            )
        self.on_step("summarize")
        return Summarized(analyzed, matches, extract, headline_input, message)

    def run_batch(
        self,
        records: Iterable[Record],
        decode: Callable[[Record], Document],
        encode: Callable[[Summarized], Output],
    ) -> Iterator[tuple[Record, Output | DocumentError]]:
        """Each record with its output or its error, in order. A bad record does not stop the others."""
        for record in records:
            try:
                document = decode(record)
                self.on_step("parse")
                output = encode(self.run(document))
                self.on_step("encode")
                yield record, output
            except DocumentError as error:
                yield record, error
            except Exception as error:
                yield record, InternalError(error)


def warm_up(model: Model, summary_only: bool = False) -> None:
    """Load or compile every kernel that the model needs, so that no document waits for one."""
    english = Document(text="The bridge is open again. Work on the bridge took a year.", title="Bridge")
    # Greek punctuation and Japanese words have kernels of their own.
    for document in (english, Document(text="Ένα; Δύο λέξεις. 東京", title="Ένα")):
        for options in (NO_OPTIONS, Options(max_words=2, query="bridge", headline_chars=5)):
            Pipeline(model, options, summary_only=summary_only).run(document)
