"""What aiokafka's SASL lacks: it overlooks a refused token, and a login that the broker will let expire."""

import time
from typing import Any

from aiokafka import errors
from aiokafka.client import AIOKafkaClient, ConnectionGroup
from aiokafka.conn import AIOKafkaConnection, CloseReason, OAuthAuthenticator

# The share of a login's lifetime after which its connection is replaced.
RECONNECT_AFTER = 0.75


class TokenError(errors.KafkaError):  # type: ignore[misc]
    """No OAuth token is to be had. It is a KafkaError so that a running client logs it and tries again."""


class TokenUnavailable(TokenError):
    """The identity provider is down or busy, which may pass."""


def patch_sasl() -> None:
    step, log_in, get_connection = (
        OAuthAuthenticator.step,
        AIOKafkaConnection._do_sasl_handshake,
        AIOKafkaClient._get_conn,
    )

    async def step_or_acknowledge(authenticator: Any, challenge: bytes | None) -> Any:
        """A challenge is a refusal. The broker sends its error once that is acknowledged (RFC 7628)."""
        if challenge:
            authenticator._sasl_oauth_token_provider.forget()
            return b"\x01", True
        return await step(authenticator, challenge)

    async def log_in_and_note_expiry(connection: Any) -> None:
        send = connection.send

        async def send_and_note(request: Any) -> Any:
            response = await send(request)
            if lifetime_ms := getattr(response, "session_lifetime_ms", 0):
                connection.replace_at = time.monotonic() + RECONNECT_AFTER * lifetime_ms / 1000
            return response

        connection.send = send_and_note
        try:
            await log_in(connection)
        finally:
            del connection.send

    async def get_fresh_connection(
        client: Any, node: int, *, group: int = ConnectionGroup.DEFAULT, **options: Any
    ) -> Any:
        """Reconnect between two requests. After the expiry, the broker would hang up on one (KIP-368)."""
        connection = client._conns.get((node, group))
        if connection and connection.replace_at < time.monotonic() and not connection._requests:
            connection.close(CloseReason.IDLE_DROP)
        return await get_connection(client, node, group=group, **options)

    OAuthAuthenticator.step = step_or_acknowledge
    AIOKafkaConnection.replace_at = float("inf")
    AIOKafkaConnection._do_sasl_handshake = log_in_and_note_expiry
    AIOKafkaClient._get_conn = get_fresh_connection
