"""Why a model chose its sentences, in the form that the page draws."""

from collections import defaultdict
from typing import Any

from stream_app.console.explain.labels import WORD, labelled
from stream_app.console.explain.reasons import sentence_reasons
from stream_app.console.highlights import highlight
from stream_app.console.live.summaries import SummaryRecord
from stream_app.errors import UserError
from stream_app.focus.matching.scan import TITLE
from stream_app.focus.preference import find_matches
from stream_app.focus.watchlist import Watchlist
from stream_app.messages.analyzed import AnalyzedDocument
from stream_app.messages.document import Options
from stream_app.messages.summary import Explanation
from stream_app.models.model import Model
from stream_app.pipeline import Pipeline
from stream_app.text.analysis import FUNCTION_WORD, AnalyzedText
from stream_app.text.words.terms import spellings

MAX_SENTENCES = 2000
MAX_PARTS = 8


def check_size(analyzed: AnalyzedDocument) -> AnalyzedDocument:
    if (count := len(analyzed.text.sentence_starts)) > MAX_SENTENCES:
        raise UserError(
            f"the document has {count:,} sentences, and the console shows up to {MAX_SENTENCES:,}"
        )
    return analyzed


def show_document(
    analyzed: AnalyzedDocument, defaults: Options, watchlist: Watchlist | None
) -> dict[str, Any]:
    document, text = analyzed.document, analyzed.text
    query = document.options.over(defaults).query or []
    queried, found = find_matches(text, query, watchlist, document.lang)
    matches = [*(queried or []), *(match for hit in found or [] for match in hit.matches)]
    hits = sorted({(match.start, match.end) for match in matches if match.sentence != TITLE})
    spans = zip(
        text.sentence_starts.tolist(), text.sentence_ends.tolist(), text.paragraphs.tolist(), strict=True
    )
    return {
        "id": str(document.id),
        "title": document.title,
        "source": document.source,
        "lang": document.lang or text.language,
        "script": text.script,
        "query": [query] if isinstance(query, str) else query,
        "sentences": [
            {"runs": highlight(text.source[start:end], start, hits), "paragraph": paragraph}
            for start, end, paragraph in spans
        ],
    }


def explain(
    analyzed: AnalyzedDocument, model: Model, defaults: Options, watchlist: Watchlist | None
) -> tuple[SummaryRecord, list[dict[str, Any]]]:
    """The model's summary, and for each sentence its score, the score's largest parts and its reasons."""
    result = Pipeline(model, defaults, watchlist, explain=True).summarize(analyzed)
    names = _word_names(analyzed.text)
    scores = [
        {"score": each["score"], "parts": _parts(each, names), **reasons}
        for each, reasons in zip(result.message["explain"], sentence_reasons(result), strict=True)
    ]
    return SummaryRecord.model_validate(result.message), scores


def show_summary(summary: SummaryRecord) -> dict[str, Any]:
    ranks = {str(sentence.index): sentence.rank for sentence in summary.sentences}
    return {
        **summary.model_dump(include={"model", "headline", "summary", "keywords", "sentences"}),
        "ranks": ranks,
    }


def _word_names(text: AnalyzedText) -> dict[str, str]:
    """A word's part is shown as the text spells the word. Function words explain nothing, and share one."""
    terms = zip(spellings(text), text.term_spans.tolist(), text.term_flags.tolist(), strict=True)
    return {
        WORD + folded: "common words" if flags & FUNCTION_WORD else WORD + text.source[start:end]
        for folded, (start, end), flags in terms
    }


def _parts(sentence: Explanation, names: dict[str, str]) -> list[dict[str, Any]]:
    """The largest contributions to a score, and one more entry with the sum of the others."""
    sums: dict[str, float] = defaultdict(float)
    for name, value in sentence["contributions"].items():
        sums[names.get(name, name)] += value
    parts = sorted(sums.items(), key=lambda part: -abs(part[1]))
    largest, others = sorted(parts[:MAX_PARTS], key=lambda part: -part[1]), parts[MAX_PARTS:]
    shown: list[dict[str, Any]] = [{**labelled(name), "value": value} for name, value in largest]
    if others:
        shown.append(
            {"label": f"{len(others)} more", "value": sum(value for _, value in others), "rest": True}
        )
    return shown
