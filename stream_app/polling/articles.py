"""Fetches the page that an entry links to, where the site's robots.txt allows it."""

import asyncio
import time
from dataclasses import dataclass, field

from protego import Protego
from yarl import URL

from stream_app.messages.document import Document
from stream_app.messages.reader import DocumentReader
from stream_app.polling.entries import read_article
from stream_app.polling.fetching import ROBOT_NAME, Fetcher, FetchError
from stream_app.polling.parsing import ParserPool
from stream_app.polling.subscriptions import web_address

# RFC 9309 has these two figures.
ROBOTS_SECONDS = 86400
ROBOTS_BYTES = 512_000
RETRY_SECONDS = 300
LONGEST_CRAWL_DELAY = 60  # seconds
MAX_SITES = 2000


@dataclass
class _Site:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    rules: Protego | str = ""  # Or why no page may be fetched.
    expires: float = 0
    last_request: float = float("-inf")

    def close(self, cause: str, seconds: float) -> None:
        self.rules, self.expires = cause, time.monotonic() + seconds


class ArticleFetcher:
    def __init__(self, fetcher: Fetcher, parsers: ParserPool, reader: DocumentReader) -> None:
        self._fetcher, self._parsers, self._reader = fetcher, parsers, reader
        self._sites: dict[URL, _Site] = {}

    async def fetch(self, teaser: Document) -> Document:
        """Raises `FetchError` or `UserError`."""
        asked: list[_Site] = []

        async def ask_site(url: URL) -> None:
            asked.append(self._site(url))
            await self._wait_for_permission(asked[-1], url)

        headers = {"Accept": "text/html, application/xhtml+xml"}
        try:
            page = await self._fetcher.get(web_address(teaser.url or ""), headers, before_request=ask_site)
        except FetchError as error:
            if error.retry_after or error.status == 429:
                asked[-1].close("the site asked for a pause", error.retry_after or RETRY_SECONDS)
            raise
        if "html" not in page.headers.get("Content-Type", "html").lower():
            raise FetchError("the link is not to an HTML page")
        return await self._parsers.run(read_article, page.body, page.charset, teaser, self._reader)

    def _site(self, url: URL) -> _Site:
        site = self._sites.pop(url.origin(), None) or _Site()
        self._sites[url.origin()] = site
        if len(self._sites) > MAX_SITES:
            del self._sites[next(iter(self._sites))]
        return site

    async def _wait_for_permission(self, site: _Site, url: URL) -> None:
        async with site.lock:
            if time.monotonic() >= site.expires:
                await self._read_rules(site, url)
            if isinstance(rules := site.rules, str):
                raise FetchError(rules)
            if not await asyncio.to_thread(rules.can_fetch, str(url), ROBOT_NAME):
                raise FetchError("robots.txt forbids it")
            if (delay := rules.crawl_delay(ROBOT_NAME) or 0) > LONGEST_CRAWL_DELAY:
                raise FetchError(f"robots.txt asks for more than {LONGEST_CRAWL_DELAY} s between pages")
            await asyncio.sleep(max(0, site.last_request + delay - time.monotonic()))
            site.last_request = time.monotonic()

    async def _read_rules(self, site: _Site, url: URL) -> None:
        """A site without the file allows everything, and one that fails to serve it allows nothing."""
        try:
            body = (await self._fetcher.get(url.origin().with_path("/robots.txt"), {})).body
        except FetchError as error:
            if error.status is None or error.status == 429 or error.status >= 500:
                site.close(f"robots.txt: {error}", error.retry_after or RETRY_SECONDS)
                return
            body = b""
        site.rules = await asyncio.to_thread(
            Protego.parse, body[:ROBOTS_BYTES].decode("utf-8-sig", "replace")
        )
        site.expires = time.monotonic() + ROBOTS_SECONDS
