"""Turns a record's bytes into a document, or says why it cannot."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from stream_app.errors import DocumentError
from stream_app.messages.codecs import exact_json, framing
from stream_app.messages.codecs.codec import JSON, Codec
from stream_app.messages.document import Document, is_blank
from stream_app.messages.field_map import FieldMap, Paths
from stream_app.messages.html_document import as_plain_text

MAX_BYTES = 1_000_000
MAX_HTML_BYTES = 10_000_000


class SizeLimit(NamedTuple):
    """In bytes. Most of a page is markup, so HTML has a limit of its own; its text must fit the other."""

    text: int
    html: int

    @property
    def largest(self) -> int:
        return max(self)

    def error(self) -> DocumentError:
        cause = too_large(self.text).message
        if self.html != self.text:
            cause += f", or of {self.html} for HTML (--max-html-bytes)"
        return DocumentError("too_large", cause)


class DocumentReader:
    """`fields` maps field names to paths. With `html`, a document that names no format is HTML.

    `html_as` says how to read HTML that does not say so itself. `records` is where files keep their
    array of documents. `by_topic` holds the readers of the topics that have a shape of their own.
    """

    def __init__(
        self,
        fields: Paths = MappingProxyType({}),
        codec: Codec = JSON,
        max_bytes: int = MAX_BYTES,
        html: bool = False,
        max_html_bytes: int | None = None,
        html_as: Literal["page", "fragment"] | None = None,
    ) -> None:
        self.fields = FieldMap(fields)
        self.codec = codec
        self.max_bytes = max_bytes
        self.html = html
        self.html_as = html_as
        self.records: str | None = None
        self._registry: Codec | None = None
        self.by_topic: dict[str, DocumentReader] = {}
        self.limit = SizeLimit(max_bytes, max_html_bytes or max(max_bytes, MAX_HTML_BYTES))
        self.changes_fields = html or bool(fields or html_as)

    def for_topic(self, topic: str) -> "DocumentReader":
        return self.by_topic.get(topic, self)

    def use_registry(self, registry: Codec | None) -> None:
        """It decodes the values that are in Confluent's wire format, on every topic."""
        for reader in (self, *self.by_topic.values()):
            reader._registry = registry

    def parse(self, value: bytes | None, fallback_id: str | int) -> Document:
        if value is None:
            raise DocumentError("empty_text", "the record has no value (a tombstone)")
        self.check_size(value)
        return self.from_record(self._decode(value), fallback_id, len(value))

    def _decode(self, value: bytes) -> dict[str, Any]:
        if (schema_id := framing.schema_id(value)) is None:
            return self.codec.decode(value)
        if self._registry:
            return self._registry.decode(value)
        try:
            return self.codec.decode(value)
        except DocumentError as error:
            cause = f"this looks like Avro, Protobuf or JSON Schema with the schema id {schema_id}"
            raise DocumentError(error.code, f"{cause}; to read it, add --schema-registry URL") from None

    def check_size(self, value: bytes) -> None:
        """Refuses a record before it is decoded, unless it may turn out to be HTML."""
        size = len(value)
        if size > self.max_bytes and (size > self.limit.html or not (self.html or b"html" in value)):
            raise self.limit.error()

    def from_record(self, record: Mapping[str, Any], fallback_id: str | int, size: int = 0) -> Document:
        """The document in a decoded record, after its fields are mapped."""
        fields = self.fields.apply(record)
        paths = self.fields.paths.get("text")
        if paths and fields["text"] is None and is_blank(fields.get("title")):
            places = " or ".join(map(repr, paths))
            raise DocumentError("empty_text", f'"text" is missing: there is nothing at {places}')
        return self.complete(fields, fallback_id, size)

    def complete(self, fields: dict[str, Any], fallback_id: str | int, size: int = 0) -> Document:
        """The document with these fields. A missing id or format gets its default. `size` is its record's."""
        if fields.get("id") is None:
            fields["id"] = fallback_id
        if self.html and fields.get("format") is None:
            fields["format"] = "html"
        if self.html_as and fields.get("format") == "html":
            fields["format"] = f"html-{self.html_as}"
        document = Document.checked(fields)
        if size > (self.max_bytes if document.format == "text" else self.limit.html):
            raise self.limit.error()
        if size > self.max_bytes:
            document = as_plain_text(document)
            self.encode(document)  # For its check of the size.
        return document

    def encode(self, document: Document, state_format: bool = False) -> bytes:
        """A record within the limit, for which HTML may have to become text.

        With `state_format`, a worker that has --html will not take plain text for HTML.
        """
        fields = document.model_dump(exclude_defaults=True, exclude={"meta"})
        if state_format:
            fields["format"] = document.format
        value = exact_json.dumps(fields if document.meta is None else {**fields, "meta": document.meta})
        if len(value) <= self.max_bytes:
            return value
        if document.format == "text":
            raise too_large(self.max_bytes)
        return self.encode(as_plain_text(document), state_format=True)


def too_large(max_bytes: int) -> DocumentError:
    return DocumentError("too_large", f"larger than the limit of {max_bytes} bytes (--max-document-bytes)")
