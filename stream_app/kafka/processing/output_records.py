"""The records that a stage writes, and what replaces one that is too large for its topic."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from aiokafka import ConsumerRecord, TopicPartition

from stream_app.kafka.headers import (
    ERROR_CODE,
    ERROR_MESSAGE,
    ERROR_TRUNCATED,
    OWN_HEADERS,
    Headers,
    headers_for,
)
from stream_app.kafka.protocol.batches import Unreadable

_MESSAGE_CHARS = 500
_STUB_BYTES = 100


@dataclass(slots=True)
class OutputRecord:
    source: ConsumerRecord | TopicPartition  # The input record, or the input partition for a tick's output.
    topic: str
    key: bytes | None
    value: bytes | None
    headers: Headers
    script: str = ""
    model: str = ""
    error_code: str | None = None
    partition: int | None = None  # By default the key decides, or without a key the source's partition.
    lists: Sequence[str] = ()  # The watchlists that a summary hit.

    @property
    def size(self) -> int:
        headers = sum(len(name) + len(value or b"") for name, value in self.headers)
        return len(self.key or b"") + len(self.value or b"") + headers


def dead_letter(source: ConsumerRecord, topic: str, code: str, message: str) -> OutputRecord:
    cause = [(ERROR_CODE, code.encode()), (ERROR_MESSAGE, message[:_MESSAGE_CHARS].encode(errors="replace"))]
    if isinstance(source.value, Unreadable):
        cause.append((ERROR_TRUNCATED, b"0"))
    return OutputRecord(source, topic, source.key, source.value, headers_for(source) + cause, error_code=code)


def smaller(output: OutputRecord, dead_letters_topic: str) -> OutputRecord | None:
    """What to send when a topic refuses this record for its size. None if nothing smaller exists."""
    if isinstance(output.source, TopicPartition):
        return None
    if output.error_code is None:
        message = f"a result of {output.size} bytes is too large for the topic {output.topic}"
        return dead_letter(output.source, dead_letters_topic, "result_too_large", message)
    headers = {name: value or b"" for name, value in output.headers if name in OWN_HEADERS}
    if ERROR_TRUNCATED in headers:
        return None
    # The source headers are kept, so a replay can still fetch the original.
    headers[ERROR_MESSAGE] = headers[ERROR_MESSAGE][:_STUB_BYTES].decode(errors="ignore").encode()
    headers[ERROR_TRUNCATED] = b"%d" % len(output.value or b"")
    key, value = (part and part[:_STUB_BYTES] for part in (output.key, output.value))
    return replace(output, key=key, value=value, headers=list(headers.items()))
