"""Who may read, and who may change something.

The token travels in a header that the page's script sets, never in a cookie. So a browser cannot be made
to send it by another site.
"""

import hmac
import ipaddress
import re
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from aiohttp import HttpVersion11, web

from stream_app.console.errors import NeedsToken, OtherSite
from stream_app.errors import UserError

_TOKEN = re.compile("[!-~]{16,512}")
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")


def checked_token(token: str) -> str:
    if not _TOKEN.fullmatch(token := token.strip()):
        raise UserError("the console's token must be 16 to 512 printable ASCII characters, with no spaces")
    return token


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


@dataclass(frozen=True)
class Access:
    token: str = field(repr=False)
    on_loopback: bool

    def check(self, request: web.Request, changes: bool) -> None:
        if _is_from_another_site(request):
            raise OtherSite("another site cannot use the console")
        if (changes or not self._is_local(request)) and not self.has_token(request):
            raise NeedsToken(f"{'a change' if changes else 'reading from here'} needs the console's token")

    def has_token(self, request: web.Request) -> bool:
        given = request.headers.get("Authorization", "").encode(errors="replace")
        return hmac.compare_digest(given, f"Bearer {self.token}".encode())

    def _is_local(self, request: web.Request) -> bool:
        """Check the Host header too, because another site can point its own name at 127.0.0.1."""
        # Unless it is told otherwise, nginx adds no header and speaks HTTP/1.0, which no browser does.
        is_proxied = request.version < HttpVersion11 or any(
            name in request.headers for name in _PROXY_HEADERS
        )
        if is_proxied or not self.on_loopback:
            return False
        try:
            return is_loopback(urlsplit(f"//{request.host}").hostname or "")
        except ValueError:
            return False


def _is_from_another_site(request: web.Request) -> bool:
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2] != request.host
