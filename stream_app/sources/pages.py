"""Reads a file that is one document: plain text or an HTML page."""

import io
from typing import TextIO

from stream_app.errors import DocumentError
from stream_app.messages.reader import SizeLimit
from stream_app.sources.opening import to_utf8, undecodable
from stream_app.sources.record import Body


def read_text(stream: TextIO, encoding: str | None, limit: SizeLimit) -> Body:
    text = stream.read(limit.largest + 1).removeprefix("\ufeff")
    if isinstance(problem := to_utf8(text, encoding, *limit), DocumentError):
        return problem
    return _unless_utf16({"text": text}, encoding)


def read_page(stream: io.BufferedReader, encoding: str | None, limit: SizeLimit) -> Body:
    from stream_app.sources.markup_encoding import decode_file  # The parser is slow to import.

    # A character of ASCII takes two bytes in UTF-16, and the limit counts those of UTF-8.
    data = stream.read(2 * limit.largest + 3)
    if len(data) > 2 * limit.largest + 2:
        return limit.error()
    text = decode_file(data, encoding)
    if isinstance(problem := to_utf8(text, encoding, *limit), DocumentError):
        return problem
    return _unless_utf16({"text": text, "format": "html"}, encoding)


def _unless_utf16(fields: dict[str, str], encoding: str | None) -> Body:
    """UTF-16 without its mark can pass for UTF-8, with a zero beside every space."""
    return undecodable(encoding) if fields["text"].count("\0") > len(fields["text"]) / 50 else fields
