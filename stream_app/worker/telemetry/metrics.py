"""Every metric of a worker. No label takes its value from a document, so the series stay few."""

import collections
import time
from collections.abc import Iterable, Mapping
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, metrics
from prometheus_client.metrics_core import Metric

from stream_app.kafka.processing.output_records import OutputRecord

# The library's `_created` series would double the number of series.
metrics.disable_created_metrics()  # type: ignore[no-untyped-call]

MAX_MODEL_LABELS = 32
_LATENCY_BUCKETS = (0.005, 0.01, 0.015, 0.025, 0.06, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 300, 3600)
_SHARE_BUCKETS = (0, 0.25, 0.5, 0.75, 0.99, 1)
# The metrics of several processes are added up, except for these.
_COMBINE = {
    "muse_stream_stalled": max,
    "muse_stream_model_info": max,
    "muse_stream_model_swaps_total": max,
    "muse_stream_control_refusals_total": max,
    "muse_stream_control_problems": max,
    "muse_stream_control_offset": min,
    "process_start_time_seconds": min,
}


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        ours: dict[str, Any] = {"namespace": "muse_stream", "registry": self.registry}
        self._documents = Counter(
            "documents", "Documents whose result was delivered.", ["script", "model", "outcome"], **ours
        )
        self.dead_letters = Counter("dead_letters", "Dead letters delivered.", ["code"], **ours)
        for code in ("internal_error", "worker_crashed"):
            self.dead_letters.labels(code)  # It starts at 0, so that an alert sees it rise.
        self.unreadable_dates = Counter(
            "unreadable_dates", "Documents whose date of publication could not be read.", **ours
        )
        self.expired_records = Counter(
            "expired_records", "Input records that the broker deleted before they were read.", **ours
        )
        self._hits = Counter("watchlist_hits", "Summaries delivered with a hit, by list.", ["list"], **ours)
        self.stage_seconds = Counter("stage_seconds", "Time spent in each stage.", ["stage"], **ours)
        self.latency = Histogram(
            "latency_seconds",
            "From an input record's timestamp to the delivery of its result.",
            buckets=_LATENCY_BUCKETS,
            **ours,
        )
        self.lag = Gauge("lag", "Input records still to be read.", ["topic", "partition"], **ours)
        self.stalled = Gauge("stalled", "1 while /healthz fails.", **ours)
        self.swaps = Counter("model_swaps", "Changes of the default model.", **ours)
        self.refusals = Counter("control_refusals", "Control messages that were refused.", **ours)
        self.control_offset = Gauge("control_offset", "How far the control topic has been read.", **ours)
        self.control_problems = Gauge("control_problems", "Standing problems with the control log.", **ours)
        self._models = Gauge("model_info", "1 for each model in use.", ["model", "role"], **ours)
        self.shadow_agreement = Histogram(
            "shadow_agreement",
            "Share of the default model's sentences that the shadow model also chose.",
            buckets=_SHARE_BUCKETS,
            **ours,
        )
        self._lists: set[str] = set()
        self._series_by_model: dict[str, set[tuple[str, str, str]]] = {}

    def count_steps(self, seconds_by_step: Mapping[str, float]) -> None:
        for step, seconds in seconds_by_step.items():
            self.stage_seconds.labels(step).inc(seconds)

    def count_delivered(self, delivered: list[OutputRecord]) -> None:
        """Add up the counts first, because looking up a series is slower than counting."""
        kinds = collections.Counter((output.script, output.model, output.error_code) for output in delivered)
        for (script, model, code), count in kinds.items():
            self.count_documents(script, model, "dead_letter" if code else "summarized", count)
            if code:
                self.dead_letters.labels(code).inc(count)
        for name, count in collections.Counter(name for output in delivered for name in output.lists).items():
            self._hits.labels(name).inc(count)
        now = time.time()
        for output in delivered:
            if output.source.timestamp > 0:
                self.latency.observe(max(now - output.source.timestamp / 1000, 0))

    def count_documents(self, script: str, model: str, outcome: str, count: int) -> None:
        """Only the models used last keep their series, however many are swapped in over time."""
        series = self._series_by_model.pop(model, set())
        series.add((script, model, outcome))
        self._series_by_model[model] = series
        self._documents.labels(script, model, outcome).inc(count)
        if len(self._series_by_model) > MAX_MODEL_LABELS:
            for labels in self._series_by_model.pop(next(iter(self._series_by_model))):
                self._documents.remove(*labels)

    def set_lists(self, names: set[str]) -> None:
        """Each list starts at 0, so that its first hit shows as a rise. A removed list loses its series."""
        for name in self._lists - names:
            self._hits.remove(name)
        for name in names:
            self._hits.labels(name)
        self._lists = names

    def set_models(self, in_use: Iterable[tuple[str, str]]) -> None:
        """Replace the (model id, role) pairs. A role is default, route, canary or shadow."""
        self._models.clear()
        for model, role in in_use:
            self._models.labels(model, role).set(1)


def http_requests() -> Counter:
    """The counter of requests, kept by whichever process owns the public port."""
    return Counter("muse_stream_http_requests", "Answers of POST /v1/summarize.", ["status"], registry=None)


def merge(processes: Iterable[Iterable[Metric]]) -> list[Metric]:
    """The metrics of several processes, as if they were one."""
    merged: dict[str, Metric] = {}
    values = collections.defaultdict(list)
    for families in processes:
        for family in families:
            merged.setdefault(family.name, Metric(family.name, family.documentation, family.type))
            for sample in family.samples:
                values[family.name, sample.name, tuple(sample.labels.items())].append(sample.value)
    for (family_name, name, labels), figures in values.items():
        combine: Any = _COMBINE.get(name, sum)
        merged[family_name].add_sample(name, dict(labels), combine(figures))
    return list(merged.values())


def totals(families: Iterable[Metric]) -> list[Metric]:
    """The counters and histograms, which stay in the sums after their process has ended."""
    return [family for family in families if family.type in ("counter", "histogram")]
