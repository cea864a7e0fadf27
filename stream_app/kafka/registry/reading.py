"""Gives the commands and the console JSON for records in the registry's formats."""

import asyncio
import logging
import zlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from aiokafka import ConsumerRecord

from stream_app.errors import DocumentError
from stream_app.kafka.registry.errors import RegistryUnavailable
from stream_app.kafka.settings import KafkaSettings
from stream_app.messages.codecs import exact_json, framing

log = logging.getLogger(__name__)


async def as_json(kafka: KafkaSettings, record: ConsumerRecord) -> ConsumerRecord:
    """A record that cannot be decoded stays as it is. Raises `RegistryUnavailable`."""
    if not kafka.registry or framing.schema_id(record.value) is None:
        return record
    if (schema_id := kafka.registry.missing_schema(record.value)) is not None:
        await asyncio.to_thread(kafka.registry.load, schema_id)
    try:
        fields = kafka.registry.decode(record.value)
        value = exact_json.dumps(_as_summary(fields) if record.topic == kafka.summaries_topic else fields)
    except DocumentError:
        return record
    return replace(record, value=value, checksum=stored_checksum(record))


async def all_as_json(kafka: KafkaSettings, records: Iterable[ConsumerRecord]) -> list[ConsumerRecord]:
    """For lists that must not wait: once the registry has failed, records that need it stay as they are."""
    converted, is_up = [], True
    for record in records:
        try:
            can_decode = kafka.registry and (is_up or kafka.registry.missing_schema(record.value) is None)
            converted.append(await as_json(kafka, record) if can_decode else record)
        except RegistryUnavailable as error:
            log.warning("%s", error)
            converted.append(record)
            is_up = False
    return converted


def stored_checksum(record: ConsumerRecord) -> int:
    """Of the value as the broker has it, so it is the same before and after `as_json`."""
    return int(record.checksum or zlib.crc32(record.value or b""))


def _as_summary(fields: dict[str, Any]) -> dict[str, Any]:
    """Avro has null for an absent field, and `meta` as JSON text."""
    message = {name: value for name, value in fields.items() if value is not None or name == "id"}
    if isinstance(message.get("meta"), str):
        message["meta"] = exact_json.loads(message["meta"])
    return message
