"""Reads the bytes of a page, a feed or a reading list in the encoding that they declare."""

import json
import re

import turbohtml
import turbohtml.detect  # Registers the codecs of the Encoding Standard.

from stream_app.sources.opening import undecodable

_XML_DECLARATION = re.compile(rb"""\s*<\?xml[^>]{0,100}?encoding\s*=\s*["']([\w.:-]+)""")
_HEAD_BYTES = 50_000


def decode_markup(data: bytes, named: str | None = None, served: str | None = None) -> str:
    """`named` is the user's word, and final. `served` is a server's, for markup that declares none."""
    try:
        if encoding := named or (marked if (marked := json.detect_encoding(data)) != "utf-8" else None):
            return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise undecodable(named) from None
    # Saving a page often turns it into UTF-8 and leaves its declaration. ISO-2022-JP only looks like UTF-8.
    text = data.decode(errors="replace")
    if text.count("\ufffd") == data.count("\ufffd".encode()) and b"\x1b$" not in data:
        return text
    try:
        text = data.decode(_declared(data, served), errors="replace")
    except (LookupError, UnicodeError):
        raise undecodable(None) from None
    # A stray byte costs one character, but a wrong declaration would cost most that are not ASCII.
    if 2 * text.count("\ufffd") > len(text) - len(text.encode("ascii", errors="ignore")):
        raise undecodable(None)
    return text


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
