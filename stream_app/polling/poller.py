"""Polls each feed in a task of its own: fetch, parse, send what is new, and only then remember it."""

import asyncio
import random
import re
import sqlite3
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from stream_app.errors import DocumentError, UserError
from stream_app.messages.reader import DocumentReader
from stream_app.polling.articles import ArticleFetcher
from stream_app.polling.destinations import DeliveryError, Destination
from stream_app.polling.entries import Entry, read_entries
from stream_app.polling.fetching import Fetcher, FetchError, Response
from stream_app.polling.parsing import ParserPool
from stream_app.polling.state import FeedState, StateFile
from stream_app.polling.subscriptions import Subscription
from stream_app.sources.feeds.reading import CUT_SHORT
from stream_app.sources.record import Record

DEFAULT_INTERVAL = 15 * 60
LONGEST_ASKED_INTERVAL = 2 * 3600
LONGEST_BACK_OFF = 6 * 3600
SHUTDOWN_SECONDS = 10

_ACCEPT = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.5"
_MAX_AGE = re.compile(r"\bmax-age=([0-9]{1,9})")
_BATCH, _ARTICLE_BATCH = 200, 4  # entries


def seconds_to_wait(state: FeedState, interval: float | None) -> float:
    """The operator's interval, else the feed's own within bounds. Each further failure doubles it."""
    interval = interval or min(max(state.asked_interval, DEFAULT_INTERVAL), LONGEST_ASKED_INTERVAL)
    doublings = min(max(state.failures - 1, 0), 30)
    return min(interval * (1 << doublings), max(interval, LONGEST_BACK_OFF))


@dataclass
class Poller:
    fetcher: Fetcher
    parsers: ParserPool
    articles: ArticleFetcher | None
    destination: Destination
    state_file: StateFile
    reader: DocumentReader
    report: Callable[[str], None]
    sent: int = 0
    has_failed: bool = False
    _deliveries: set[asyncio.Task[None]] = field(default_factory=set)

    async def follow(self, feed: Subscription, state: FeedState) -> None:
        """Until cancelled. A restart keeps to the schedule, unless the interval has been shortened."""
        due = min(state.next_poll, state.last_poll + seconds_to_wait(state, feed.interval))
        while True:
            await asyncio.sleep(max(due, state.retry_at) - time.time())
            await self.poll(feed, state)
            due = state.next_poll

    async def poll_now(self, feed: Subscription, state: FeedState) -> None:
        if (seconds := state.retry_at - time.time()) > 0:
            self._fail(state, f"not polled, because the server asked for a pause of {seconds:.0f} s more")
        else:
            await self.poll(feed, state)

    async def poll(self, feed: Subscription, state: FeedState) -> None:
        try:
            await self._poll(feed, state)
            state.failures, state.error, state.last_success = 0, None, time.time()
        except (OSError, sqlite3.Error):
            raise  # Standard output or the state file is gone, and with it any feed's use.
        except Exception as error:
            is_known = isinstance(error, FetchError | DeliveryError | UserError)
            state.error = str(error) if is_known else f"the poller failed with {type(error).__name__}"
            # Backing off for Kafka's fault would let entries leave the feed unread.
            state.failures = 1 if isinstance(error, DeliveryError) else state.failures + 1
            if isinstance(error, FetchError) and error.retry_after:
                state.retry_at = time.time() + error.retry_after
            self._fail(state, state.error)
        state.last_poll = time.time()
        # A little chance spreads out feeds that started together.
        wait = seconds_to_wait(state, feed.interval) * random.uniform(1, 1.05)
        state.next_poll = max(state.last_poll + wait, state.retry_at)
        self.state_file.save(state)

    async def finish_deliveries(self) -> None:
        if self._deliveries:
            await asyncio.wait(self._deliveries, timeout=SHUTDOWN_SECONDS)

    async def _poll(self, feed: Subscription, state: FeedState) -> None:
        conditions = {"If-None-Match": state.etag, "If-Modified-Since": state.last_modified}
        headers = {"Accept": _ACCEPT, **{name: value for name, value in conditions.items() if value}}
        response = await self.fetcher.get(feed.url, headers, is_trusted=True)
        if response.status == 304:
            return
        address = str(response.url.with_user(None))
        parsed = await self.parsers.run(read_entries, response.body, response.charset, address, self.reader)
        if problems := parsed.problems:
            state.refused += len(problems)
            self._fail(state, problems[0] + (f" (and {len(problems) - 1} more)" if problems[1:] else ""))
        unsent, now = self.state_file.unsent(state, parsed.entries), time.time()
        size = _ARTICLE_BATCH if self.articles else _BATCH
        for start in range(0, len(unsent), size):
            await self._send(state, unsent[start : start + size], now)
        if parsed.is_cut_short:
            raise FetchError(CUT_SHORT)
        self.state_file.mark_seen(state, parsed.entries, now)
        # Only now, because the next answer may be "not modified".
        state.etag, state.last_modified = _validator(response, "ETag"), _validator(response, "Last-Modified")
        max_age = _MAX_AGE.search(response.headers.get("Cache-Control", ""))
        state.asked_interval = max(parsed.interval or 0, int(max_age[1]) if max_age else 0)

    async def _send(self, state: FeedState, entries: list[Entry], now: float) -> None:
        ready = []
        for entry in await asyncio.gather(*(self._with_article(state, each) for each in entries)):
            try:
                value = self.reader.encode(entry.document, state_format=True)
                ready.append((entry, Record(f"{state.feed}: {entry.key}", value)))
            except DocumentError as error:
                state.refused += 1
                self._fail(state, f"{entry.key}: {error}")
        # Stopping between the delivery and its record would send these entries again at the next start.
        delivery = asyncio.create_task(self._deliver(state, ready, now))
        self._deliveries.add(delivery)
        delivery.add_done_callback(self._deliveries.discard)
        await asyncio.shield(delivery)

    async def _deliver(self, state: FeedState, ready: list[tuple[Entry, Record]], now: float) -> None:
        arrived = set(map(id, await self.destination.deliver([record for _, record in ready])))
        self.state_file.mark_sent(state, [entry for entry, record in ready if id(record) in arrived], now)
        self.sent += len(arrived)
        state.refused += len(ready) - len(arrived)
        self.has_failed |= len(arrived) < len(ready)

    async def _with_article(self, state: FeedState, entry: Entry) -> Entry:
        if self.articles and entry.is_teaser and entry.document.url:
            try:
                return entry._replace(document=await self.articles.fetch(entry.document))
            except (FetchError, UserError) as error:
                state.teasers += 1
                self.report(f"{state.feed}: sending the feed's own text for {entry.key}: {error}")
        return entry

    def _fail(self, state: FeedState, cause: str) -> None:
        self.has_failed = True
        self.report(f"{state.feed}: {cause}")


def _validator(response: Response, name: str) -> str | None:
    """Only what can be sent back as it came."""
    value = response.headers.get(name, "")
    return value if value.isascii() and value.isprintable() and 0 < len(value) <= 1000 else None
