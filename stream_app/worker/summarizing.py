"""The stage that turns documents into summaries. HTTP requests are summarized by the same code."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from time import perf_counter

import orjson
from aiokafka import ConsumerRecord

from stream_app.control.routing import Routing
from stream_app.control.usage import Role
from stream_app.errors import DocumentError, InternalError
from stream_app.kafka.headers import WATCHLIST, headers_for
from stream_app.kafka.processing.output_records import OutputRecord, dead_letter
from stream_app.kafka.processing.stage import Stage
from stream_app.messages.alert import build_alerts
from stream_app.messages.codecs import framing
from stream_app.messages.document import Document, Options
from stream_app.messages.html_document import as_plain_text
from stream_app.messages.summary import SummaryMessage, encode, has_unreadable_date
from stream_app.models.model import Model
from stream_app.pipeline import Pipeline, Record, Summarized
from stream_app.worker.schemas import Schemas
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
    schemas: Schemas | None = None
    encode: Callable[[SummaryMessage], bytes] = encode

    async def count_ready(self, records: Sequence[ConsumerRecord]) -> int:
        return await self.schemas.count_ready(records) if self.schemas else len(records)

    async def revoke(self) -> None:
        if self.schemas:
            self.schemas.forget_partitions()

    def process(self, records: Iterator[ConsumerRecord]) -> list[OutputRecord]:
        routing, outputs = self.current_routing(), []
        summarizer = Summarizer(routing, self.settings.defaults)
        current = self._while_current(routing, records)
        for record, result in summarizer.run_batch(current, self._decode, self.encode):
            if isinstance(result, DocumentError):
                topic = self.settings.kafka.dead_letters_topic
                outputs.append(dead_letter(record, topic, result.code, result.message))
            else:
                outputs += self._outputs(record, *result)
                if self.signer:
                    began = perf_counter()
                    outputs.append(self.signer.sign(record, result[0]))
                    summarizer.step_seconds["signature"] += perf_counter() - began
        self.metrics.count_steps(summarizer.step_seconds)
        return outputs

    def delivered(self, outputs: list[OutputRecord]) -> None:
        summaries = self.settings.kafka.summaries_topic
        self.metrics.count_delivered([each for each in outputs if each.topic == summaries or each.error_code])

    def _while_current(self, routing: Routing, records: Iterator[ConsumerRecord]) -> Iterator[ConsumerRecord]:
        for record in records:
            yield record
            if self.current_routing() is not routing:
                return  # The next record gets the new models.

    def _decode(self, record: ConsumerRecord) -> Document:
        # A key in the registry's format is no text, even where its bytes are valid UTF-8.
        key = None if self.schemas and framing.schema_id(record.key) is not None else record.key
        return self.settings.reader.for_topic(record.topic).parse(record.value, _fallback_id(record, key))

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
        # For the records that are under way, by the `id` of a record and of its document.
        self._documents: dict[int, Document] = {}
        self._roles: dict[int, Role] = {}
        self._pipeline = Pipeline(
            routing.default, defaults, routing.watchlist, route=self._route, on_step=self._time_step
        )
        self._step_began = perf_counter()
        self.step_seconds: dict[str, float] = defaultdict(float)

    def run_batch(
        self,
        records: Iterable[Record],
        decode: Callable[[Record], Document],
        encode: Callable[[SummaryMessage], bytes] = encode,
    ) -> Iterator[tuple[Record, tuple[Summarized, bytes] | DocumentError]]:
        """Each record with its summary and the summary's bytes, or with its error."""

        def remember(record: Record) -> Document:
            # The router is given the plain text, so that is the document to know it by.
            document = self._documents[id(record)] = as_plain_text(decode(record))
            return document

        for record, result in self._pipeline.run_batch(
            records, remember, lambda each: (each, encode(each.message))
        ):
            self._count(record, failed=isinstance(result, DocumentError))
            if isinstance(result, InternalError):
                log.error("the summarizer failed on a document", exc_info=result.__cause__)
            elif self._routing.shadow and not isinstance(result, DocumentError):
                self._compare(record, result[0], self._routing.shadow)
                self._time_step("shadow")
            yield record, result
            self._step_began = perf_counter()

    def _route(self, document: Document, script: str, language: str | None) -> Model:
        self._roles[id(document)], model = self._routing.choose(document, script, language)
        return model

    def _count(self, record: object, failed: bool) -> None:
        """A record that failed before it was given to a model counts for none."""
        role = self._roles.pop(id(self._documents.pop(id(record), None)), None)
        if role:
            self._routing.usage.count(role, failed)
        if role == "canary" and not failed:
            self._routing.usage.add_example(role, record)

    def _compare(self, record: object, result: Summarized, shadow: Model) -> None:
        """Compare with the default and not with the output, which the shadow may have made as a canary."""
        usage = self._routing.usage
        try:
            usual, other = self._choice(self._routing.default, result), self._choice(shadow, result)
        except Exception:
            log.exception("the shadow model could not be compared on a document")
            usage.count("shadow", failed=True)
        else:
            usage.count_comparison(len(usual & other) / len(usual))
            if usual != other:
                usage.add_example("shadow", record)

    def _choice(self, model: Model, result: Summarized) -> set[int]:
        if model.id != result.message["model"]:
            pipeline = Pipeline(model, self._pipeline.defaults, self._routing.watchlist, summary_only=True)
            result = pipeline.summarize(result.analyzed)
        return set(result.extract.indexes)

    def _time_step(self, step: str) -> None:
        began, self._step_began = self._step_began, perf_counter()
        self.step_seconds[step] += self._step_began - began


def _fallback_id(record: ConsumerRecord, key: bytes | None) -> str:
    if key:
        with suppress(UnicodeDecodeError):
            return str(key, "utf-8")
    return f"{record.topic}:{record.partition}:{record.offset}"
