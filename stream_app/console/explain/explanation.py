"""Why a model chose its sentences, in the form that the page draws."""

from typing import Any

from stream_app.console.explain.labels import labelled
from stream_app.console.highlights import highlight
from stream_app.console.live.summaries import SummaryRecord
from stream_app.errors import UserError
from stream_app.focus.watchlist import Watchlist
from stream_app.messages.analyzed import AnalyzedDocument
from stream_app.messages.document import Options
from stream_app.messages.summary import Explanation
from stream_app.models.model import Model
from stream_app.pipeline import Pipeline

MAX_SENTENCES = 2000
MAX_PARTS = 8


def check_size(analyzed: AnalyzedDocument) -> AnalyzedDocument:
    if (count := len(analyzed.text.sentence_starts)) > MAX_SENTENCES:
        raise UserError(
            f"the document has {count:,} sentences, and the console shows up to {MAX_SENTENCES:,}"
        )
    return analyzed


def show_document(analyzed: AnalyzedDocument, hits: list[tuple[int, int]]) -> dict[str, Any]:
    document, text = analyzed.document, analyzed.text
    spans = zip(
        text.sentence_starts.tolist(), text.sentence_ends.tolist(), text.paragraphs.tolist(), strict=True
    )
    return {
        "id": str(document.id),
        "title": document.title,
        "source": document.source,
        "lang": document.lang or text.language,
        "script": text.script,
        "sentences": [
            {"runs": highlight(text.source[start:end], start, hits), "paragraph": paragraph}
            for start, end, paragraph in spans
        ],
    }


def explain(
    analyzed: AnalyzedDocument, model: Model, defaults: Options, watchlist: Watchlist | None
) -> tuple[SummaryRecord, list[dict[str, Any]]]:
    """The model's summary, and the score of each sentence with its largest parts."""
    message = Pipeline(model, defaults, watchlist, explain=True).summarize(analyzed).message
    scores = [{"score": each["score"], "parts": _parts(each)} for each in message["explain"]]
    return SummaryRecord.model_validate(message), scores


def show_summary(summary: SummaryRecord) -> dict[str, Any]:
    ranks = {str(sentence.index): sentence.rank for sentence in summary.sentences}
    return {**summary.model_dump(include={"model", "headline", "summary", "keywords"}), "ranks": ranks}


def _parts(sentence: Explanation) -> list[dict[str, Any]]:
    """The largest contributions to a score, and one more entry with the sum of the others."""
    parts = sorted(sentence["contributions"].items(), key=lambda part: -abs(part[1]))
    largest, others = sorted(parts[:MAX_PARTS], key=lambda part: -part[1]), parts[MAX_PARTS:]
    shown: list[dict[str, Any]] = [{**labelled(name), "value": value} for name, value in largest]
    if others:
        shown.append(
            {"label": f"{len(others)} more", "value": sum(value for _, value in others), "rest": True}
        )
    return shown
