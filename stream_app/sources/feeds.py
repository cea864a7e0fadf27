"""Reads the entries of an RSS or Atom file. Nothing is fetched."""

import html
import io
import re
from collections.abc import Iterator
from typing import Any

import feedparser

from stream_app.errors import DocumentError
from stream_app.sources.opening import to_utf8, undecodable
from stream_app.sources.record import Body, Record

MAX_FEED_BYTES = 50_000_000

_ELEMENT_OR_ENTITY = re.compile(rb"<(\w|!ENTITY)")
_CLOSING_TAG = re.compile(rb"</(\w+:)?(rss|feed|RDF)\s*>")
_REFERENCE = re.compile(rb"&#(?:(?P<decimal>\d{5,20})|[xX](?P<hex>[0-9a-fA-F]{4,20}));")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def read_feed(stream: io.BufferedReader, file: str, encoding: str | None, max_bytes: int) -> Iterator[Record]:
    data = stream.read(MAX_FEED_BYTES + 1)
    if len(data) > MAX_FEED_BYTES:
        raise DocumentError("too_large", f"a feed may be {MAX_FEED_BYTES} bytes at most")
    # Without its zero bytes, markup in UTF-16 reads as ASCII.
    markup = data.replace(b"\0", b"")
    if (first := _ELEMENT_OR_ENTITY.search(markup)) and first[1] == b"!ENTITY":
        raise DocumentError("too_large", "the feed declares entities, which could expand without limit")
    parsed = _parse(data, encoding)
    for item, entry in enumerate(parsed.entries, 1):
        yield Record(file, _document(entry, parsed.feed, max_bytes), item=item)
    if parsed.bozo and not _CLOSING_TAG.search(markup):
        raise DocumentError("invalid_document", "the feed is cut short, so entries may be missing")


def _parse(data: bytes, encoding: str | None) -> Any:
    headers = {"content-type": "application/xml"}
    if encoding:
        data = data.decode(encoding).encode()
        headers["content-type"] += "; charset=utf-8"
    # Given bytes and not a stream, feedparser would try them as the name of a file.
    stream = io.BytesIO(_REFERENCE.sub(_replace_invalid_reference, data.lstrip()))
    try:
        parsed = feedparser.parse(
            stream, response_headers=headers, sanitize_html=False, resolve_relative_uris=False
        )
    except Exception as error:
        # Its lenient parser has no exception of its own.
        raise DocumentError(
            "invalid_document", f"the feed's XML is broken ({type(error).__name__})"
        ) from None
    if not parsed.get("version"):
        raise DocumentError("invalid_document", "not an RSS or Atom feed")
    # feedparser guesses when the bytes are not what the feed declares.
    if isinstance(parsed.get("bozo_exception"), feedparser.CharacterEncodingOverride):
        raise undecodable(encoding)
    return parsed


def _replace_invalid_reference(reference: re.Match[bytes]) -> bytes:
    """Some feeds write an emoji as two surrogates, and feedparser raises an error on those."""
    code = int(reference["hex"], 16) if reference["hex"] else int(reference["decimal"])
    return b"&#xFFFD;" if 0xD800 <= code <= 0xDFFF or code > 0x10FFFF else reference[0]


def _document(entry: Any, feed: Any, max_bytes: int) -> Body:
    bodies = [*entry.get("content", []), entry.get("summary_detail"), entry.get("title_detail")]
    body = next((each for each in bodies if each and each.value.strip()), None)
    if body is None:
        return DocumentError("empty_text", "the entry has no content, summary or title")
    if isinstance(problem := to_utf8(body.value, None, max_bytes), DocumentError):
        return problem
    # feedparser gives an entry with no link its id as one, even if that is no address.
    url = link if "/" in (link := entry.get("link", "")) else None
    meta = {"url": url, "published": entry.get("published") or dict(entry).get("updated")}
    return {
        "id": entry.get("id") or url,
        "title": _plain(entry.get("title_detail")),
        "text": body.value,
        "format": "html" if "html" in body.type else "text",
        "lang": body.language or feed.get("language"),
        "source": _plain(feed.get("title_detail")),
        "meta": {name: value for name, value in meta.items() if value} or None,
    }


def _plain(title: Any) -> str | None:
    if not title:
        return None
    return html.unescape(_TAG.sub("", title.value)) if "html" in title.type else str(title.value)
