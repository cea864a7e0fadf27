"""Turns a record's bytes into a document, or says why it cannot."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from stream_app.errors import DocumentError
from stream_app.messages.codecs.codec import JSON, Codec
from stream_app.messages.document import Document
from stream_app.messages.field_map import FieldMap

MAX_BYTES = 1_000_000


class DocumentReader:
    """`fields` maps field names to paths. With `html`, a document that names no format is HTML."""

    def __init__(
        self,
        fields: Mapping[str, str] = MappingProxyType({}),
        codec: Codec = JSON,
        max_bytes: int = MAX_BYTES,
        html: bool = False,
    ) -> None:
        self.fields = FieldMap(fields)
        self.codec = codec
        self.max_bytes = max_bytes
        self.html = html
        self.changes_fields = html or bool(fields)

    def parse(self, value: bytes | None, fallback_id: str | int) -> Document:
        if value is None:
            raise DocumentError("empty_text", "the record has no value (a tombstone)")
        if len(value) > self.max_bytes:
            raise too_large(self.max_bytes)
        return self.from_record(self.codec.decode(value), fallback_id)

    def from_record(self, record: Mapping[str, Any], fallback_id: str | int) -> Document:
        """The document in a decoded record, after its fields are mapped."""
        fields = self.fields.apply(record)
        if fields.get("text") is None and (path := self.fields.paths.get("text")):
            raise DocumentError("empty_text", f'"text" is missing: there is nothing at {path!r}')
        return self.complete(fields, fallback_id)

    def complete(self, fields: dict[str, Any], fallback_id: str | int) -> Document:
        """The document with these fields. A missing id or format gets its default."""
        if fields.get("id") is None:
            fields["id"] = fallback_id
        if self.html and fields.get("format") is None:
            fields["format"] = "html"
        return Document.checked(fields)


def too_large(max_bytes: int) -> DocumentError:
    return DocumentError("too_large", f"larger than the limit of {max_bytes} bytes (--max-document-bytes)")
