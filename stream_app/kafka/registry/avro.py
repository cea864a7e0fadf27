"""Reads and writes Avro payloads."""

import io
import json
from collections.abc import Callable, Mapping
from typing import Any

import fastavro

# The compiled reader overflows the stack on deep nesting. This one raises, for a few microseconds more.
from fastavro._read_py import schemaless_reader


def decoder(schema: str, imports: Mapping[str, str]) -> Callable[[bytes], Any]:
    """Each record is read with the schema that wrote it, so old and new versions can share a topic."""
    # Registries accept defaults of the wrong type, and reading never uses a default.
    options: dict[str, Any] = {"named_schemas": {}, "_ignore_default_error": True}
    for imported in imports.values():
        fastavro.parse_schema(json.loads(imported), **options)
    # fastavro keeps named types only with a record. One around the schema does not change the bytes.
    wrapper = {
        "type": "record",
        "name": "_Payload",
        "fields": [{"name": "value", "type": json.loads(schema)}],
    }
    parsed = fastavro.parse_schema(wrapper, **options)

    def decode(payload: bytes) -> Any:
        record: Any = schemaless_reader(stream := io.BytesIO(payload), parsed, None)
        if stream.read(1):
            raise ValueError("bytes are left over")
        return record["value"]

    return decode


def encoder(schema: dict[str, Any]) -> Callable[[Mapping[str, Any]], bytes]:
    parsed = fastavro.parse_schema(schema)

    def encode(record: Mapping[str, Any]) -> bytes:
        fastavro.schemaless_writer(stream := io.BytesIO(), parsed, record)
        return stream.getvalue()

    return encode
