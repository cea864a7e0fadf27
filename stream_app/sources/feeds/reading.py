"""Reads a feed of any kind, from text or from a file."""

import io
from collections.abc import Iterable, Iterator

from stream_app.errors import DocumentError
from stream_app.sources.feeds.entry import Feed
from stream_app.sources.feeds.json_feed import parse_json_feed
from stream_app.sources.record import Record

MAX_FEED_BYTES = 50_000_000
CUT_SHORT = "the feed is cut short, so entries may be missing"


def parse_feed(text: str) -> Feed:
    """Raises `DocumentError`."""
    from stream_app.sources.feeds.xml_feed import parse_xml_feed  # feedparser is slow to import.

    return (text.lstrip().startswith("{") and parse_json_feed(text.encode())) or parse_xml_feed(text)


def read_feed(stream: io.BufferedReader, file: str, encoding: str | None) -> Iterator[Record]:
    from stream_app.sources.markup_encoding import decode_file  # The parser is slow to import.

    data = stream.read(MAX_FEED_BYTES + 1)
    if len(data) > MAX_FEED_BYTES:
        raise DocumentError("too_large", f"a feed may be {MAX_FEED_BYTES} bytes at most")
    feed = parse_feed(decode_file(data, encoding))
    yield from (Record(file, entry, item=item) for item, entry in enumerate(feed.entries, 1))
    if feed.is_cut_short:
        raise DocumentError("invalid_document", CUT_SHORT)


def expand_json_feeds(records: Iterable[Record]) -> Iterator[Record]:
    """Replaces each record that is a JSON Feed with its entries, and leaves the others as they are."""
    entries = 0
    for record in records:
        try:
            feed = parse_json_feed(record.body) if isinstance(record.body, bytes) else None
        except DocumentError:
            feed = None
        if feed is None:
            yield record
            continue
        yield from (
            Record(record.file, each, item=item) for item, each in enumerate(feed.entries, entries + 1)
        )
        entries += len(feed.entries)
