"""What `console` and `demo --serve` share: the token, the link, and running until a signal."""

import asyncio
import os
import secrets
import signal
import socket
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self
from urllib.parse import quote

from stream_app.console.access import checked_token


class Token(NamedTuple):
    value: str
    is_new: bool

    @classmethod
    def read(cls, file: Path | None) -> Self:
        """The token is never a flag, because anyone on the machine can read a command line."""
        given = (
            file.read_text("utf-8-sig", "replace") if file else os.environ.get("MUSE_STREAM_TOKEN") or None
        )
        return cls(secrets.token_urlsafe(24), True) if given is None else cls(checked_token(given), False)

    def link(self, listener: socket.socket) -> str:
        """A new token goes after the #, which a browser sends to no server."""
        host, port = listener.getsockname()[:2]
        host = {"0.0.0.0": socket.gethostname(), "::": socket.gethostname()}.get(host, host)
        address = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
        return f"{address}#token={quote(self.value)}" if self.is_new else address


def run_until_stopped(serving: Coroutine[Any, Any, None]) -> None:
    """Ctrl-C and SIGTERM are the usual way to end, so neither is an error."""

    async def run() -> None:
        task = asyncio.create_task(serving)
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        with suppress(asyncio.CancelledError):
            await task

    asyncio.run(run())
