"""The story of a whole web page, as trafilatura finds it among menus, notices and comments."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import orjson
import trafilatura
from trafilatura.settings import Extractor
from turbohtml import Document

from stream_app.text.html.extraction import Metadata
from stream_app.text.html.fragment import BLOCK_END, LINE_END, tidy
from stream_app.text.html.metadata import read_metadata
from stream_app.text.html.story import isolate_story
from stream_app.text.html.tree import is_deep, parse_html

# trafilatura's time grows faster than the number of elements, and lxml's than that of attributes.
MAX_ELEMENTS = 20_000
MAX_ATTRIBUTES = 200

_NEVER_READ = 'script:not([type="application/ld+json"]), style, svg, template, rp, rt, h1 button'
_BLOCKS = {"ab", "cell", "div", "head", "item", "list", "p", "quote", "row", "table"}
_MOST_BROKEN_JSON = 5000  # characters
_SHORT_TEXT = 500  # characters
_USUAL, _FOR_SHORT_STORIES = Extractor(comments=False), Extractor(comments=False)
_FOR_SHORT_STORIES.min_extracted_size = 25

# It logs an error for each page in which it finds no story, and we have an answer to that.
for name in ("trafilatura", "htmldate"):
    logging.getLogger(name).setLevel(logging.CRITICAL)


def read_page(html: str) -> tuple[str, Metadata]:
    """The text is "" if no story is found, or if the page is too complex to search."""
    tree = parse_html(html).remove(_NEVER_READ)
    _remove_broken_json(tree)
    if _is_too_complex(tree):
        tree.remove("body")
        if _is_too_complex(tree):
            return "", Metadata()
    tree.strip_tags("bdi, rb, ruby, wbr")
    text, metadata = "", Metadata()
    # The libraries have no exception of their own for a page that defeats them, and the fast path remains.
    with suppress(Exception):
        metadata = read_metadata(tree)
    with suppress(Exception):
        text = _story_text(tree, metadata.title)
    return text, metadata


def _story_text(tree: Document, title: str | None) -> str:
    isolate_story(tree, title)
    html = tree.serialize()
    text = _extract(html, _USUAL)
    # Where a story is short, as a news flash is, trafilatura gives up on it and takes all that it can find.
    if len(text) < _SHORT_TEXT:
        flash = _extract(html, _FOR_SHORT_STORIES)
        if 3 * len(flash.replace(title or "", "")) > len(text.replace(title or "", "")):
            return flash
    return text


def _extract(html: str, options: Extractor) -> str:
    found = trafilatura.bare_extraction(html, options=options)
    return tidy("".join(_pieces(found.body))) if isinstance(found, trafilatura.settings.Document) else ""


def _remove_broken_json(tree: Document) -> None:
    """trafilatura searches what it cannot parse with expressions that take minutes on 200 KB."""
    broken = 0
    for script in tree.select("script"):
        try:
            orjson.loads(script.text.replace("\n", " ").replace("\r", " ").replace("\t", " "))
        except orjson.JSONDecodeError:
            if (broken := broken + len(script.text)) > _MOST_BROKEN_JSON:
                script.extract()


def _is_too_complex(tree: Document) -> bool:
    return is_deep(tree) or bool(tree.xpath(f"count(//*) > {MAX_ELEMENTS} or //*[@*[{MAX_ATTRIBUTES}]]"))


def _pieces(element: Any) -> Iterator[str]:
    """trafilatura's own text has marks for lists and tables, and does not tell lines from paragraphs."""
    edge = BLOCK_END if element.tag in _BLOCKS else ""
    yield LINE_END if element.tag == "lb" else edge
    yield element.text or ""
    for child in element:
        yield from _pieces(child)
        yield child.tail or ""
    yield edge
