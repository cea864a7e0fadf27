"""Each feed's state, for Prometheus."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from stream_app.errors import UserError
from stream_app.polling.state import FeedState
from stream_app.worker.http import app_runner, metrics_response

_METRICS = (
    (GaugeMetricFamily, "failures", "failures", "Polls that failed in a row."),
    (GaugeMetricFamily, "last_success", "last_success_timestamp_seconds", "The last good poll, or 0."),
    (GaugeMetricFamily, "next_poll", "next_poll_timestamp_seconds", "When the next poll is due."),
    (CounterMetricFamily, "sent", "sent", "Entries that reached their destination."),
    (CounterMetricFamily, "refused", "refused", "Entries that were empty or too large."),
    (CounterMetricFamily, "teasers", "teasers", "Entries whose article could not be fetched."),
)


def _collect(states: list[FeedState]) -> Iterator[Metric]:
    for kind, field, name, text in _METRICS:
        family = kind(f"muse_stream_feed_{name}", text, labels=["feed"])
        for state in states:
            family.add_metric([state.feed], getattr(state, field))
        yield family


@asynccontextmanager
async def serve_metrics(states: list[FeedState], host: str, port: int) -> AsyncIterator[None]:
    async def answer(_: web.Request) -> web.Response:
        return metrics_response(_collect(states))

    app = web.Application()
    app.router.add_get("/metrics", answer)
    runner = app_runner(app)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise UserError(f"cannot serve metrics on {host}:{port}: {error.strerror}") from None
        yield
    finally:
        await runner.cleanup()
