"""Why a model chose its sentences, in the form that the page draws."""

from typing import Any

from stream_app.console.labels import labelled
from stream_app.console.runs import cut_runs
from stream_app.console.summaries import Published
from stream_app.errors import UserError
from stream_app.messages.document import Options
from stream_app.messages.summary import Explanation, Prepared, summarize_prepared
from stream_app.summarizer.focus import Watchlist
from stream_app.summarizer.model import Model

MOST_SENTENCES = 2000
MOST_PARTS = 8


def check_size(prepared: Prepared) -> Prepared:
    if (count := len(prepared.table.text.sentence_starts)) > MOST_SENTENCES:
        raise UserError(
            f"the document has {count:,} sentences, and the console shows up to {MOST_SENTENCES:,}"
        )
    return prepared


def show_document(prepared: Prepared, hits: list[tuple[int, int]]) -> dict[str, Any]:
    document, text = prepared.document, prepared.table.text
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
            {"runs": cut_runs(text.source[start:end], start, hits), "paragraph": paragraph}
            for start, end, paragraph in spans
        ],
    }


def explain(
    prepared: Prepared, model: Model, defaults: Options, watchlist: Watchlist | None
) -> tuple[Published, list[dict[str, Any]]]:
    """The model's summary, and the score of each sentence with its largest parts."""
    message = summarize_prepared(prepared, model, defaults, watchlist=watchlist, explain=True)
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
