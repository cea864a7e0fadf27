"""Why a model chose its sentences, in the form that the page draws."""

from typing import Any

from stream_app.console.explain.labels import labelled
from stream_app.console.highlights import highlight
from stream_app.console.live.summaries import Published
from stream_app.errors import UserError
from stream_app.focus.queries import Watchlist
from stream_app.messages.analyzed import AnalyzedDocument
from stream_app.messages.document import Options
from stream_app.messages.summary import Explanation
from stream_app.models.model import Model
from stream_app.pipeline import Pipeline

MOST_SENTENCES = 2000
MOST_PARTS = 8


def check_size(analyzed: AnalyzedDocument) -> AnalyzedDocument:
    if (count := len(analyzed.text.sentence_starts)) > MOST_SENTENCES:
        raise UserError(
            f"the document has {count:,} sentences, and the console shows up to {MOST_SENTENCES:,}"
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
) -> tuple[Published, list[dict[str, Any]]]:
    """The model's summary, and the score of each sentence with its largest parts."""
    message = Pipeline(model, defaults, watchlist, explain=True).summarize(analyzed).message
    scores = [{"score": each["score"], "parts": _parts(each)} for each in message["explain"]]
    return Published.model_validate(message), scores


def show_summary(summary: Published) -> dict[str, Any]:
    ranks = {str(sentence.index): sentence.rank for sentence in summary.sentences}
    return {**summary.model_dump(include={"model", "headline", "summary", "keywords"}), "ranks": ranks}


def _parts(sentence: Explanation) -> list[dict[str, Any]]:
    """They add up to what the contributions do."""
    parts = sorted(sentence["contributions"].items(), key=lambda part: -abs(part[1]))
    largest, others = sorted(parts[:MOST_PARTS], key=lambda part: -part[1]), parts[MOST_PARTS:]
    shown: list[dict[str, Any]] = [{**labelled(name), "value": value} for name, value in largest]
    if others:
        shown.append(
            {"label": f"{len(others)} more", "value": sum(value for _, value in others), "rest": True}
        )
    return shown
