"""Reads the bytes of a page, a feed or a reading list in the encoding that they declare."""

import json
import re
from contextlib import suppress

import turbohtml
import turbohtml.detect  # Registers the codecs of the Encoding Standard.

from stream_app.errors import DocumentError
from stream_app.sources.opening import undecodable

_XML_DECLARATION = re.compile(rb"""\s*<\?xml[^>]{0,100}?encoding\s*=\s*["']([\w.:-]+)""")
_HEAD_BYTES = 50_000


def decode_file(data: bytes, named: str | None) -> str:
    """`named` is the user's word, and final. Raises `DocumentError`."""
    try:
        text = data.decode(named).removeprefix("\ufeff") if named else _decode(data, None)
    except (LookupError, UnicodeError):
        raise undecodable(named) from None
    if not named and _is_mostly_lost(data, text):
        raise undecodable(None)
    return text


def decode_response(data: bytes, charset: str | None) -> str:
    """`charset` is the server's, for markup that declares none. Raises `DocumentError`."""
    with suppress(LookupError, UnicodeError):
        text = _decode(data, charset)
        # Nobody can name the encoding here, and a few bad quotation marks should not cost a whole feed.
        if not _is_mostly_lost(data, text) or text.count("\ufffd") < len(text) / 200:
            return text
    raise DocumentError("invalid_encoding", "not in UTF-8, nor in an encoding that it declares")


def _decode(data: bytes, served: str | None) -> str:
    if (marked := json.detect_encoding(data)) != "utf-8":
        return data.decode(marked, errors="replace")
    # Saving a page often turns it into UTF-8 and leaves its declaration. ISO-2022-JP only looks like UTF-8.
    if b"\x1b$" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode()
    return data.decode(_declared(data, served), errors="replace")


def _is_mostly_lost(data: bytes, text: str) -> bool:
    """A stray byte costs one character, but a wrong declaration costs most of those that are not ASCII."""
    lost = text.count("\ufffd") - data.count("\ufffd".encode())
    return 2 * lost > len(text) - len(text.encode("ascii", errors="ignore"))


def _declared(data: bytes, served: str | None) -> str:
    head = turbohtml.parse(data[:_HEAD_BYTES], positions=False)
    if declaration := _XML_DECLARATION.match(data):
        label = declaration[1].decode()
    else:
        label = (head.encoding if head.encoding_confidence == "certain" else served) or "utf-8"
    try:
        return f"whatwg-{turbohtml.parse(b'', encoding=label).encoding}"
    except LookupError:
        return label  # XML allows encodings that browsers do not.
