"""The record that an input record becomes: its summary or its dead letter."""

from dataclasses import dataclass

from aiokafka import ConsumerRecord

Headers = list[tuple[str, bytes | None]]

SOURCE_TOPIC, SOURCE_PARTITION, SOURCE_OFFSET = "source.topic", "source.partition", "source.offset"
ERROR_CODE, ERROR_MESSAGE, ERROR_TRUNCATED = "error.code", "error.message", "error.truncated"
WATCHLIST = "watchlist"
OWN_HEADERS = frozenset(
    (SOURCE_TOPIC, SOURCE_PARTITION, SOURCE_OFFSET, ERROR_CODE, ERROR_MESSAGE, ERROR_TRUNCATED, WATCHLIST)
)
_MESSAGE_CHARS = 500
_STUB_BYTES = 100


@dataclass(slots=True)
class OutputRecord:
    source: ConsumerRecord
    key: bytes | None
    value: bytes | None
    headers: Headers
    script: str = ""
    model: str = ""
    error_code: str | None = None

    @property
    def size(self) -> int:
        headers = sum(len(name) + len(value or b"") for name, value in self.headers)
        return len(self.key or b"") + len(self.value or b"") + headers


def headers_for(source: ConsumerRecord) -> Headers:
    """The input's headers, and where it came from. An input cannot supply the headers that we set."""
    return [
        *(without_own(source.headers) if source.headers else ()),
        (SOURCE_TOPIC, source.topic.encode()),
        (SOURCE_PARTITION, b"%d" % source.partition),
        (SOURCE_OFFSET, b"%d" % source.offset),
    ]


def without_own(headers: Headers) -> Headers:
    return [header for header in headers if header[0] not in OWN_HEADERS]


def dead_letter(source: ConsumerRecord, code: str, message: str) -> OutputRecord:
    cause = [(ERROR_CODE, code.encode()), (ERROR_MESSAGE, message[:_MESSAGE_CHARS].encode(errors="replace"))]
    return OutputRecord(source, source.key, source.value, [*headers_for(source), *cause], error_code=code)


def smaller(result: OutputRecord) -> OutputRecord | None:
    """What to send when a topic refuses this result for its size, if there is anything smaller."""
    if result.error_code is None:
        message = f"the summary, of {result.size} bytes, is too large for the summaries topic"
        return dead_letter(result.source, "result_too_large", message)
    if result.headers[-1][0] == ERROR_TRUNCATED:
        return None
    # The source headers still lead to the original, which is where a replay takes it from.
    headers = [
        (
            name,
            value and value[:_STUB_BYTES].decode(errors="ignore").encode()
            if name == ERROR_MESSAGE
            else value,
        )
        for name, value in result.headers
        if name in OWN_HEADERS
    ]
    headers.append((ERROR_TRUNCATED, b"%d" % len(result.value or b"")))
    key, value = (part and part[:_STUB_BYTES] for part in (result.key, result.value))
    return OutputRecord(result.source, key, value, headers, error_code=result.error_code)
