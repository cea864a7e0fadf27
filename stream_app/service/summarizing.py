"""Bytes in, summary out: the step that the stream and HTTP share."""

import logging
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter

import orjson
from aiokafka import ConsumerRecord

from stream_app.errors import DocumentError
from stream_app.messages.summary import Prepared, SummaryMessage, encode, prepare, summarize_prepared
from stream_app.service.control.routing import Routing
from stream_app.service.results import WATCHLIST, Result, dead_letter, headers_for
from stream_app.service.settings import WorkerSettings

# However slow its documents are, a batch ends in time for its results to be delivered soon.
BATCH_SECONDS = 0.2

log = logging.getLogger(__name__)


class Summarizer:
    """Serves one batch or request, with the models that were in force when it was made."""

    def __init__(self, settings: WorkerSettings, current_routing: Callable[[], Routing]) -> None:
        self._reader, self._defaults = settings.reader, settings.defaults
        self._routing, self._current_routing = current_routing(), current_routing
        self.stage_seconds: dict[str, float] = defaultdict(float)

    def take_batch(self, waiting: deque[ConsumerRecord]) -> list[Result]:
        """Results for the first records, which leave the queue. A change of models ends the batch."""
        results, deadline = [], perf_counter() + BATCH_SECONDS
        while waiting and perf_counter() < deadline and self._current_routing() is self._routing:
            results.append(self._result(waiting.popleft()))
        return results

    def summarize(self, value: bytes | None, fallback_id: str | int) -> tuple[SummaryMessage, bytes]:
        """The message and its bytes. Whatever goes wrong is a DocumentError."""
        try:
            return self._summarize(value, fallback_id)
        except DocumentError:
            raise
        except Exception as error:
            log.exception("the summarizer failed on a document")
            raise DocumentError("internal_error", f"{type(error).__name__}: {error}") from error

    def _result(self, record: ConsumerRecord) -> Result:
        try:
            message, value = self.summarize(record.value, _fallback_id(record))
        except DocumentError as error:
            return dead_letter(record, error.code, error.message)
        headers = headers_for(record)
        if terms := message.get("watchlist"):
            headers.append((WATCHLIST, orjson.dumps(terms)))
        key = str(message["id"]).encode(errors="replace") if record.key is None else record.key
        return Result(record, key, value, headers, message["script"], message["model"])

    def _summarize(self, value: bytes | None, fallback_id: str | int) -> tuple[SummaryMessage, bytes]:
        routing, seconds = self._routing, self.stage_seconds
        began = perf_counter()
        document = self._reader.parse(value, fallback_id)
        parsed = perf_counter()
        prepared = prepare(document)
        analyzed = perf_counter()
        model = routing.choose(document, prepared.script)
        message = summarize_prepared(prepared, model, self._defaults, watchlist=routing.watchlist)
        summarized = perf_counter()
        encoded = encode(message)
        seconds["encode"] += perf_counter() - summarized
        seconds["summarize"] += summarized - analyzed
        seconds["analyze"] += analyzed - parsed
        seconds["parse"] += parsed - began
        if routing.shadow:
            self._compare_with_shadow(prepared, message)
        return message, encoded

    def _compare_with_shadow(self, prepared: Prepared, message: SummaryMessage) -> None:
        shadow, watchlist = self._routing.shadow, self._routing.watchlist
        assert shadow
        began = perf_counter()
        try:
            other = summarize_prepared(
                prepared, shadow, self._defaults, watchlist=watchlist, summary_only=True
            )
        except Exception:
            log.exception("the shadow model failed on a document")
        else:
            chosen = _chosen(message)
            self._routing.record_agreement(len(chosen & _chosen(other)) / len(chosen))
        self.stage_seconds["shadow"] += perf_counter() - began


def _chosen(message: SummaryMessage) -> set[int]:
    return {sentence["index"] for sentence in message["sentences"]}


def _fallback_id(record: ConsumerRecord) -> str:
    if record.key:
        with suppress(UnicodeDecodeError):
            return str(record.key, "utf-8")
    return f"{record.topic}:{record.partition}:{record.offset}"
