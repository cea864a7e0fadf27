"""One item of a file, not yet parsed, and the place where it was found."""

from dataclasses import dataclass
from typing import Any

from stream_app.errors import DocumentError
from stream_app.messages.codecs.codec import JSON, parse_object
from stream_app.messages.document import Document
from stream_app.messages.reader import DocumentReader

# JSON in UTF-8, the fields of a document from another format, or the error that reading gave.
Body = bytes | dict[str, Any] | DocumentError


@dataclass(slots=True)
class Record:
    """`item` counts the values of a JSON array or the entries of a feed. A whole file has no number."""

    file: str
    body: Body
    line: int | None = None
    item: int | None = None

    @property
    def place(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return place if self.item is None else f"{place}, item {self.item}"

    @property
    def size(self) -> int:
        if isinstance(self.body, dict):
            return len(self.body["text"])
        return len(self.body) if isinstance(self.body, bytes) else 0

    def fallback_id(self, name_file: bool) -> str | int:
        """The id of a document that has none. A bare number is unique only within one file."""
        if (number := self.item or self.line) is None:
            return self.file
        return f"{self.file}:{number}" if name_file else number

    def fields(self) -> dict[str, Any]:
        """The record as an object, whatever its shape. Raises `DocumentError`."""
        if isinstance(self.body, DocumentError):
            raise self.body
        return parse_object(self.body) if isinstance(self.body, bytes) else dict(self.body)

    def document(self, reader: DocumentReader, name_file: bool = True) -> Document:
        """Raises `DocumentError`. The reader's field mapping applies only to JSON."""
        if isinstance(self.body, bytes):
            reader.check_size(self.body)
            record = JSON.decode(self.body)
            try:
                return reader.from_record(record, self.fallback_id(name_file), len(self.body))
            except DocumentError as error:
                if error.code == "empty_text" and not reader.records and (path := _array_in(record, reader)):
                    hint = f"if the documents are in the array at {path[:80]!r}, add --records PATH"
                    raise DocumentError(error.code, f'"text" is missing; {hint}') from None
                raise
        fields = self.fields()
        return reader.complete(
            fields, self.fallback_id(name_file), len(fields["text"].encode(errors="replace"))
        )


def _array_in(wrapper: dict[str, Any], reader: DocumentReader) -> str | None:
    """The path of an array whose first item has a text or a title."""
    for name, value in wrapper.items():
        if isinstance(value, dict) and (path := _array_in(value, reader)):
            return f"{name}.{path}"
        if isinstance(value, list) and value and isinstance(value[0], dict):
            first = reader.fields.apply(value[0])
            if first.get("text") or first.get("title"):
                return name
    return None
