"""Turns tracing on if the standard OTEL_* variables ask for it. Otherwise nothing of it is imported."""

import logging
import os
import sys
import threading
from importlib.metadata import entry_points
from typing import TYPE_CHECKING

from stream_app.kafka.processing.stage import Stage

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import TracerProvider

FLUSH_SECONDS = 2
_OTLP_EXPORTERS = {"http/protobuf": "otlp_proto_http", "grpc": "otlp_proto_grpc"}

log = logging.getLogger(__name__)


class Tracing:
    """A cluster may set these variables for every program, so a fault in them is only a warning."""

    def __init__(self) -> None:
        self._provider: TracerProvider | None = None
        if exporters := _wanted_exporters():
            try:
                self._provider = _start_provider(exporters)
            except ImportError:
                log.warning("traces need the traces extra: pip install 'muse-stream[traces]'")
            except (ValueError, OSError) as error:
                log.warning("traces are off: %s", error)

    def wrap(self, stage: Stage, group: str) -> Stage:
        if self._provider is None:
            return stage
        from stream_app.worker.telemetry.spans import TracedStage

        return TracedStage(stage, group, self._provider.get_tracer("muse-stream"))

    def close(self) -> None:
        """Export the last spans, without waiting long for a collector that is down."""
        if self._provider:
            flushing = threading.Thread(target=self._provider.shutdown, daemon=True)
            flushing.start()
            flushing.join(FLUSH_SECONDS)


def _wanted_exporters() -> list[str]:
    """Their names among OpenTelemetry's entry points."""

    def setting(*names: str) -> str:
        return next(filter(None, (os.environ.get(f"OTEL_{name}", "").strip().lower() for name in names)), "")

    if setting("SDK_DISABLED") == "true":
        return []
    default = "otlp" if setting("EXPORTER_OTLP_TRACES_ENDPOINT", "EXPORTER_OTLP_ENDPOINT") else "none"
    protocol = setting("EXPORTER_OTLP_TRACES_PROTOCOL", "EXPORTER_OTLP_PROTOCOL") or "http/protobuf"
    names = (setting("TRACES_EXPORTER") or default).replace(",", " ").split()
    otlp = _OTLP_EXPORTERS.get(protocol, protocol)
    return [otlp if name == "otlp" else name for name in names if name != "none"]


def _start_provider(exporters: list[str]) -> "TracerProvider":
    from opentelemetry.sdk.resources import OTELResourceDetector, Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    resource = Resource.create({"service.name": "muse-stream"}).merge(OTELResourceDetector().detect())
    provider = TracerProvider(resource=resource, shutdown_on_exit=False)
    installed = entry_points(group="opentelemetry_traces_exporter")
    for name in exporters:
        if name not in installed.names:
            raise ValueError(f"no exporter {name} is installed; see docs/worker.md")
        # A supervisor reads its workers' standard output only for a fatal error.
        options = {"out": sys.stderr} if name == "console" else {}
        provider.add_span_processor(BatchSpanProcessor(installed[name].load()(**options)))
    return provider
