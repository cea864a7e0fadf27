"""Traces, as a collector on loopback receives them."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from stream_app.worker.telemetry.tracing import Tracing
from tests.fixtures.backlog import numbered
from tests.fixtures.brokers import consume, free_port, produce
from tests.fixtures.requirements import ROOT

TRACE, PARENT, UNSAMPLED = "1" * 32, "2" * 16, "3" * 32


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith("OTEL_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def collector():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.bodies = []
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def attributes(holder):
    return {each.key: each.value.ListFields()[0][1] for each in holder.attributes}


def test_each_record_is_traced_under_its_traceparent(embedded_kafka, start_worker, collector):
    kafka, (topic,) = embedded_kafka, embedded_kafka.documents_topics
    endpoint = {"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{collector.server_port}"}
    worker = start_worker(kafka, "--stories", env=endpoint | {"OTEL_RESOURCE_ATTRIBUTES": "desk=north"})
    parents = [f"00-{TRACE}-{PARENT}-01".encode(), f"00-{UNSAMPLED}-{PARENT}-00".encode(), b"\xff"]
    values = [numbered("hush"), numbered(2), json.dumps({"text": {"Ferry": "hush"}}).encode()]
    records = [
        {"value": value, "headers": [("traceparent", parent), ("tracestate", b"a=b")]}
        for value, parent in zip(values, parents, strict=True)
    ]
    produce(kafka, topic, records, partition=2, key=b"hush")
    consume(kafka, kafka.stories_topic, 2)
    consume(kafka, kafka.dead_letters_topic, 1)
    sampled, unsampled = (dict(each.headers) for each in consume(kafka, kafka.summaries_topic, 2))
    assert worker.stop() == 0

    sent = b"".join(collector.bodies)
    assert b"hush" not in sent and b"Ferry" not in sent
    batches = ExportTraceServiceRequest.FromString(sent).resource_spans
    assert attributes(batches[0].resource).items() >= {"service.name": "muse-stream", "desk": "north"}.items()
    spans = [span for batch in batches for scope in batch.scope_spans for span in scope.spans]
    trace = {span.name: span for span in spans if span.trace_id.hex() == TRACE}
    names = {span.span_id.hex(): name for name, span in trace.items()} | {PARENT: "the feed"}
    assert {name: names[span.parent_span_id.hex()] for name, span in trace.items()} == {
        f"process {topic}": "the feed",
        f"send {kafka.summaries_topic}": f"process {topic}",
        f"send {kafka.signatures_topic}": f"process {topic}",
        f"process {kafka.signatures_topic}": f"send {kafka.signatures_topic}",
        f"send {kafka.stories_topic}": f"process {kafka.signatures_topic}",
    }
    process, send = trace[f"process {topic}"], trace[f"send {kafka.summaries_topic}"]
    assert (process.kind, send.kind) == (process.SPAN_KIND_CONSUMER, send.SPAN_KIND_PRODUCER)
    assert (found := attributes(process)).pop("muse_stream.model")
    assert found == {
        "messaging.system": "kafka",
        "messaging.operation.name": "process",
        "messaging.operation.type": "process",
        "messaging.destination.name": topic,
        "messaging.destination.partition.id": "2",
        "messaging.consumer.group.name": kafka.prefix,
        "messaging.kafka.offset": 0,
        "messaging.message.body.size": len(values[0]),
    }
    assert sampled["traceparent"].decode() == f"00-{TRACE}-{send.span_id.hex()}-01"
    assert sampled["tracestate"] == b"a=b"
    assert UNSAMPLED in unsampled["traceparent"].decode()
    assert UNSAMPLED not in {span.trace_id.hex() for span in spans}
    (failed,) = (span for span in spans if span.status.code == span.status.STATUS_CODE_ERROR)
    assert not failed.parent_span_id and attributes(failed)["error.type"] == "invalid_document"


@pytest.mark.slow
def test_a_collector_that_is_down_stops_nothing(embedded_kafka, start_worker):
    kafka = embedded_kafka
    worker = start_worker(kafka, env={"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{free_port()}"})
    produce(kafka, kafka.documents_topics[0], [numbered(1)])
    consume(kafka, kafka.summaries_topic, 1)
    assert worker.stop() == 0


def test_nothing_is_imported_when_traces_are_off():
    code = "import sys, stream_app.worker.telemetry.tracing as t; t.Tracing(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert "telemetry.tracing" in modules and "opentelemetry" not in modules


@pytest.mark.parametrize(
    ("variable", "value", "warning"),
    [
        ("OTEL_SDK_DISABLED", "TRUE", ""),
        ("OTEL_TRACES_EXPORTER", "none", ""),
        ("OTEL_TRACES_EXPORTER", "pigeon", "no exporter pigeon is installed"),
        ("OTEL_EXPORTER_OTLP_PROTOCOL", "http/xml", "no exporter http/xml is installed"),
        ("OTEL_BSP_MAX_QUEUE_SIZE", "-1", "traces are off"),
    ],
)
def test_settings_that_leave_traces_off(monkeypatch, caplog, variable, value, warning):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv(variable, value)
    assert Tracing().wrap(stage := object(), "group") is stage
    assert warning in caplog.text and bool(warning) == bool(caplog.text)


def test_without_the_extra_one_line_names_it(monkeypatch, caplog):
    monkeypatch.setenv("OTEL_TRACES_EXPORTER", "console")
    monkeypatch.setitem(sys.modules, "opentelemetry.sdk.trace", None)
    assert Tracing().wrap(stage := object(), "group") is stage
    assert [("traces extra" in line) for line in caplog.messages] == [True]
