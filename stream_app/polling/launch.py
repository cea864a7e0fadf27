"""Puts the poller's parts together, and runs them once or until a signal."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import AsyncExitStack, aclosing, closing
from dataclasses import dataclass
from pathlib import Path

from stream_app.kafka.settings import KafkaSettings
from stream_app.messages.reader import DocumentReader
from stream_app.polling.articles import ArticleFetcher
from stream_app.polling.destinations import open_destination
from stream_app.polling.fetching import Fetcher, HttpSettings
from stream_app.polling.metrics import serve_metrics
from stream_app.polling.parsing import ParserPool
from stream_app.polling.poller import Poller
from stream_app.polling.state import open_state
from stream_app.polling.subscriptions import Subscription


@dataclass(frozen=True)
class PollSettings:
    feeds: list[Subscription]
    state: Path
    kafka: KafkaSettings | None  # None for standard output.
    reader: DocumentReader
    http: HttpSettings
    once: bool = False
    articles: bool = False
    metrics_address: tuple[str, int] | None = None


async def run_poller(settings: PollSettings, report: Callable[[str], None]) -> Poller:
    """Returns the poller, for its counts."""
    reader = settings.reader
    async with AsyncExitStack() as stack:
        state_file = stack.enter_context(open_state(settings.state))
        destination = await stack.enter_async_context(open_destination(settings.kafka, reader, report))
        parsers = stack.enter_context(closing(ParserPool()))
        fetcher = await stack.enter_async_context(aclosing(Fetcher(settings.http)))
        articles = ArticleFetcher(fetcher, parsers, reader) if settings.articles else None
        poller = Poller(fetcher, parsers, articles, destination, state_file, reader, report)
        states = [state_file.feed(feed.name, destination.name) for feed in settings.feeds]
        if settings.metrics_address:
            await stack.enter_async_context(serve_metrics(states, *settings.metrics_address))
        run = poller.poll_now if settings.once else poller.follow
        tasks = [asyncio.create_task(each) for each in map(run, settings.feeds, states)]
        polling = asyncio.gather(*tasks)
        for each in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(each, polling.cancel)
        try:
            await polling
        except asyncio.CancelledError:
            poller.has_failed = True
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await poller.finish_deliveries()
    return poller
