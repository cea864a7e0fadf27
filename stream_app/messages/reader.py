"""Turns a record's bytes into a document, or says why it cannot."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from stream_app.errors import DocumentError
from stream_app.messages.codecs import exact_json
from stream_app.messages.document import Document
from stream_app.messages.field_map import FieldMap

MAX_BYTES = 1_000_000


class DocumentReader:
    """`plain_text` takes each value as the text itself. `html` is for documents that name no format."""

    def __init__(
        self,
        fields: Mapping[str, str] = MappingProxyType({}),
        plain_text: bool = False,
        max_bytes: int = MAX_BYTES,
        html: bool = False,
    ) -> None:
        self.fields = FieldMap(fields)
        self.plain_text = plain_text
        self.max_bytes = max_bytes
        self.html = html

    @property
    def changes_fields(self) -> bool:
        return self.html or bool(self.fields)

    def parse(self, value: bytes | None, fallback_id: str | int) -> Document:
        if value is None:
            raise DocumentError("empty_text", "the record has no value (a tombstone)")
        if len(value) > self.max_bytes:
            raise too_large(self.max_bytes)
        if self.plain_text:
            return self.complete({"text": decode(value)}, fallback_id)
        return self.from_json(value, fallback_id)

    def from_json(self, value: bytes, fallback_id: str | int) -> Document:
        try:
            record = parse_object(value)
        except DocumentError as error:
            if error.code == "invalid_json" and b"{" not in value:
                raise DocumentError(error.code, f"{error}; for plain text, add --plain-text") from None
            raise
        return self.from_record(record, fallback_id)

    def from_record(self, record: Mapping[str, Any], fallback_id: str | int) -> Document:
        """The document in a parsed JSON object, which may have another shape."""
        fields = self.fields.apply(record)
        if fields.get("text") is None and (path := self.fields.paths.get("text")):
            raise DocumentError("empty_text", f'"text" is missing: there is nothing at {path!r}')
        return self.complete(fields, fallback_id)

    def complete(self, fields: dict[str, Any], fallback_id: str | int) -> Document:
        """The document with these fields, which gain what they leave open."""
        if fields.get("id") is None:
            fields["id"] = fallback_id
        if self.html and fields.get("format") is None:
            fields["format"] = "html"
        return Document.checked(fields)


def parse_object(value: bytes) -> dict[str, Any]:
    record = exact_json.loads(decode(value))
    if not isinstance(record, dict):
        raise DocumentError("invalid_document", 'a document must be a JSON object, such as {"text": "..."}')
    return record


def decode(value: bytes) -> str:
    try:
        return value.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise DocumentError("invalid_encoding", f"not valid UTF-8 at byte {error.start + 1}") from None


def too_large(max_bytes: int) -> DocumentError:
    return DocumentError("too_large", f"larger than the limit of {max_bytes} bytes (--max-document-bytes)")
