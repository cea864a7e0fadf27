"""Reads JSON Feed, versions 1 and 1.1."""

from typing import Any

from stream_app.errors import DocumentError
from stream_app.messages.codecs.codec import parse_object
from stream_app.sources.feeds.entry import Content, Feed, entry_fields
from stream_app.sources.record import Body

_MARK = "jsonfeed.org"
_CONTENTS = ("content_html", "content_text", "summary", "title")


def parse_json_feed(data: bytes) -> Feed | None:
    """None for any other JSON, and quickly. Raises `DocumentError` if it is not JSON."""
    if _MARK.encode() not in data:
        return None
    feed = parse_object(data)
    if _MARK not in (_string(feed, "version") or "") or not isinstance(feed.get("items"), list):
        return None
    return Feed([_entry(item, feed) for item in feed["items"]])


def _entry(item: Any, feed: dict[str, Any]) -> Body:
    if not isinstance(item, dict):
        return DocumentError("invalid_document", "an item of a JSON Feed must be an object")
    published = _string(item, "date_published") or _string(item, "date_modified")
    return entry_fields(
        (Content(text, name == "content_html") for name in _CONTENTS if (text := _string(item, name))),
        id=str(item["id"]) if type(item.get("id")) is int else _string(item, "id"),
        title=_string(item, "title"),
        url=_string(item, "url") or _string(item, "external_url"),
        published=published,
        published_as_written=published,
        lang=_string(item, "language") or _string(feed, "language"),
        source=_string(feed, "title"),
    )


def _string(fields: dict[str, Any], name: str) -> str | None:
    value = fields.get(name)
    return value if isinstance(value, str) and value else None
