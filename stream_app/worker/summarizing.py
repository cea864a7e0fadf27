"""The stage that turns documents into summaries. HTTP requests are summarized by the same code."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from time import perf_counter

import orjson
from aiokafka import ConsumerRecord

from stream_app.control.routing import Routing
from stream_app.errors import DocumentError, InternalError
from stream_app.kafka.headers import WATCHLIST, headers_for
from stream_app.kafka.processing.output_records import OutputRecord, dead_letter
from stream_app.kafka.processing.stage import Stage
from stream_app.messages.alert import build_alerts
from stream_app.messages.document import Document, Options
from stream_app.messages.summary import encode, has_unreadable_date
from stream_app.models.model import Model
from stream_app.pipeline import Pipeline, Record, Summarized
from stream_app.worker.settings import WorkerSettings
from stream_app.worker.stories.signing import Signer
from stream_app.worker.telemetry.metrics import Metrics

log = logging.getLogger(__name__)


@dataclass
class SummarizingStage(Stage):
    settings: WorkerSettings
    metrics: Metrics
    current_routing: Callable[[], Routing]
    signer: Signer | None = None

    def process(self, records: Iterator[ConsumerRecord]) -> list[OutputRecord]:
        routing, outputs = self.current_routing(), []
        summarizer = Summarizer(routing, self.settings.defaults)
        for record, result in summarizer.run_batch(records, self._decode):
            if isinstance(result, DocumentError):
                topic = self.settings.kafka.dead_letters_topic
                outputs.append(dead_letter(record, topic, result.code, result.message))
            else:
                outputs += self._outputs(record, *result)
                if self.signer:
                    began = perf_counter()
                    outputs.append(self.signer.sign(record, result[0]))
                    summarizer.step_seconds["signature"] += perf_counter() - began
            if self.current_routing() is not routing:
                break  # The next record gets the new models.
        self.metrics.count_steps(summarizer.step_seconds)
        return outputs

    def delivered(self, outputs: list[OutputRecord]) -> None:
        summaries = self.settings.kafka.summaries_topic
        self.metrics.count_delivered([each for each in outputs if each.topic == summaries or each.error_code])

    def _decode(self, record: ConsumerRecord) -> Document:
        return self.settings.reader.for_topic(record.topic).parse(record.value, _fallback_id(record))

    def _outputs(self, record: ConsumerRecord, summarized: Summarized, value: bytes) -> list[OutputRecord]:
        message, headers = summarized.message, headers_for(record)
        if has_unreadable_date(summarized.analyzed.document, message):
            self.metrics.unreadable_dates.inc()
        if terms := message.get("watchlist"):
            headers.append((WATCHLIST, orjson.dumps(terms)))
        key = str(message["id"]).encode(errors="replace") if record.key is None else record.key
        kafka, labels = self.settings.kafka, (message["script"], message["model"])
        lists = message.get("lists", ())
        outputs = [OutputRecord(record, kafka.summaries_topic, key, value, headers, *labels, lists=lists)]
        if self.settings.alerts and summarized.matches.hits:
            for alert in build_alerts(message, summarized.analyzed.text, summarized.matches.hits):
                outputs.append(
                    OutputRecord(record, kafka.alerts_topic, key, orjson.dumps(alert), headers_for(record))
                )
        return outputs


class Summarizer:
    """Runs the pipeline for one batch or request, times its steps, and compares the shadow model."""

    def __init__(self, routing: Routing, defaults: Options) -> None:
        self._routing = routing
        self._pipeline = Pipeline(
            routing.default, defaults, routing.watchlist, route=routing.choose, on_step=self._time_step
        )
        self._step_began = perf_counter()
        self.step_seconds: dict[str, float] = defaultdict(float)

    def run_batch(
        self, records: Iterable[Record], decode: Callable[[Record], Document]
    ) -> Iterator[tuple[Record, tuple[Summarized, bytes] | DocumentError]]:
        """Each record with its summary and the summary's bytes, or with its error."""
        for record, result in self._pipeline.run_batch(
            records, decode, lambda each: (each, encode(each.message))
        ):
            if isinstance(result, InternalError):
                log.error("the summarizer failed on a document", exc_info=result.__cause__)
            elif self._routing.shadow and not isinstance(result, DocumentError):
                self._compare(result[0], self._routing.shadow)
                self._time_step("shadow")
            yield record, result
            self._step_began = perf_counter()

    def _compare(self, result: Summarized, shadow: Model) -> None:
        pipeline = Pipeline(shadow, self._pipeline.defaults, self._routing.watchlist, summary_only=True)
        try:
            other = pipeline.summarize(result.analyzed).extract.indexes
        except Exception:
            log.exception("the shadow model failed on a document")
        else:
            chosen = set(result.extract.indexes)
            self._routing.agreement.add(len(chosen.intersection(other)) / len(chosen))

    def _time_step(self, step: str) -> None:
        began, self._step_began = self._step_began, perf_counter()
        self.step_seconds[step] += self._step_began - began


def _fallback_id(record: ConsumerRecord) -> str:
    if record.key:
        with suppress(UnicodeDecodeError):
            return str(record.key, "utf-8")
    return f"{record.topic}:{record.partition}:{record.offset}"
