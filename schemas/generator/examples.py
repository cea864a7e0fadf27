"""Examples, named SCHEMA/CASE. Those of output are made by the code that makes real output."""

import json
from typing import Any

from aiokafka import ConsumerRecord

from stream_app.errors import DocumentError
from stream_app.focus.entries import Entry
from stream_app.focus.watchlist import Watchlist
from stream_app.kafka.headers import Headers, headers_for
from stream_app.kafka.processing.output_records import dead_letter
from stream_app.messages import control
from stream_app.messages.alert import build_alerts
from stream_app.messages.reader import DocumentReader
from stream_app.messages.status import Refusal, WorkerStatus
from stream_app.messages.summary import encode
from stream_app.models.model_file import parse_model_file
from stream_app.pipeline import Pipeline
from stream_app.stories.tracker import StoryTracker

# The texts are model-written fiction.
_DOCUMENTS: dict[str, dict[str, Any]] = {
    "minimal": {"text": "The harbour reopened on Monday."},
    "full": {
        "id": "a-17",
        "title": "Electric ferry begins service",
        "text": "An electric ferry entered service on Monday. It rained. The ferry carries 300 passengers.",
        "lang": "en",
        "source": "wire",
        "options": {"max_sentences": 2, "headline_chars": 60, "query": "ferry"},
        "url": "https://example.org/a-17",
        "published": "Mon, 02 Mar 2026 09:30:00 +0100",
        "meta": {"desk": "transport"},
    },
    "html": {
        "id": 18,
        "format": "html",
        "text": "<p>大桥今天恢复通车。</p><p>维修用了一年。</p>",
        "options": {"max_chars": 12, "include_text": True},
    },
}
_MODEL = {"format": 1, "name": "early-and-long", "weights": {"POS_F": 1, "LEN_CH": 0.5}}


def examples() -> dict[str, Any]:
    file = parse_model_file(_MODEL)
    refusal = Refusal(offset=3, reason="the message is empty")
    status = WorkerStatus(worker="worker-1", control_offset=3, model=file.id, refusals=[refusal])
    return {
        **{f"document/{name}": document for name, document in _DOCUMENTS.items()},
        **{f"summary/{name}": _summary(document) for name, document in _DOCUMENTS.items()},
        "alert/full": _alert(_DOCUMENTS["full"]),
        **_story(),
        "summary-headers/plain": _as_text(headers_for(_record(b"{}"))),
        "dead-letter/invalid-json": _dead_letter(b'{"text": "The harbour'),
        **{f"control/{each.type}": json.loads(control.encode_control(each)) for each in _changes()},
        "status/running": status.model_dump(mode="json"),
        "model/minimal": _MODEL,
    }


def _summary(fields: dict[str, Any]) -> Any:
    document = DocumentReader().from_record(fields, fallback_id=1)
    return json.loads(encode(Pipeline(parse_model_file(_MODEL).build()).run(document).message))


def _alert(fields: dict[str, Any]) -> Any:
    watchlist = Watchlist([Entry("electric ferry", list="transport")])
    pipeline = Pipeline(parse_model_file(_MODEL).build(), watchlist=watchlist)
    result = pipeline.run(DocumentReader().from_record(fields, fallback_id=1))
    return next(build_alerts(result.message, result.analyzed.text, result.matches.hits or []))


def _story() -> dict[str, Any]:
    tracker = StoryTracker(parse_model_file(_MODEL).build())
    first = {**_DOCUMENTS["full"], "options": None}
    text = "The electric ferry that entered service on Monday carries 350 passengers, its owner said."
    later = {"id": "b-4", "title": "New electric ferry carries 350", "text": text, "source": "courier"}
    tracker.add(first)
    return {
        "story/new-figure": tracker.add(later),
        "story/copy": tracker.add({**first, "id": "c-9", "source": "bugle", "url": None}),
        "digest/story": tracker.digest()[0],
    }


def _changes() -> list[control.ControlMessage]:
    file = parse_model_file(_MODEL)
    return [
        control.Publish(model=file, activate=True),
        control.Activate(model=file.id, note="better on last week's stories"),
        control.Rollback(to=file.id),
        control.Route(by="script", value="Hebr", model=file.id),
        control.Canary(model=file.id, share=0.1),
        control.Shadow(model=file.id),
        control.SetWatchlist(terms=["Port Eldon", "ferry"]),
        control.SetEntries(lists=["acme"], entries=[{"name": "Velmar", "exclude": ["Velmar Street"]}]),
    ]


def _dead_letter(value: bytes) -> dict[str, str]:
    try:
        DocumentReader().parse(value, fallback_id=1)
    except DocumentError as error:
        return _as_text(dead_letter(_record(value), "muse.dead-letters", error.code, error.message).headers)
    raise AssertionError("the example is a valid document")


def _record(value: bytes) -> ConsumerRecord:
    return ConsumerRecord("muse.documents", 2, 417, 0, 0, None, value, None, -1, len(value), ())


def _as_text(headers: Headers) -> dict[str, str]:
    return {name: (value or b"").decode() for name, value in headers}
