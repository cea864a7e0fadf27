"""A dead letter, as the list shows it and as a whole."""

from typing import Any

from aiokafka import ConsumerRecord

from stream_app.console.live.addresses import address_of
from stream_app.kafka.headers import (
    ERROR_CODE,
    ERROR_MESSAGE,
    ERROR_TRUNCATED,
    SOURCE_OFFSET,
    SOURCE_PARTITION,
    SOURCE_TOPIC,
    header_number,
    header_text,
    without_own,
)

EXCERPT_BYTES = 160


def list_letter(record: ConsumerRecord) -> dict[str, Any]:
    return {
        "item": address_of(record),
        "time": record.timestamp,
        "code": header_text(record, ERROR_CODE)[:60],
        "message": header_text(record, ERROR_MESSAGE)[:500],
        "topic": header_text(record, SOURCE_TOPIC)[:249],
        "partition": header_number(record, SOURCE_PARTITION),
        "offset": header_number(record, SOURCE_OFFSET),
        "key": _excerpt(record.key),
        "value": _excerpt(record.value),
    }


def show_letter(record: ConsumerRecord) -> dict[str, Any]:
    return list_letter(record) | {
        "key": _whole(record.key),
        "value": _whole(record.value),
        "bytes": len(record.value or b""),
        "headers": [(name, _whole(value)) for name, value in without_own(record.headers)],
        "truncated": ERROR_TRUNCATED in dict(record.headers),
    }


def _whole(value: bytes | None) -> str:
    """A byte that is not UTF-8 may be why the record failed, so it shows as an escape."""
    return (value or b"").decode(errors="backslashreplace")


def _excerpt(value: bytes | None) -> str:
    value = value or b""
    text = value[:EXCERPT_BYTES].decode(errors="replace")
    return text.removesuffix("\ufffd") + "…" if len(value) > EXCERPT_BYTES else text
