"""The summary message."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from stream_app.features.registry import FEATURES, MUSE_FEATURES
from stream_app.features.table import FeatureTable
from stream_app.focus.matching.scan import KEPT_MATCHES, TITLE
from stream_app.focus.preference import Matches
from stream_app.focus.queries import Match
from stream_app.messages.analyzed import AnalyzedDocument
from stream_app.messages.codecs import exact_json
from stream_app.messages.dates import read_date, write_date
from stream_app.messages.document import Document, Options
from stream_app.models.model import Model
from stream_app.selection.explanation import explain_choices
from stream_app.selection.extract import Extract
from stream_app.text.truncation import join

MAX_MATCHES = KEPT_MATCHES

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
    reason: NotRequired[Annotated[str, Field(description="Why a standalone model took it or left it.")]]


class TermMatch(TypedDict):
    """Where a term of the query or an entry of the watchlist stands."""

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
    title_matches: NotRequired[Annotated[list[TermMatch], Field(description="With offsets into the title.")]]
    watchlist: NotRequired[Annotated[list[str], Field(description="The name of each entry that was hit.")]]
    lists: NotRequired[
        Annotated[list[str], Field(description="The lists of those entries, if there are any.")]
    ]
    text: NotRequired[Annotated[str, Field(description="What the offsets refer to, with `include_text`.")]]
    explain: NotRequired[list[Explanation]]
    language: NotRequired[Annotated[str, Field(description="Detected, as BCP 47. Absent when unsure.")]]
    lang: NotRequired[Annotated[str, Field(description="The document's, if it has one.")]]
    source: NotRequired[Annotated[str, Field(description="The document's, if it has one.")]]
    url: NotRequired[Annotated[str, Field(description="The document's, if it has one.")]]
    published: NotRequired[Annotated[str, Field(description="The document's, as ISO 8601 in UTC.")]]
    meta: NotRequired[Any]


def build_message(
    analyzed: AnalyzedDocument,
    model: Model,
    extract: Extract,
    matches: Matches,
    options: Options,
    explain: bool,
) -> SummaryMessage:
    """The whole message, with the headline and keywords still empty."""
    document, text, scores = analyzed.document, analyzed.text, extract.ranking.scores
    message: SummaryMessage = {
        "schema": 1,
        "id": document.id,
        "script": text.script,
        "model": model.id,
        "summary": join(text, [(each.start, each.end) for each in extract.sentences]),
        "sentences": [
            {
                "index": index,
                "start": start,
                "end": end,
                "text": text.source[start:end],
                "score": round(scores.item(index), _SCORE_DIGITS),
                "rank": rank,
            }
            for index, start, end, rank in extract.sentences
        ],
        "sentence_count": len(scores),
        "truncated": extract.truncated,
        "headline": "",
        "keywords": [],
    }
    if matches.queried is not None or matches.hits is not None:
        every = sorted(
            {*(matches.queried or ()), *(each for hit in matches.hits or () for each in hit.matches)}
        )
        message["matches"] = _first_matches([each for each in every if each.sentence != TITLE])
        if text.title:
            message["title_matches"] = _first_matches([each for each in every if each.sentence == TITLE])
    if matches.hits is not None:
        message["watchlist"] = list(dict.fromkeys(hit.entry.name for hit in matches.hits))
    if matches.hits:
        message["lists"] = sorted({hit.entry.list for hit in matches.hits})
    if options.include_text:
        message["text"] = text.source
    if explain:
        message["explain"] = _explain(analyzed.table, model, extract)
    if text.is_language_sure:
        message["language"] = text.language
    if document.lang:
        message["lang"] = document.lang
    if document.source:
        message["source"] = document.source
    if document.url:
        message["url"] = document.url
    if (published := read_date(document.published)) is not None:
        message["published"] = write_date(published)
    if document.meta is not None:
        message["meta"] = document.meta
    return message


def has_unreadable_date(document: Document, message: SummaryMessage) -> bool:
    return document.published not in (None, "") and "published" not in message


def _first_matches(matches: list[Match]) -> list[TermMatch]:
    return [{"term": term, "start": start, "end": end} for start, end, term, _ in matches[:MAX_MATCHES]]


def _explain(table: FeatureTable, model: Model, extract: Extract) -> list[Explanation]:
    ranking = extract.ranking
    starts = table.text.story_starts if extract.units else table.text.sentence_starts
    names = tuple(name for name in FEATURES if name in MUSE_FEATURES or name in model.features.names)
    sentences = zip(
        starts.tolist(),
        table.text.sentence_ends.tolist(),
        ranking.scores.tolist(),
        table.raw(names, model.features.options).T.tolist(),
        ranking.contributions(),
        strict=True,
    )
    explained: list[Explanation] = [
        {
            "start": start,
            "end": end,
            "score": round(score, _SCORE_DIGITS),
            "features": dict(zip(names, values, strict=True)),
            "contributions": {name: round(part, _SCORE_DIGITS) for name, part in parts.items() if part},
        }
        for start, end, score, values, parts in sentences
    ]
    if extract.units:
        for each, reason in zip(explained, explain_choices(extract, extract.units), strict=True):
            each["reason"] = reason
    return explained


def encode(message: SummaryMessage) -> bytes:
    return exact_json.dumps(message)
