"""Spans for each record, by OpenTelemetry's messaging conventions. They hold no text, id or key."""

from collections import defaultdict
from collections.abc import Iterator
from time import time_ns
from typing import Any

from aiokafka import ConsumerRecord, TopicPartition
from opentelemetry import propagate
from opentelemetry.context import Context
from opentelemetry.trace import Span, SpanKind, StatusCode, Tracer, set_span_in_context

from stream_app.kafka.processing.output_records import OutputRecord
from stream_app.kafka.processing.stage import Stage

_Place = tuple[str, int, int]


class TracedStage:
    """A record gets a `process` span. Under it, each output gets a `send` span, until it is acknowledged."""

    def __init__(self, stage: Stage, group: str, tracer: Tracer) -> None:
        self._stage, self._group, self._tracer = stage, group, tracer
        self._sending: dict[_Place, list[Span]] = {}

    def __getattr__(self, name: str) -> Any:
        """The stage's other steps are not traced."""
        return getattr(self._stage, name)

    def process(self, records: Iterator[ConsumerRecord]) -> list[OutputRecord]:
        taken: list[ConsumerRecord] = []
        times: list[int] = []

        def timed() -> Iterator[ConsumerRecord]:
            for record in records:
                taken.append(record)
                times.append(time_ns())
                yield record

        outputs = self._stage.process(timed())
        # A stage works on several records at once, so their spans all end with the batch.
        by_source, ended = _by_source(outputs), time_ns()
        for record, began in zip(taken, times, strict=True):
            self._trace(record, by_source[_place(record)], began, ended)
        return outputs

    async def revoke(self) -> None:
        self._sending.clear()
        await self._stage.revoke()

    def delivered(self, outputs: list[OutputRecord]) -> None:
        for place, results in _by_source(outputs).items():
            # An output that its topic refused for its size has become a dead letter in the same position.
            for span, output in zip(self._sending.pop(place, ()), results, strict=False):
                if output.error_code == "result_too_large":
                    _mark_failed(span, output.error_code)
                span.end()
        self._stage.delivered(outputs)

    def _trace(self, record: ConsumerRecord, outputs: list[OutputRecord], began: int, ended: int) -> None:
        headers = {name: value.decode(errors="replace") for name, value in record.headers if value}
        attributes: dict[str, str | int] = {
            **_operation("process", record.topic),
            "messaging.consumer.group.name": self._group,
            "messaging.destination.partition.id": str(record.partition),
            "messaging.kafka.offset": record.offset,
            "messaging.message.body.size": len(record.value or b""),
        }
        span = self._tracer.start_span(
            f"process {record.topic}", propagate.extract(headers), SpanKind.CONSUMER, attributes, None, began
        )
        for output in outputs:
            if output.error_code:
                _mark_failed(span, output.error_code)
            if output.model:
                span.set_attribute("muse_stream.model", output.model)
        span.end(ended)
        parent = set_span_in_context(span)
        self._sending[_place(record)] = [self._start_send(output, parent, ended) for output in outputs]

    def _start_send(self, output: OutputRecord, parent: Context, began: int) -> Span:
        span = self._tracer.start_span(
            f"send {output.topic}", parent, SpanKind.PRODUCER, _operation("send", output.topic), None, began
        )
        context: dict[str, str] = {}
        propagate.inject(context, set_span_in_context(span))
        others = (header for header in output.headers if header[0] not in context)
        output.headers = [*others, *((name, value.encode()) for name, value in context.items())]
        return span


def _operation(name: str, topic: str) -> dict[str, str]:
    return {
        "messaging.system": "kafka",
        "messaging.operation.name": name,
        "messaging.operation.type": name,
        "messaging.destination.name": topic,
    }


def _mark_failed(span: Span, code: str) -> None:
    """An error's message may quote the document, so only its code is kept."""
    span.set_attribute("error.type", code)
    span.set_status(StatusCode.ERROR)


def _by_source(outputs: list[OutputRecord]) -> dict[_Place, list[OutputRecord]]:
    """Outputs without headers are a stage's own state, which no trace follows."""
    groups = defaultdict(list)
    for output in outputs:
        if output.headers and not isinstance(output.source, TopicPartition):
            groups[_place(output.source)].append(output)
    return groups


def _place(record: ConsumerRecord) -> _Place:
    return record.topic, record.partition, record.offset
