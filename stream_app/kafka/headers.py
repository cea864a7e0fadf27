"""The record headers that this project sets. Any client can write them, so they may hold anything."""

from aiokafka import ConsumerRecord

Headers = list[tuple[str, bytes | None]]

SOURCE_TOPIC, SOURCE_PARTITION, SOURCE_OFFSET = "source.topic", "source.partition", "source.offset"
ERROR_CODE, ERROR_MESSAGE, ERROR_TRUNCATED = "error.code", "error.message", "error.truncated"
WATCHLIST = "watchlist"
REPLAY_COUNT = "replay.count"
# An input record cannot supply these.
OWN_HEADERS = frozenset(
    (SOURCE_TOPIC, SOURCE_PARTITION, SOURCE_OFFSET, ERROR_CODE, ERROR_MESSAGE, ERROR_TRUNCATED, WATCHLIST)
)


def headers_for(source: ConsumerRecord) -> Headers:
    """The headers of an output record: those of its input record, and that record's place."""
    return [
        *(without_own(source.headers) if source.headers else ()),
        (SOURCE_TOPIC, source.topic.encode()),
        (SOURCE_PARTITION, b"%d" % source.partition),
        (SOURCE_OFFSET, b"%d" % source.offset),
    ]


def without_own(headers: Headers) -> Headers:
    return [header for header in headers if header[0] not in OWN_HEADERS]


def header_text(record: ConsumerRecord, name: str) -> str:
    return (dict(record.headers).get(name) or b"").decode(errors="replace")


def header_number(record: ConsumerRecord, name: str) -> int | None:
    digits = dict(record.headers).get(name) or b""
    return int(digits) if digits.isdigit() and len(digits) < 19 else None
