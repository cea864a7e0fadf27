"""Tokens for SASL/OAUTHBEARER. No message here quotes a token, a secret or a server's own words."""

import asyncio
import logging
import os
import re
import ssl
import time
from pathlib import Path
from urllib.parse import quote_plus, urlsplit

import aiohttp
import orjson
from aiokafka.abc import AbstractTokenProvider

from stream_app.kafka.protocol.sasl import TokenError, TokenUnavailable
from stream_app.kafka.settings import OAuth

TIMEOUT_SECONDS = 5
# Clients reconnect ten times a second, and an identity provider would lock them out for that.
PAUSE_SECONDS = 1
# For an answer that has no `expires_in`.
ASSUMED_LIFETIME_SECONDS = 60
MAX_TOKEN_CHARS = 2**16

_TOKEN = re.compile("[!-~]+")
_ERROR_CODE = re.compile("[a-z_]{1,40}")

log = logging.getLogger(__name__)


class TokenProvider(AbstractTokenProvider):  # type: ignore[misc]
    """Each new connection asks for a token. All the clients of a process share one provider."""

    def __init__(self, settings: OAuth, tls: ssl.SSLContext) -> None:
        self._settings, self._tls = settings, tls
        self._token = ""
        self._renew_at = self._next_request_at = 0.0
        self._renewing: asyncio.Task[str] | None = None

    async def token(self) -> str:
        if self._token and time.monotonic() < self._renew_at:
            return self._token
        if self._renewing is None or self._renewing.done():
            self._renewing = asyncio.create_task(self._renew())
            self._renewing.add_done_callback(lambda task: task.cancelled() or task.exception())
        return await asyncio.shield(self._renewing)

    def extensions(self) -> dict[str, str]:
        return dict(self._settings.extensions)

    def forget(self) -> None:
        """Stop using a token that the broker may have refused."""
        self._token = ""

    async def _renew(self) -> str:
        file = self._settings.token_file
        try:
            self._token = _read_token(file) if file else await self._request_token()
        except TokenError as error:
            if not self._token:
                raise
            log.warning("%s; using the previous token", error.args[0])
        return self._token

    async def _request_token(self) -> str:
        await asyncio.sleep(self._next_request_at - time.monotonic())
        began = time.monotonic()
        try:
            status, answer = await self._post()
        finally:
            self._next_request_at = time.monotonic() + PAUSE_SECONDS
        if status != 200:
            code = str(answer.get("error", ""))
            cause = f"HTTP {status}, {code}" if _ERROR_CODE.fullmatch(code) else f"HTTP {status}"
            kind = TokenUnavailable if status in (408, 429) or status >= 500 else TokenError
            raise kind(f"{self._server} gave no OAuth token ({cause})")
        token, lifetime = answer.get("access_token"), str(answer.get("expires_in"))
        if not isinstance(token, str) or not _TOKEN.fullmatch(token):
            raise TokenError(f"the answer of {self._server} has no access_token; check --oauth-token-url")
        seconds = (
            float(lifetime) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", lifetime) else ASSUMED_LIFETIME_SECONDS
        )
        self._renew_at = began + seconds / 2
        return token

    async def _post(self) -> tuple[int, dict[str, object]]:
        """The client credentials grant of RFC 6749."""
        settings = self._settings
        form = {"grant_type": "client_credentials", "scope": settings.scope, "audience": settings.audience}
        login = (quote_plus(os.fsencode(each)) for each in (settings.client_id, settings.client_secret))
        try:
            async with (
                aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=TIMEOUT_SECONDS)) as session,
                session.post(
                    settings.token_url,
                    data={name: value for name, value in form.items() if value},
                    headers={"Authorization": aiohttp.encode_basic_auth(*login)},
                    ssl=self._tls,
                    allow_redirects=False,  # A redirect could take the secret anywhere.
                ) as response,
            ):
                body = await response.read()
        except aiohttp.ClientConnectorCertificateError:
            raise TokenError(
                f"the certificate of {self._server} is not trusted; see --oauth-ca-file"
            ) from None
        except (aiohttp.ClientError, TimeoutError) as error:
            raise TokenUnavailable(f"{self._server} gave no OAuth token ({type(error).__name__})") from None
        try:
            answer = orjson.loads(body)
        except orjson.JSONDecodeError:
            answer = None
        return response.status, answer if isinstance(answer, dict) else {}

    @property
    def _server(self) -> str:
        return urlsplit(self._settings.token_url).netloc


def _read_token(file: Path) -> str:
    try:
        with file.open(encoding="utf-8-sig", errors="replace") as text:
            token = text.read(MAX_TOKEN_CHARS).strip()
    except OSError as error:
        raise TokenError(f"cannot read the OAuth token in {file} ({error.strerror})") from None
    if not _TOKEN.fullmatch(token) or token.startswith("{"):
        raise TokenError(f"{file} must hold an OAuth token and nothing else")
    return token
