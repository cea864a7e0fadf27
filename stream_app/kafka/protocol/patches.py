"""Changes to aiokafka for which it has no setting."""

import asyncio
from functools import cache, partial
from typing import Any

import aiokafka.admin.client
import aiokafka.client
from aiokafka import errors
from aiokafka.consumer import fetcher
from aiokafka.protocol.metadata import MetadataRequest

from stream_app.kafka.protocol.batches import Batches
from stream_app.kafka.protocol.sasl import patch_sasl

MISSING_TOPIC_SECONDS = 0.25


class InvalidRecordError(errors.BrokerResponseError):  # type: ignore[misc]
    """aiokafka does not know this code, and would report UnknownError."""

    errno, message = 87, "INVALID_RECORD"


@cache
def patch_aiokafka() -> None:
    patch_sasl()
    fetcher.MemoryRecords = Batches
    errors.kafka_errors[InvalidRecordError.errno] = InvalidRecordError
    # Otherwise a client that merely asks about a deleted topic creates it, with the broker's defaults.
    for module in (aiokafka.client, aiokafka.admin.client):
        module.MetadataRequest = partial(MetadataRequest, allow_auto_topic_creation=False)
    update = aiokafka.client.AIOKafkaClient._metadata_update

    async def update_and_pause(client: Any, cluster: Any, topics: set[str] | None) -> Any:
        """While a topic is missing, aiokafka would ask for it again and again without a pause."""
        updated = await update(client, cluster, topics)
        if topics and not topics <= cluster.topics(exclude_internal_topics=False):
            await asyncio.sleep(MISSING_TOPIC_SECONDS)
        return updated

    aiokafka.client.AIOKafkaClient._metadata_update = update_and_pause
