"""Reads RSS and Atom with feedparser, after mending what it would misread."""

import io
import re
from typing import Any

import feedparser

from stream_app.errors import DocumentError
from stream_app.sources.feeds.entry import TAG, Content, Feed, entry_fields
from stream_app.sources.record import Body
from stream_app.text.html.extraction import plain_title

_ELEMENT_OR_ENTITY = re.compile(r"<(\w|!ENTITY)")
_CLOSING_TAG = re.compile(r"</(\w+:)?(rss|feed|RDF)\s*>")
_ATTACHMENT_PREFIX = re.compile(r"""xmlns:([\w.-]{1,40})\s*=\s*["'][^"'<]{0,40}(?:/mrss|itunes\.com)""", re.I)
_FAULT = re.compile(
    r"""<!\[CDATA\[.*?(?:\]\]>|\Z) | <!--.*?(?:-->|\Z)
      | &\#(?:(?P<decimal>\d{5,20})|[xX](?P<hex>[0-9a-fA-F]{4,20}));
      | (?P<ampersand>&)(?!\#?\w{1,32};)
      | <(?P<end>/?)(?P<prefix>[\w.-]{1,40}):(?:description|summary)(?=[\s/>])""",
    re.DOTALL | re.VERBOSE,
)


def parse_xml_feed(markup: str) -> Feed:
    if (first := _ELEMENT_OR_ENTITY.search(markup)) and first[1] == "!ENTITY":
        raise DocumentError("too_large", "the feed declares entities, which could expand without limit")
    # Given bytes and not a stream, feedparser would try them as the name of a file.
    stream = io.BytesIO(_mend(markup.lstrip()).encode())
    headers = {"content-type": "application/xml; charset=utf-8"}
    try:
        parsed = feedparser.parse(
            stream, response_headers=headers, sanitize_html=False, resolve_relative_uris=False
        )
    except Exception as error:
        # Its lenient parser has no exception of its own.
        cause = f"the feed's XML is broken ({type(error).__name__})"
        raise DocumentError("invalid_document", cause) from None
    if not parsed.get("version"):
        raise DocumentError("invalid_document", "not an RSS, Atom or JSON feed")
    minutes = re.fullmatch(r"[0-9]{1,6}", str(parsed.feed.get("ttl")))
    return Feed(
        [_entry(entry, parsed.feed) for entry in parsed.entries],
        is_cut_short=bool(parsed.bozo) and not _CLOSING_TAG.search(markup),
        interval=60 * int(minutes[0]) if minutes else None,
    )


def _mend(markup: str) -> str:
    secondary = {"media", "itunes", "dc", *_ATTACHMENT_PREFIX.findall(markup)}

    def mended(fault: re.Match[str]) -> str:
        if fault["ampersand"]:
            return "&amp;"  # feedparser would turn AT&T into AT&T;
        if fault["prefix"] in secondary:
            # It would put an attachment's description in the story's place, but it keeps <info> apart.
            return f"<{fault['end']}info"
        if fault["hex"] or fault["decimal"]:
            # Some feeds write an emoji as two surrogates, and it raises on what is no character.
            code = int(fault["hex"], 16) if fault["hex"] else int(fault["decimal"])
            return "&#xFFFD;" if 0xD800 <= code <= 0xDFFF or code > 0x10FFFF else fault[0]
        return fault[0]

    return _FAULT.sub(mended, markup)


def _entry(entry: Any, feed: Any) -> Body:
    fields = dict(entry)  # Without feedparser's aliases, one of which warns.
    names = ("summary_detail", "info_detail", "title_detail")
    details = [*fields.get("content", []), *(fields[name] for name in names if name in fields)]
    # feedparser gives an entry with no link its id as one, even if that is no address.
    link = entry.get("link", "")
    written = fields.get("published") or fields.get("updated")
    time = fields.get("published_parsed") or fields.get("updated_parsed")
    return entry_fields(
        filter(None, map(_content, details)),
        id=entry.get("id"),
        title=_plain(entry.get("title_detail")),
        url=link if "/" in link or (link and link != entry.get("id")) else None,
        published="{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z".format(*time) if time else written,
        published_as_written=written,
        lang=feed.get("language"),
        source=_plain(feed.get("title_detail")),
    )


def _content(detail: Any) -> Content | None:
    """Atom's content may also be a PDF or a picture. In broken XML a detail can lack any of its parts."""
    if not isinstance(detail, dict):
        return None
    kind = detail.get("type", "").partition(";")[0].strip()
    is_text = "html" in kind or "/" not in kind or kind in ("text/plain", "text/markdown")
    return Content(detail.get("value", ""), "html" in kind, detail.get("language")) if is_text else None


def _plain(detail: Any) -> str | None:
    if (title := _content(detail)) is None:
        return None
    return plain_title(TAG.sub("", title.text)) if title.is_html else title.text
