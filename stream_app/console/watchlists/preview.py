"""What a change would hit among the latest documents, and the aliases that they suggest."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from aiokafka import ConsumerRecord

from stream_app.console.explain.analysis_pool import AnalysisPool
from stream_app.errors import DocumentError
from stream_app.focus.entries import DEFAULT_LIST, Entry, Term, unsupported_syntax
from stream_app.focus.suggestions import AliasFinder
from stream_app.focus.trial import Trial
from stream_app.focus.watchlist import Watchlist
from stream_app.kafka.recent import recent_records
from stream_app.kafka.settings import KafkaSettings
from stream_app.messages.analyzed import AnalyzedDocument, analyze_document
from stream_app.messages.entries import entry_fields
from stream_app.messages.reader import DocumentReader

RECENT_DOCUMENTS, RECENT_BYTES = 1000, 10_000_000
FRESH_SECONDS = 20
EXAMPLES, MAX_FORMS, MAX_SUGGESTED = 2, 12, 100


class RecentDocuments:
    """They are kept for a short while, because a page tries an entry again at each edit."""

    def __init__(self, kafka: KafkaSettings, reader: DocumentReader, pool: AnalysisPool) -> None:
        self._kafka, self._reader, self._pool = kafka, reader, pool
        self._documents: list[AnalyzedDocument] = []
        self._stale_at, self._lock = 0.0, asyncio.Lock()

    async def read(self) -> list[AnalyzedDocument]:
        async with self._lock:
            if time.monotonic() >= self._stale_at or not self._documents:
                records, room = [], RECENT_BYTES
                async for each in recent_records(self._kafka, self._kafka.documents_topics, RECENT_DOCUMENTS):
                    if (size := len(each.value or b"")) <= room:
                        records.append(each)
                        room -= size
                self._documents = await self._pool.run(lambda: self._analyze(records))
                self._stale_at = time.monotonic() + FRESH_SECONDS
            return self._documents

    def _analyze(self, records: list[ConsumerRecord]) -> list[AnalyzedDocument]:
        documents = []
        for record in records:
            with suppress(DocumentError):  # It is a dead letter, which no entry can hit.
                place = f"{record.topic}:{record.partition}:{record.offset}"
                documents.append(
                    analyze_document(self._reader.for_topic(record.topic).parse(record.value, place))
                )
        return documents


def try_change(
    before: Entry | Term | None, after: Entry | Term, documents: Sequence[AnalyzedDocument]
) -> dict[str, Any]:
    old, new = Watchlist([before] if before else []), Watchlist([after])
    kept, gained, lost = Trial(new, EXAMPLES), Trial(new, EXAMPLES), Trial(old, EXAMPLES)
    for document, text, _ in documents:
        was_hit, is_hit = old.find(text, document.lang), new.find(text, document.lang)
        if was_hit or is_hit:
            trial = kept if was_hit and is_hit else gained if is_hit else lost
            trial.read(str(document.id), text, document.lang)
    return {
        "documents": len(documents),
        "warnings": list(unsupported_syntax(after)),
        "kept": _show_trial(kept),
        "gained": _show_trial(gained),
        "lost": _show_trial(lost),
    }


def suggest_aliases(entries: Sequence[Entry | Term], documents: Sequence[AnalyzedDocument]) -> dict[str, Any]:
    finder = AliasFinder(entries)
    for document in documents:
        finder.read(document.text)
    found = [
        {"entry": entry_fields(entry, DEFAULT_LIST), "aliases": [each._asdict() for each in suggestions]}
        for entry, suggestions in finder.suggestions()
    ]
    return {"documents": len(documents), "entries": found[:MAX_SUGGESTED], "matched": len(found)}


def _show_trial(trial: Trial) -> dict[str, Any]:
    forms = [each for hits in trial.entries.values() for each in hits.forms.items()]
    forms.sort(key=lambda each: -each[1].hits)
    return {
        "documents": trial.documents_hit,
        "forms": [
            {
                "form": spelling,
                "hits": form.hits,
                "examples": list(dict.fromkeys(dict(form.examples).values())),
            }
            for spelling, form in forms[:MAX_FORMS]
        ],
        "more_forms": max(0, len(forms) - MAX_FORMS),
    }
