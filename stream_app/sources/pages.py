"""Reads a file that is one document: plain text or an HTML page."""

import html
import re
from typing import TextIO

from stream_app.errors import DocumentError
from stream_app.sources.opening import to_utf8, undecodable
from stream_app.sources.record import Body

_TITLE = re.compile(r"<title(?:\s[^<>]*)?>([^<]*)</title|<body\b|<svg\b", re.IGNORECASE)


def read_page(stream: TextIO, is_html: bool, encoding: str | None, max_bytes: int) -> Body:
    text = stream.read(max_bytes + 1).removeprefix("\ufeff")
    if isinstance(problem := to_utf8(text, encoding, max_bytes), DocumentError):
        return problem
    if text.count("\0") > len(text) / 50:
        # UTF-16 without its mark can pass for UTF-8, with a zero beside every space.
        return undecodable(encoding)
    return {"text": text, "format": "html", "title": _title(text)} if is_html else {"text": text}


def _title(page: str) -> str | None:
    found = _TITLE.search(page)
    return " ".join(html.unescape(found[1]).split()) if found and found[1] else None
