"""How the bytes of a record become fields. Each wire format is one `Codec`."""

from typing import Any, Protocol

from stream_app.errors import DocumentError
from stream_app.messages.codecs import exact_json


class Codec(Protocol):
    def decode(self, value: bytes) -> dict[str, Any]:
        """The record's fields, before --field maps them. Raises `DocumentError` for a bad record."""


class JsonCodec:
    def decode(self, value: bytes) -> dict[str, Any]:
        try:
            return parse_object(value)
        except DocumentError as error:
            if error.code == "invalid_json" and b"{" not in value:
                raise DocumentError(error.code, f"{error}; for plain text, add --plain-text") from None
            raise


class PlainTextCodec:
    def decode(self, value: bytes) -> dict[str, Any]:
        return {"text": _utf8(value)}


JSON, PLAIN_TEXT = JsonCodec(), PlainTextCodec()


def parse_object(value: bytes) -> dict[str, Any]:
    record = exact_json.loads(_utf8(value))
    if not isinstance(record, dict):
        raise DocumentError("invalid_document", 'a document must be a JSON object, such as {"text": "..."}')
    return record


def _utf8(value: bytes) -> str:
    try:
        return value.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise DocumentError("invalid_encoding", f"not valid UTF-8 at byte {error.start + 1}") from None
