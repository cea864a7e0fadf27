"""Posts to one URL. A URL often holds a secret, so no message here quotes it, or what its server said."""

import asyncio
import base64
import hmac
import os
import time
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from enum import Enum, auto
from typing import NamedTuple

import aiohttp
from yarl import URL

from stream_app.errors import UserError

TIMEOUT_SECONDS = 15
LONGEST_PAUSE_SECONDS = 3600


class Outcome(Enum):
    ACCEPTED = auto()
    UNAVAILABLE = auto()  # The server cannot be reached, or asks for a pause. Any alert would fare the same.
    FAILED = auto()  # It may be the server's fault or this alert's.
    REFUSED = auto()


class Answer(NamedTuple):
    outcome: Outcome
    cause: str


@dataclass
class Webhook:
    url: str = field(repr=False)
    secret: str | None = field(default=None, repr=False)
    _paused_until: float = 0.0

    def __post_init__(self) -> None:
        if not _is_web_address(self.url):
            raise UserError("--webhook must be a URL that begins with http:// or https://")
        self._key = _signing_key(self.secret) if self.secret else None

    async def post(self, session: aiohttp.ClientSession, key: str, body: bytes) -> Answer:
        """One attempt. It first waits out any pause that the server has asked for."""
        await asyncio.sleep(self._paused_until - time.monotonic())
        try:
            # A redirect could take the alert and its signature anywhere.
            async with session.post(
                self.url,
                data=body,
                headers=self._headers(key, body),
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(total=TIMEOUT_SECONDS, connect=TIMEOUT_SECONDS / 2),
            ) as response:
                status, pause = response.status, _seconds(response.headers.get("Retry-After", ""))
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            is_plain = type(error) is aiohttp.ClientConnectorError and error.errno
            reason = os.strerror(error.errno or 0) if is_plain else type(error).__name__
            return Answer(Outcome.UNAVAILABLE, f"no connection ({reason})")
        except (aiohttp.ClientError, TimeoutError) as error:
            return Answer(Outcome.FAILED, f"no answer ({type(error).__name__})")
        cause = f"HTTP {status}"
        if 200 <= status < 300:
            return Answer(Outcome.ACCEPTED, cause)
        if status == 429 or status >= 500:
            self._paused_until = time.monotonic() + min(pause, LONGEST_PAUSE_SECONDS)
        if status == 429:
            return Answer(Outcome.UNAVAILABLE, cause)
        return Answer(Outcome.FAILED if status >= 500 or status in (408, 425) else Outcome.REFUSED, cause)

    def _headers(self, key: str, body: bytes) -> dict[str, str]:
        headers = {"Content-Type": "application/json", "User-Agent": "muse-stream", "Idempotency-Key": key}
        if self._key:
            # The headers of the Standard Webhooks specification, which libraries can verify.
            now = str(int(time.time()))
            signature = base64.b64encode(hmac.digest(self._key, f"{key}.{now}.".encode() + body, "sha256"))
            headers |= {
                "webhook-id": key,
                "webhook-timestamp": now,
                "webhook-signature": f"v1,{signature.decode()}",
            }
        return headers


def _is_web_address(text: str) -> bool:
    try:
        url = URL(text)
        return url.scheme in ("http", "https") and bool(url.host) and text.isprintable()
    except ValueError:
        return False


def _signing_key(secret: str) -> bytes:
    if not secret.startswith("whsec_"):
        return secret.encode(errors="surrogateescape")
    try:
        return base64.b64decode(secret.removeprefix("whsec_"), validate=True)
    except ValueError:
        raise UserError("a signing secret that begins with whsec_ must go on in base64") from None


def _seconds(retry_after: str) -> float:
    """The header is a number of seconds, or a date."""
    with suppress(ValueError, OverflowError):
        date = parsedate_tz(retry_after)
        return max(0.0, mktime_tz(date) - time.time() if date else float(retry_after))
    return 0.0
