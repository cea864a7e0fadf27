"""Bytes in, summary out: the step that the stream and HTTP share."""

import logging
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter

import orjson
from aiokafka import ConsumerRecord

from stream_app.control.routing import Routing
from stream_app.errors import DocumentError, InternalError
from stream_app.kafka.processing.output_records import WATCHLIST, OutputRecord, dead_letter, headers_for
from stream_app.kafka.settings import WorkerSettings
from stream_app.messages.summary import SummaryMessage, encode
from stream_app.models.model import Model
from stream_app.pipeline import Pipeline, Summarized

# However slow its documents are, a batch ends in time for its results to be delivered soon.
BATCH_SECONDS = 0.2

log = logging.getLogger(__name__)


class Summarizer:
    """Serves one batch or request, with the models that were in force when it was made."""

    def __init__(self, settings: WorkerSettings, current_routing: Callable[[], Routing]) -> None:
        routing = self._routing = current_routing()
        self._reader, self._current_routing = settings.reader, current_routing
        self._pipeline = Pipeline(
            routing.default,
            settings.defaults,
            routing.watchlist,
            route=routing.choose,
            on_step=self._time_step,
        )
        self._step_began = perf_counter()
        self.stage_seconds: dict[str, float] = defaultdict(float)

    def take_batch(self, waiting: deque[ConsumerRecord]) -> list[OutputRecord]:
        """Results for the first records, which leave the queue. A change of models ends the batch."""
        results, deadline = [], perf_counter() + BATCH_SECONDS
        while waiting and perf_counter() < deadline and self._current_routing() is self._routing:
            results.append(self._result(waiting.popleft()))
        return results

    def summarize(self, value: bytes | None, fallback_id: str | int) -> tuple[SummaryMessage, bytes]:
        """The message and its bytes. Whatever goes wrong is a DocumentError."""
        self._step_began = perf_counter()
        [(_, result)] = self._pipeline.run_batch(
            [value], lambda each: self._reader.parse(each, fallback_id), _with_bytes
        )
        if isinstance(result, InternalError):
            log.error("the summarizer failed on a document", exc_info=result.__cause__)
        if isinstance(result, DocumentError):
            raise result
        summarized, encoded = result
        if shadow := self._routing.shadow:
            self._compare(summarized, shadow)
            self._time_step("shadow")
        return summarized.message, encoded

    def _result(self, record: ConsumerRecord) -> OutputRecord:
        try:
            message, value = self.summarize(record.value, _fallback_id(record))
        except DocumentError as error:
            return dead_letter(record, error.code, error.message)
        headers = headers_for(record)
        if terms := message.get("watchlist"):
            headers.append((WATCHLIST, orjson.dumps(terms)))
        key = str(message["id"]).encode(errors="replace") if record.key is None else record.key
        return OutputRecord(record, key, value, headers, message["script"], message["model"])

    def _compare(self, result: Summarized, shadow: Model) -> None:
        pipeline = Pipeline(shadow, self._pipeline.defaults, self._routing.watchlist, summary_only=True)
        try:
            other = pipeline.summarize(result.analyzed).extract.indexes
        except Exception:
            log.exception("the shadow model failed on a document")
        else:
            chosen = set(result.extract.indexes)
            self._routing.record_agreement(len(chosen.intersection(other)) / len(chosen))

    def _time_step(self, step: str) -> None:
        began, self._step_began = self._step_began, perf_counter()
        self.stage_seconds[step] += self._step_began - began


def _with_bytes(result: Summarized) -> tuple[Summarized, bytes]:
    return result, encode(result.message)


def _fallback_id(record: ConsumerRecord) -> str:
    if record.key:
        with suppress(UnicodeDecodeError):
            return str(record.key, "utf-8")
    return f"{record.topic}:{record.partition}:{record.offset}"
