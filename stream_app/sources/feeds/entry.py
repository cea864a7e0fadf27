"""What every kind of feed has in common."""

import html
import re
from collections.abc import Iterable
from typing import NamedTuple

from stream_app.errors import DocumentError
from stream_app.sources.record import Body
from stream_app.text.html.extraction import plain_title

TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


class Feed(NamedTuple):
    entries: list[Body]
    is_cut_short: bool = False
    interval: float | None = None  # The seconds that it asks readers to leave between visits.


class Content(NamedTuple):
    text: str
    is_html: bool
    lang: str | None = None

    @property
    def words(self) -> str:
        """Roughly what a reader sees, without the cost of a parser."""
        return " ".join((html.unescape(TAG.sub(" ", self.text)) if self.is_html else self.text).split())


def entry_fields(
    contents: Iterable[Content],
    *,
    id: str | int | None,
    title: str | None,
    url: str | None,
    published: str | None,
    published_as_written: str | None,
    lang: str | None,
    source: str | None,
) -> Body:
    """The text is the first of `contents` that has any words. `title` is plain text."""
    content = next((each for each in contents if each.words), None)
    if content is None:
        return DocumentError("empty_text", "the entry has no content, summary or title")
    if title and content.is_html and plain_title(title) != title:
        title = html.escape(title, quote=False)  # The title of an HTML document is read as HTML.
    meta = {"url": url, "published": published_as_written}
    return {
        "id": id or url,
        "title": title,
        "text": content.text,
        "format": "html" if content.is_html else "text",
        "lang": content.lang or lang,
        "source": source,
        "url": url,
        "published": published,
        "meta": {name: value for name, value in meta.items() if value} or None,
    }
