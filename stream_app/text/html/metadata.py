"""A page's title without the site's name, and its address, date and language."""

import re
from collections.abc import Iterator
from typing import Any

import trafilatura
from turbohtml import Document, Element

from stream_app.text.html.extraction import Metadata, plain_title

# Only dates that the page states. The last date is fixed, so that the result does not depend on the clock.
_STATED_DATE = {"extensive_search": False, "original_date": True, "max_date": "2100-01-01"}
_TIME_TAGS = """
    meta[property="article:published_time"], meta[name="article:published_time"], [itemprop=datePublished],
    meta[name=pubdate], meta[name=date], time[datetime]
"""
_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")
_BAR = re.compile(" ?[|｜] ?")
_SEPARATOR = re.compile(f" (?:[-–—·•»«/]|::|--) |{_BAR.pattern}")
_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(?:-[a-z\d]{2,8})*", re.IGNORECASE)
_LONGEST_TITLE = 1000  # characters


def read_metadata(tree: Document) -> Metadata:
    found = trafilatura.extract_metadata(tree.serialize(), date_config=_STATED_DATE, extensive=False)
    return Metadata(
        title=_title(tree, found.title, found.sitename),
        url=found.url,
        published=_published(tree),
        lang=_language(tree) or found.language,
    )


def _title(tree: Document, found: str | None, site: str | None) -> str | None:
    """trafilatura removes the site's name only where the page states it, and trusts a page's only <h1>."""
    element = tree.select_one("head > title")
    in_head = _clean(element.text if element else "")
    parts, title = _SEPARATOR.split(in_head), _clean(found or in_head)
    heading = next((each for each in tree.select("h1")[:10] if _clean(each.text) == title), None)
    if in_head and (title == site or (heading and _names_the_site(heading, parts))):
        return max(parts, key=lambda part: (part != title, len(part)))
    if heading:
        return title or None
    # With nothing else to go by it takes the first part of the <title>, which may be the site.
    if title == in_head or (title in parts and not tree.select_one('meta[property="og:title"]')):
        title = _without_site(in_head, site)
    return max(_BAR.split(title), key=len) or None


def _clean(title: str) -> str:
    return plain_title(" ".join(title.strip()[:_LONGEST_TITLE].split()))


def _names_the_site(heading: Element, parts: list[str]) -> bool:
    """It leads to the front page, or it stands outside the story and is the short end of the <title>."""
    if heading.select_one('a[href="/"], a[rel=home]') or heading.closest('a[href="/"]'):
        return True
    name = _clean(heading.text)
    return name == parts[-1] and len(parts[0]) > 1.5 * len(name) and not heading.closest("article, main")


def _without_site(title: str, site: str | None) -> str:
    """Drops the site's name where it is known, and otherwise a shorter part at either end."""
    parts = _SEPARATOR.split(title)
    if max(parts, key=lambda part: (part != site, len(part))) == parts[-1]:
        return parts[-1]
    # Several words in lower case after a dash are the end of the headline.
    if parts[-1].islower() and " " in parts[-1]:
        return title
    *_, last = _SEPARATOR.finditer(title)
    return title[: last.start()]


def _published(tree: Document) -> str | None:
    # Given the whole page, trafilatura would settle for any date in its text.
    head = "".join(each.html for each in tree.select("meta, link[rel=canonical], script"))
    body = "".join(each.html for each in tree.select("time, [itemprop=datePublished]")[:20])
    marked = f"<html><head>{head}</head><body>{body}</body></html>"
    day = trafilatura.extract_metadata(marked, date_config=_STATED_DATE, extensive=False).date
    return day and _with_time(tree, day)


def _with_time(tree: Document, day: str) -> str:
    """trafilatura gives the day alone, but the order of a day's news matters."""
    tags = (each.attr("content") or each.attr("datetime") for each in tree.select(_TIME_TAGS))
    stated = (each.strip() for each in (*_json_ld_dates(tree.json_ld()), *tags) if isinstance(each, str))
    return next((each for each in stated if each.startswith(day) and _TIME.match(each)), day)


def _json_ld_dates(blocks: list[Any]) -> Iterator[object]:
    for block in blocks:  # The list grows as it is read.
        if isinstance(block, list):
            blocks.extend(block)
        elif isinstance(block, dict):
            yield block.get("datePublished")
            blocks.append(block.get("@graph"))


def _language(tree: Document) -> str | None:
    """The whole tag, as in pt-BR."""
    root = tree.select_one("html")
    tag = (root.attr("lang") or "").strip().replace("_", "-") if root else ""
    return tag if _LANGUAGE_TAG.fullmatch(tag) else None
