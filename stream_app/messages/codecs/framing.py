"""Confluent's wire format: a zero byte, a schema id in four bytes, and the payload."""

HEADER_BYTES = 5


def schema_id(value: object) -> int | None:
    """None for a value in any other format. No JSON begins with a zero byte."""
    if isinstance(value, bytes) and len(value) >= HEADER_BYTES and value[0] == 0:
        return int.from_bytes(value[1:HEADER_BYTES])
    return None


def header(schema_id: int) -> bytes:
    return b"\0" + schema_id.to_bytes(HEADER_BYTES - 1)
