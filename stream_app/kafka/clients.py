"""Kafka clients that are connected, secured, and explain a failure in one line."""

import asyncio
import logging
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, ConsumerRecord, errors
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.conn import collect_hosts, create_conn

from stream_app.errors import UserError
from stream_app.kafka.protocol.patches import InvalidRecordError, patch_aiokafka
from stream_app.kafka.protocol.sasl import TokenError, TokenUnavailable
from stream_app.kafka.settings import KafkaSettings, OAuth, Security

CONNECT_SECONDS = 15
# How soon a producer or a consumer group sees added partitions.
METADATA_SECONDS = 5
PAGE_RECORDS = 500
# The broker decides what is too large. This only keeps the client from refusing first.
MAX_REQUEST_BYTES = 64 * 2**20
TOO_LARGE = (errors.MessageSizeTooLargeError, errors.RecordListTooLargeError)
REFUSED_RECORD = (*TOO_LARGE, errors.CorruptRecordException, InvalidRecordError)
NOT_AUTHORIZED = (
    errors.TopicAuthorizationFailedError,
    errors.GroupAuthorizationFailedError,
    errors.ClusterAuthorizationFailedError,
    errors.TransactionalIdAuthorizationFailed,
)

# Without a handler, Python prints aiokafka's retries before a command's own one-line error.
logging.getLogger("aiokafka").addHandler(logging.NullHandler())
patch_aiokafka()


class BrokerUnreachable(UserError):
    """No broker answers. Unlike a refused password, this may be temporary."""


class BrokerHungUp(BrokerUnreachable):
    """The broker closed the connection. It is still starting, or it wants other security settings."""


@asynccontextmanager
async def open_producer(kafka: KafkaSettings, **options: Any) -> AsyncIterator[AIOKafkaProducer]:
    """An idempotent producer. Leaving the block without an error waits until all is sent."""
    async with closing(await start_producer(kafka, **options)) as producer:
        yield producer
        await producer.flush()


@asynccontextmanager
async def open_admin(kafka: KafkaSettings) -> AsyncIterator[AIOKafkaAdminClient]:
    async with closing(await _started(AIOKafkaAdminClient(**_connection(kafka)), kafka)) as admin:
        yield admin


@asynccontextmanager
async def closing(client: Any) -> AsyncIterator[Any]:
    """Close the client after the block, and turn its errors into one-line UserErrors."""
    try:
        with explained():
            yield client
    finally:
        await close(client)


async def start_producer(kafka: KafkaSettings, **options: Any) -> AIOKafkaProducer:
    defaults = {"enable_idempotence": True, "max_request_size": MAX_REQUEST_BYTES}
    client = AIOKafkaProducer(
        **_connection(kafka), metadata_max_age_ms=METADATA_SECONDS * 1000, **defaults | options
    )
    return await _started(client, kafka)


async def start_consumer(kafka: KafkaSettings, **options: Any) -> AIOKafkaConsumer:
    # A short wait, because the embedded broker sleeps through all of it even if a record arrives.
    defaults = {"enable_auto_commit": False, "isolation_level": "read_committed", "fetch_max_wait_ms": 50}
    client = AIOKafkaConsumer(
        **_connection(kafka), metadata_max_age_ms=METADATA_SECONDS * 1000, **defaults | options
    )
    return await _started(client, kafka)


async def fetch_page(consumer: AIOKafkaConsumer, wait_ms: int) -> list[ConsumerRecord]:
    """The next records of one partition. Reading one at a time bounds how much is decompressed and held."""
    for partition, first in (await consumer.getmany(timeout_ms=wait_ms, max_records=1)).items():
        return [*first, *(await consumer.getmany(partition, max_records=PAGE_RECORDS - 1)).get(partition, ())]
    return []


async def close(client: Any) -> None:
    """Close a client, without waiting for ever on a broker that is gone."""
    stopping = asyncio.ensure_future(
        client.close() if isinstance(client, AIOKafkaAdminClient) else client.stop()
    )
    stopping.add_done_callback(lambda task: task.cancelled() or task.exception())
    await asyncio.wait([stopping], timeout=1)
    if not stopping.done() and isinstance(client, AIOKafkaProducer):
        # Otherwise the producer would go on retrying its batches.
        stopping.cancel()
        # That may have cancelled a future that this waits for too, which must not cancel our caller.
        await asyncio.gather(client.client.close(), return_exceptions=True)


@contextmanager
def explained() -> Iterator[None]:
    """Turn a Kafka client's error into a one-line UserError."""
    try:
        yield
    except NOT_AUTHORIZED as error:
        raise UserError(f"the broker denies this user access ({error}); see docs/security.md") from error
    except (errors.KafkaConnectionError, errors.NodeNotReadyError, errors.RequestTimedOutError) as error:
        raise BrokerUnreachable(f"lost the connection to the broker ({error})") from error
    except errors.KafkaError as error:
        raise UserError(f"Kafka reported an error ({error.__cause__ or error})") from error


async def _started(client: Any, kafka: KafkaSettings) -> Any:
    try:
        with explained():
            async with asyncio.timeout(CONNECT_SECONDS):
                await client.start()
    except BaseException as error:
        await close(client)
        if isinstance(error, BrokerUnreachable):
            raise await _diagnose(kafka) from error
        if isinstance(error, TimeoutError):
            raise BrokerUnreachable(f"no answer from {kafka.broker} in {CONNECT_SECONDS} s") from error
        raise
    return client


async def _diagnose(kafka: KafkaSettings) -> UserError:
    """aiokafka only logs why it could not connect, so connect once more and look."""
    options = _connection(kafka)
    host, port, _ = collect_hosts(options.pop("bootstrap_servers"), randomize=False)[0]
    if tokens := options["sasl_oauth_token_provider"]:
        tokens.forget()  # Only the refusal of a fresh token is final.
    try:
        (await create_conn(host, port, request_timeout_ms=5000, **options)).close()
    except ssl.SSLCertVerificationError as error:
        return UserError(f"the certificate of {kafka.broker} is not trusted: {error.verify_message}")
    except TokenError as error:
        return (BrokerUnreachable if isinstance(error, TokenUnavailable) else UserError)(error.args[0])
    except errors.BrokerResponseError as error:
        return UserError(f"{kafka.broker} refused the SASL login ({type(error).__name__})")
    except (errors.KafkaError, ssl.SSLError, ConnectionResetError):
        return BrokerHungUp(f"{kafka.broker} closed the connection; check the TLS and SASL settings")
    except OSError as error:
        return BrokerUnreachable(f"cannot reach a broker at {kafka.broker}: {str(error) or 'timed out'}")
    return BrokerHungUp(
        f"{kafka.broker} answers, but not as expected; check the SASL settings and its advertised address"
    )


def _connection(kafka: KafkaSettings) -> dict[str, Any]:
    security = kafka.security
    transport = "SSL" if security.uses_tls else "PLAINTEXT"
    return {
        "bootstrap_servers": kafka.addresses,
        "client_id": "muse-stream",
        "security_protocol": f"SASL_{transport}" if security.sasl_mechanism else transport,
        "ssl_context": _tls_context(security) if security.uses_tls else None,
        "sasl_mechanism": security.sasl_mechanism or "PLAIN",
        "sasl_plain_username": security.sasl_username,
        "sasl_plain_password": security.sasl_password,
        "sasl_oauth_token_provider": _token_provider(security.oauth) if security.oauth != OAuth() else None,
    }


@cache
def _token_provider(settings: OAuth) -> Any:
    # Imported here, because its HTTP client would slow the start of every command.
    from stream_app.kafka.oauth import TokenProvider

    return TokenProvider(settings, _trusting(settings.ca_file))


def _trusting(ca_file: Path | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        raise UserError(f"cannot load PEM certificates from {ca_file}: {error}") from error


def _tls_context(security: Security) -> ssl.SSLContext:
    context = _trusting(security.tls_ca_file)
    if security.tls_cert_file:
        try:
            # With no password at all, OpenSSL would prompt for one.
            password = security.tls_key_password or ""
            context.load_cert_chain(security.tls_cert_file, security.tls_key_file, password)
        except OSError as error:
            raise UserError(
                f"cannot load the certificate {security.tls_cert_file} with its key and password: {error}"
            ) from error
    return context
