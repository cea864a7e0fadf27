"""Each feed's state, for Prometheus."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from prometheus_client import CollectorRegistry, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from stream_app.errors import UserError
from stream_app.polling.state import FeedState

_METRICS = (
    (GaugeMetricFamily, "failures", "failures", "Polls that failed in a row."),
    (GaugeMetricFamily, "last_success", "last_success_timestamp_seconds", "The last good poll, or 0."),
    (GaugeMetricFamily, "next_poll", "next_poll_timestamp_seconds", "When the next poll is due."),
    (CounterMetricFamily, "sent", "sent", "Entries that reached their destination."),
    (CounterMetricFamily, "refused", "refused", "Entries that were empty or too large."),
    (CounterMetricFamily, "teasers", "teasers", "Entries whose article could not be fetched."),
)


@dataclass(eq=False)
class _FeedCollector(Collector):
    states: list[FeedState]

    def collect(self) -> Iterator[Metric]:
        for kind, field, name, text in _METRICS:
            family = kind(f"muse_stream_feed_{name}", text, labels=["feed"])
            for state in self.states:
                family.add_metric([state.feed], getattr(state, field))
            yield family


@contextmanager
def serve_metrics(states: list[FeedState], host: str, port: int) -> Iterator[None]:
    registry = CollectorRegistry()
    registry.register(_FeedCollector(states))
    try:
        server, _ = start_http_server(port, host, registry)
    except OSError as error:
        raise UserError(f"cannot serve metrics on {host}:{port}: {error.strerror}") from None
    try:
        yield
    finally:
        server.shutdown()
        server.server_close()
