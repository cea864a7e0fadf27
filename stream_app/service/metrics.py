"""Every metric of a worker. No label takes its value from a document, so the series stay few."""

from collections.abc import Iterable
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.metrics_core import Metric

MAX_MODEL_LABELS = 32
_LATENCY_BUCKETS = (0.005, 0.01, 0.015, 0.025, 0.06, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 300, 3600)
_SHARE_BUCKETS = (0, 0.25, 0.5, 0.75, 0.99, 1)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        ours: dict[str, Any] = {"namespace": "muse_stream", "registry": self.registry}
        self._documents = Counter(
            "documents", "Documents whose result was delivered.", ["script", "model", "outcome"], **ours
        )
        self.dead_letters = Counter("dead_letters", "Dead letters delivered.", ["code"], **ours)
        self.expired_records = Counter(
            "expired_records", "Input records that the broker deleted before they were read.", **ours
        )
        self.stage_seconds = Counter("stage_seconds", "Time spent in each stage.", ["stage"], **ours)
        self.latency = Histogram(
            "latency_seconds",
            "From an input record's timestamp to the delivery of its result.",
            buckets=_LATENCY_BUCKETS,
            **ours,
        )
        self.lag = Gauge("lag", "Input records still to be read.", ["topic", "partition"], **ours)
        self.stalled = Gauge("stalled", "1 while /healthz fails.", **ours)
        self.http_requests = Counter("http_requests", "Answers of POST /v1/summarize.", ["status"], **ours)
        self.swaps = Counter("model_swaps", "Changes of the default model.", **ours)
        self.refusals = Counter("control_refusals", "Control messages that were refused.", **ours)
        self.control_offset = Gauge("control_offset", "How far the control topic has been read.", **ours)
        self.control_problems = Gauge("control_problems", "Standing problems with the control log.", **ours)
        self._models = Gauge("model_info", "1 for each model in use.", ["model", "role"], **ours)
        self.shadow_agreement = Histogram(
            "shadow_agreement",
            "Share of a summary's sentences that the shadow model also chose.",
            buckets=_SHARE_BUCKETS,
            **ours,
        )
        self._series_by_model: dict[str, set[tuple[str, str, str]]] = {}

    def count_documents(self, script: str, model: str, outcome: str, count: int) -> None:
        """Only the models used last keep their series, however many are swapped in over time."""
        series = self._series_by_model.pop(model, set())
        series.add((script, model, outcome))
        self._series_by_model[model] = series
        self._documents.labels(script, model, outcome).inc(count)
        if len(self._series_by_model) > MAX_MODEL_LABELS:
            for labels in self._series_by_model.pop(next(iter(self._series_by_model))):
                self._documents.remove(*labels)

    def set_models(self, in_use: Iterable[tuple[str, str]]) -> None:
        """Replace the (model id, role) pairs. A role is default, route, canary or shadow."""
        self._models.clear()
        for model, role in in_use:
            self._models.labels(model, role).set(1)

    def collect(self) -> Iterable[Metric]:
        """Leaves out the client library's `_created` series, which would double the count."""
        for family in self.registry.collect():
            family.samples = [sample for sample in family.samples if not sample.name.endswith("_created")]
            yield family
