"""The work of the parsing processes: a feed's bytes become entries, and a page's bytes an article."""

import hashlib
import html
import re
from typing import NamedTuple
from urllib.parse import urljoin

from stream_app.errors import DocumentError
from stream_app.messages.dates import read_date
from stream_app.messages.document import Document
from stream_app.messages.html_document import as_plain_text
from stream_app.messages.reader import DocumentReader
from stream_app.sources.feeds.entry import Content
from stream_app.sources.feeds.reading import parse_feed
from stream_app.sources.markup_encoding import decode_response
from stream_app.sources.record import Record

_SHORTEST_STORY = 600  # characters
_LONGEST_TEASER = 2000  # characters
_BREAKS_OFF = re.compile(
    r"(?:…|\.\.\.)\W*$|\[(?:…|\.\.\.)\]|(?:read more|continue reading)\W*$", re.IGNORECASE
)


class Entry(NamedTuple):
    key: str  # Tells it from the feed's other entries.
    digest: str  # Changes with its words, but not with a tracking pixel or a date.
    is_teaser: bool
    document: Document


class ParsedFeed(NamedTuple):
    entries: list[Entry]
    problems: list[str]
    is_cut_short: bool
    interval: float | None


def read_entries(data: bytes, charset: str | None, address: str, reader: DocumentReader) -> ParsedFeed:
    """Oldest first, if all have dates. `address` is where the feed was found."""
    feed = parse_feed(decode_response(data, charset))
    entries, problems = {}, []
    for item, body in enumerate(feed.entries, 1):
        try:
            entry = _entry(Record(address, body).document(reader), address)
            entries[entry.key, entry.digest] = entry
        except DocumentError as error:
            problems.append(f"item {item}: {error}")
    ordered = list(entries.values())
    if all(read_date(each.document.published) for each in ordered):
        ordered.sort(key=lambda each: read_date(each.document.published) or 0)
    return ParsedFeed(ordered, problems, feed.is_cut_short, feed.interval)


def read_article(data: bytes, charset: str | None, teaser: Document, reader: DocumentReader) -> Document:
    """The entry with its page's text. Raises `DocumentError` if the page has no more to say."""
    text = decode_response(data, charset)
    fields = {**dict(teaser), "text": text, "format": "html-page"}
    if teaser.title and teaser.format == "text":
        fields["title"] = html.escape(teaser.title, quote=False)
    article = as_plain_text(reader.complete(fields, "", len(text.encode())))
    if len(article.text) <= len(_words(teaser)):
        raise DocumentError("empty_text", "the page has no more text than the entry")
    return article


def _entry(document: Document, address: str) -> Entry:
    words = _words(document)
    digest = hashlib.sha256(f"{document.title}\n{words}".encode()).hexdigest()[:32]
    # A record without a number gets the name of its file, which here means that it has no id and no link.
    key = digest if document.id == address else str(document.id)
    url = _absolute(document.url, address)
    meta = {**document.meta, "url": url} if url else document.meta
    is_teaser = len(words) < (_LONGEST_TEASER if _BREAKS_OFF.search(words[-300:]) else _SHORTEST_STORY)
    return Entry(key, digest, is_teaser, document.model_copy(update={"id": key, "url": url, "meta": meta}))


def _words(document: Document) -> str:
    return Content(document.text, document.format != "text").words


def _absolute(link: str | None, address: str) -> str | None:
    try:
        return link and urljoin(address, link)
    except ValueError:
        return link
