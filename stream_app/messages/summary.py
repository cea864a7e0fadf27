"""The summary message, and the way from a document to it."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from stream_app.errors import DocumentError
from stream_app.features.catalog import FEATURES, MUSE_FEATURES
from stream_app.features.table import FeatureTable
from stream_app.messages import exact_json
from stream_app.messages.document import Document, Options
from stream_app.summarizer.focus import Watchlist, parse_query
from stream_app.summarizer.headline.brief import Limit
from stream_app.summarizer.model import Model, Ranking
from stream_app.summarizer.pipeline import brief_headline, summarize
from stream_app.summarizer.room import Budget
from stream_app.text.analyzer import analyze
from stream_app.text.analyzer import warm_up as warm_up_analyzer
from stream_app.text.cutting import join
from stream_app.text.html import extract_text

MAX_MATCHES = 200

_NO_DEFAULTS = Options()
_SCORE_DIGITS = 6


class Sentence(TypedDict):
    """A chosen sentence. `start` and `end` count code points of the text."""

    index: int
    start: int
    end: int
    text: str
    score: float
    rank: Annotated[int, Field(description="1 for the sentence that was chosen first.")]


class Explanation(TypedDict):
    """One sentence of the document, chosen or not."""

    start: int
    end: int
    score: float
    features: Annotated[dict[str, float], Field(description="Raw values, by name.")]
    contributions: Annotated[dict[str, float], Field(description="The named parts of the score.")]


class TermMatch(TypedDict):
    """Where a term of the query or the watchlist stands in the text."""

    term: str
    start: int
    end: int


class SummaryMessage(TypedDict):
    """The summary of one document."""

    schema: Literal[1]
    id: str | int | None
    script: Annotated[str, Field(description="ISO 15924.")]
    model: Annotated[str, Field(description="The id of the one model that made it.")]
    summary: str
    sentences: list[Sentence]
    sentence_count: int
    truncated: Annotated[bool, Field(description="No whole sentence fitted, so the best was cut.")]
    headline: str
    keywords: Annotated[list[str], Field(description="Best first, as the text spells them.")]
    matches: NotRequired[Annotated[list[TermMatch], Field(description="With a query or a watchlist.")]]
    watchlist: NotRequired[Annotated[list[str], Field(description="The watchlist's terms that were hit.")]]
    text: NotRequired[Annotated[str, Field(description="What the offsets refer to, with `include_text`.")]]
    explain: NotRequired[list[Explanation]]
    lang: NotRequired[Annotated[str, Field(description="The document's, if it has one.")]]
    source: NotRequired[Annotated[str, Field(description="The document's, if it has one.")]]
    meta: NotRequired[Any]


class Prepared:
    """An analysed document. Models that summarize the same one share its features."""

    def __init__(self, document: Document, table: FeatureTable) -> None:
        self.document = document
        self.table = table
        self.script = table.text.script


def prepare(document: Document) -> Prepared:
    source = extract_text(document.text) if document.format == "html" else document.text
    if not source or source.isspace():
        raise DocumentError("empty_text", '"text" has no text outside its markup')
    return Prepared(document, FeatureTable(analyze(source, document.title)))


def summarize_prepared(
    prepared: Prepared,
    model: Model,
    defaults: Options = _NO_DEFAULTS,
    *,
    watchlist: Watchlist | None = None,
    explain: bool = False,
    summary_only: bool = False,
) -> SummaryMessage:
    document, text = prepared.document, prepared.table.text
    options = document.options.over(defaults)
    budget = Budget(options.max_words, options.max_chars, options.max_sentences, options.ratio)
    query = options.query
    terms = parse_query(query if isinstance(query, str) else tuple(query)) if query else None
    summary = summarize(prepared.table, model, budget, terms, watchlist)
    pieces, scores = summary.extract.pieces, summary.ranking.scores
    message: SummaryMessage = {
        "schema": 1,
        "id": document.id,
        "script": text.script,
        "model": model.id,
        "summary": join(text, [(piece.start, piece.end) for piece in pieces]),
        "sentences": [
            {
                "index": index,
                "start": start,
                "end": end,
                "text": text.source[start:end],
                "score": round(scores.item(index), _SCORE_DIGITS),
                "rank": rank,
            }
            for index, start, end, rank in pieces
        ],
        "sentence_count": len(scores),
        "truncated": summary.extract.truncated,
        "headline": "",
        "keywords": [],
    }
    if not summary_only:
        brief = brief_headline(text, model, summary, Limit.of(options.headline_bytes, options.headline_chars))
        message["headline"], message["keywords"] = model.headliner.write(brief), brief.keywords
    if terms or watchlist:
        matches = sorted({*summary.queried, *summary.watched})[:MAX_MATCHES]
        message["matches"] = [{"term": term, "start": start, "end": end} for start, end, term, _ in matches]
    if watchlist:
        message["watchlist"] = list(dict.fromkeys(match.term for match in summary.watched))
    if options.include_text:
        message["text"] = text.source
    if explain:
        message["explain"] = _explain(prepared.table, model, summary.ranking)
    if document.lang:
        message["lang"] = document.lang
    if document.source:
        message["source"] = document.source
    if document.meta is not None:
        message["meta"] = document.meta
    return message


def summarize_document(
    document: Document,
    model: Model,
    defaults: Options = _NO_DEFAULTS,
    *,
    watchlist: Watchlist | None = None,
    explain: bool = False,
) -> SummaryMessage:
    return summarize_prepared(prepare(document), model, defaults, watchlist=watchlist, explain=explain)


def _explain(table: FeatureTable, model: Model, ranking: Ranking) -> list[Explanation]:
    names = tuple(name for name in FEATURES if name in MUSE_FEATURES or name in model.features)
    sentences = zip(
        table.text.sentence_starts.tolist(),
        table.text.sentence_ends.tolist(),
        ranking.scores.tolist(),
        table.raw(names, model.options).T.tolist(),
        ranking.contributions(),
        strict=True,
    )
    return [
        {
            "start": start,
            "end": end,
            "score": round(score, _SCORE_DIGITS),
            "features": dict(zip(names, values, strict=True)),
            "contributions": {name: round(part, _SCORE_DIGITS) for name, part in parts.items() if part},
        }
        for start, end, score, values, parts in sentences
    ]


def encode(message: SummaryMessage) -> bytes:
    return exact_json.dumps(message)


def warm_up(model: Model) -> None:
    """Load or compile every kernel that the model needs, so that no document waits for one."""
    warm_up_analyzer()
    document = Document(text="The bridge is open again. Work on the bridge took a year.", title="Bridge")
    for options in (_NO_DEFAULTS, Options(max_words=2, query="bridge")):
        summarize_document(document, model, options)
