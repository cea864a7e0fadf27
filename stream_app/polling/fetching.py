"""HTTP requests with limits on time, size, redirects, the load on a host and the addresses reached."""

import asyncio
import os
import socket
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]
from weakref import WeakValueDictionary

import aiohttp
from yarl import URL

from stream_app.errors import UserError
from stream_app.messages.dates import read_date
from stream_app.polling.addresses import AddressRule
from stream_app.polling.subscriptions import web_address

ROBOT_NAME = "muse-stream"
MAX_REDIRECTS = 10
MAX_REQUESTS = 64  # at a time
LONGEST_RETRY_AFTER = 86400  # seconds

_REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(frozen=True)
class HttpSettings:
    timeout: float = 30
    per_host: int = 4
    max_bytes: int = 20_000_000
    proxy: URL | None = None
    user_agent: str = ROBOT_NAME
    addresses: AddressRule = field(default_factory=AddressRule)


class FetchError(Exception):
    """The text is one line that names the cause. `retry_after` is the wait that the server asked for."""

    def __init__(self, cause: str, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.status, self.retry_after = status, retry_after


class Response(NamedTuple):
    url: URL  # After redirects.
    status: int
    headers: Mapping[str, str]
    charset: str | None
    body: bytes


class _AddressRefused(OSError):
    """An OSError, so that the client goes on to the host's other addresses."""


class Fetcher:
    """Create it in the event loop, and close it."""

    def __init__(self, settings: HttpSettings) -> None:
        self._settings = settings
        self._hosts: WeakValueDictionary[URL, asyncio.Semaphore] = WeakValueDictionary()
        self._requests = asyncio.Semaphore(MAX_REQUESTS)
        # Two pools, so that a link never reuses a connection that was opened without the address rule.
        self._trusted = self._session(aiohttp.TCPConnector(limit=0))
        self._guarded = self._session(aiohttp.TCPConnector(limit=0, socket_factory=self._guarded_socket))

    async def aclose(self) -> None:
        await self._trusted.close()
        await self._guarded.close()

    async def get(
        self,
        url: URL,
        headers: Mapping[str, str],
        *,
        is_trusted: bool = False,
        before_request: Callable[[URL], Awaitable[None]] | None = None,
    ) -> Response:
        """A 2xx or 304 response, or `FetchError`. The operator's address is trusted, but no redirect."""
        seconds_left = self._settings.timeout
        for _ in range(MAX_REDIRECTS + 1):
            if before_request:
                await before_request(url)
            async with self._turn(url):
                started = time.monotonic()
                response = await self._request(url, headers, is_trusted, seconds_left)
                seconds_left -= time.monotonic() - started
            if response.status not in _REDIRECTS:
                return response
            url, is_trusted = _redirect_target(response), False
        raise FetchError(f"more than {MAX_REDIRECTS} redirects")

    def _session(self, connector: aiohttp.TCPConnector) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=connector,
            headers={"User-Agent": self._settings.user_agent},
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
            # The security policies of news sites outgrow the usual 8 KB.
            max_field_size=2**16,
        )

    @asynccontextmanager
    async def _turn(self, url: URL) -> AsyncIterator[None]:
        """The host's turn comes first, so that its queue holds no place that another host could use."""
        host = self._hosts.setdefault(url.origin(), asyncio.Semaphore(self._settings.per_host))
        async with host, self._requests:
            yield

    async def _request(
        self, url: URL, headers: Mapping[str, str], is_trusted: bool, seconds: float
    ) -> Response:
        try:
            async with asyncio.timeout(seconds):
                if (proxy := self._proxy(url)) and not is_trusted:
                    await self._check_name(url)
                session = self._trusted if is_trusted or proxy else self._guarded
                async with session.get(url, headers=headers, proxy=proxy, allow_redirects=False) as response:
                    body = await self._body(response)
                    return Response(url, response.status, response.headers, response.charset, body)
        except TimeoutError:
            raise FetchError(f"no complete answer in {self._settings.timeout:g} s (--timeout)") from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise FetchError(_explain(error)) from None

    async def _body(self, response: aiohttp.ClientResponse) -> bytes:
        if response.status == 304 or response.status in _REDIRECTS:
            return b""
        if not 200 <= response.status < 300:
            wait = _retry_after(response.headers.get("Retry-After", ""))
            raise FetchError(f"HTTP status {response.status}", response.status, wait)
        limit, body = self._settings.max_bytes, bytearray()
        # aiohttp decompresses a piece at a time, so this counts the bytes that we would hold.
        while max(len(body), response.content_length or 0) <= limit:
            if not (piece := await response.content.read(2**16)):
                return bytes(body)
            body += piece
        raise FetchError(f"larger than the limit of {limit} bytes (--max-download-bytes)")

    def _proxy(self, url: URL) -> URL | None:
        """aiohttp's own reading of these variables would also send the passwords in ~/.netrc to any link."""
        if proxy_bypass_environment(f"{url.host}:{url.port}"):
            return None
        if self._settings.proxy or not (named := getproxies_environment().get(url.scheme)):
            return self._settings.proxy
        return web_address(named if "://" in named else f"http://{named}")

    def _guarded_socket(self, address: aiohttp.AddrInfoType) -> socket.socket:
        """Called with the very address that is about to be connected to, so DNS cannot change it later."""
        family, kind, protocol, _, (host, *_) = address
        self._check_address(str(host))
        return socket.socket(family, kind, protocol)

    async def _check_name(self, url: URL) -> None:
        """A proxy makes its own connection, so we can only check every address that the name has here."""
        if not self._settings.addresses.allows_any:
            for *_, (host, *_) in await asyncio.get_running_loop().getaddrinfo(url.raw_host, url.port):
                self._check_address(str(host))

    def _check_address(self, address: str) -> None:
        if not self._settings.addresses.allows(address):
            raise _AddressRefused(f"a link or redirect to {address}, which is not public (--allow-address)")


def _redirect_target(response: Response) -> URL:
    try:
        return web_address(str(response.url.join(URL(response.headers["Location"]))))
    except (KeyError, ValueError):
        raise FetchError("a redirect to no http or https address") from None


def _retry_after(value: str) -> float:
    seconds = float(value) if value.isdecimal() else (read_date(value) or 0) - time.time()
    return min(max(seconds, 0), LONGEST_RETRY_AFTER)


def _explain(error: Exception) -> str:
    """The client's own messages hold whole addresses, with their passwords."""
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return f"the certificate is not trusted: {getattr(error.certificate_error, 'verify_message', '')}"
    if isinstance(error, aiohttp.ClientSSLError):
        return "the TLS handshake failed"
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return f"the proxy answered with HTTP status {error.status}"
    if isinstance(error, aiohttp.ClientConnectorError):
        where = "the proxy" if isinstance(error, aiohttp.ClientProxyConnectionError) else error.host
        return f"cannot connect to {where}: {_explain(error.os_error)}"
    if isinstance(error, OSError):
        return os.strerror(error.errno) if (error.errno or 0) > 0 else error.strerror or str(error)  # type: ignore[arg-type]
    if isinstance(error, UserError):
        return f"the proxy variable: {error}"
    return f"the request failed ({type(error).__name__})"
