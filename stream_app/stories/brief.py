"""Writes a digest as Markdown or HTML. Whatever a document says stays text."""

import re
from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

from stream_app.display import counted, harmless
from stream_app.messages.story import DigestSource, DigestStory
from stream_app.stories.digest import outlet
from stream_app.text.truncation import join_sentences

_RIGHT_TO_LEFT = frozenset({"Arab", "Hebr", "Syrc", "Thaa", "Nkoo", "Adlm", "Rohg", "Samr", "Mand"})
_HAS_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_WEB_ADDRESS = re.compile(r"https?://[^\s/]", re.IGNORECASE)
# Markup anywhere; what would start a list or a rule; and what a renderer would turn into a link.
_MARKDOWN = re.compile(r"[\\`*_\[\]<>&#|~$@]|^[-+=]|:(?=//)|(?<=www)\.", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_SOURCES_LISTED, _LABEL_CHARS = 8, 60
_SMALL = "font:13px/1.6 Arial,sans-serif;color:#595959"


class _Link(NamedTuple):
    number: int
    label: str
    url: str | None


class BriefItem(NamedTuple):
    """A story as a reader sees it."""

    story: DigestStory
    passages: list[tuple[str, _Link | None]]  # each with its source, unless the story has only one
    links: list[_Link]
    unlisted: int
    notes: list[str]

    @property
    def is_right_to_left(self) -> bool:
        return self.story["script"] in _RIGHT_TO_LEFT


def to_markdown(stories: list[DigestStory], title: str) -> str:
    blocks = [f"# {_markdown(title)}", overview(stories)]
    for number, item in enumerate(brief_items(stories), 1):
        text = " ".join(
            _markdown(text) + (f" [{link.number}]" if link else "") for text, link in item.passages
        )
        headline = _markdown(item.story["headline"])
        if item.is_right_to_left:
            # Markdown has no direction. The mark aligns the paragraph; the isolate orders its punctuation.
            headline, text = f"\u2067{headline}\u2069", f"\u200f\u2067{text}\u2069"
        links = [
            (f"[{link.number}] " if len(item.links) > 1 else "")
            + (f"[{_isolated(link.label)}]({link.url})" if link.url else _isolated(link.label))
            for link in item.links
        ]
        sources = _source_line(links, item.unlisted)
        blocks += [f"## {number}. {headline}", text, " · ".join([sources, *map(_isolated, item.notes)])]
    return "\n\n".join(blocks) + "\n"


def to_html(stories: list[DigestStory], title: str) -> str:
    """One page with inline styles and nothing to fetch, as mail programs need."""
    body = "font:16px/1.5 Georgia,serif;color:#1c1c1c;background:#fff;margin:0;padding:16px"
    lines = [
        "<!doctype html>",
        '<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width,initial-scale=1">',
        f'<title>{_html(title)}</title></head><body style="{body}">',
        '<div style="max-width:680px;margin:0 auto;overflow-wrap:anywhere">',
        f'<h1 dir="auto" style="font:bold 26px/1.2 Arial,sans-serif;margin:8px 0 4px">{_html(title)}</h1>',
        f'<p style="{_SMALL};margin:0 0 16px">{overview(stories)}</p>',
    ]
    for number, item in enumerate(brief_items(stories), 1):
        lines += _html_story(number, item)
    return "\n".join([*lines, "</div></body></html>\n"])


def _html_story(number: int, item: BriefItem) -> list[str]:
    def anchor(link: _Link, text: str) -> str:
        return f'<a href="{escape(link.url)}" style="color:#0b57a4">{text}</a>' if link.url else text

    def isolated(text: str) -> str:
        return f'<span dir="auto">{_html(text)}</span>'

    small = 'style="font:11px/0 Arial,sans-serif;color:#595959"'
    text = " ".join(
        _html(text) + (f"&nbsp;<sup {small}>{anchor(link, f'[{link.number}]')}</sup>" if link else "")
        for text, link in item.passages
    )
    links = [
        (f"[{link.number}]&nbsp;" if len(item.links) > 1 else "") + anchor(link, isolated(link.label))
        for link in item.links
    ]
    direction, side = ("rtl", "right") if item.is_right_to_left else ("ltr", "left")
    attributes = f'dir="{direction}" lang="{escape(item.story.get("language", ""))}"'
    footer = " · ".join([_source_line(links, item.unlisted), *map(isolated, item.notes)])
    return [
        '<div style="border-top:1px solid #d9d9d9;padding:14px 0">',
        f'<h2 {attributes} style="font:bold 19px/1.3 Arial,sans-serif;margin:0 0 6px">'
        f"{number}. {_html(item.story['headline'])}</h2>",
        f'<p {attributes} style="margin:0 0 6px">{text}</p>',
        f'<p dir="ltr" style="{_SMALL};margin:0;text-align:{side}">{footer}</p>',
        "</div>",
    ]


def overview(stories: list[DigestStory]) -> str:
    if not stories:
        return "There are no stories to report."
    count = "1 story" if len(stories) == 1 else f"{len(stories):,} stories"
    documents = counted(sum(len(story["documents"]) for story in stories), "document")
    latest = max(story.get("updated", "") for story in stories)
    return f"{count} from {documents}{f', up to {_time(latest)}' if latest else ''}."


def _time(date: str) -> str:
    """A time of exactly midnight is most likely a date that was given without one."""
    return date[:10] if date.endswith("T00:00:00Z") else f"{date[:10]} {date[11:16]} UTC"


def _source_line(links: list[str], unlisted: int) -> str:
    more = f" and {unlisted:,} more" if unlisted else ""
    return f"{'Source' if len(links) == 1 else 'Sources'}: {', '.join(links)}{more}"


def brief_items(stories: list[DigestStory]) -> Iterator[BriefItem]:
    numbers = {story["story"]: number for number, story in enumerate(stories, 1)}
    for story in stories:
        originals = {source["id"]: source for source in reversed(story["sources"]) if "copy_of" not in source}
        # The documents that the summary quotes come first, then the latest of the others.
        quoted = dict.fromkeys(sentence["document"] for sentence in story["sentences"])
        listed = list(quoted | originals)[: max(_SOURCES_LISTED, len(quoted))]
        links = {each: _link(number, originals[each]) for number, each in enumerate(listed, 1)}
        passages = [
            (
                join_sentences([each["text"] for each in run], story["script"]),
                links[document] if listed[1:] else None,
            )
            for document, run in groupby(story["sentences"], lambda sentence: sentence["document"])
        ]
        notes = []
        if reprints := len(story["sources"]) - len(originals):
            notes.append(counted(reprints, "reprint"))
        if "updated" in story:
            notes.append(_time(story["updated"]))
        if story["watchlist"]:
            notes.append(f"Watchlist: {', '.join(story['watchlist'])}")
        if story["related"]:
            notes.append(f"Related: {', '.join(f'story {numbers[each]}' for each in story['related'])}")
        if "scope" in story:
            notes.append(story["scope"])
        yield BriefItem(story, passages, list(links.values()), len(originals) - len(listed), notes)


def _link(number: int, source: DigestSource) -> _Link:
    """Only a web address becomes a link, with nothing in it that could end the link early."""
    url = source.get("url", str(source["id"])).strip()
    address = quote(url, safe="%/:?#@!$&+,;=~") if _WEB_ADDRESS.match(url) else None
    label = outlet(source.get("source"), address) or str(source["id"])
    return _Link(number, label if len(label) <= _LABEL_CHARS else f"{label[: _LABEL_CHARS - 1]}…", address)


def _html(text: str) -> str:
    return escape(harmless(text), quote=False)


def _markdown(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKDOWN.sub(r"\\\g<0>", harmless(text).strip()))


def _isolated(text: str) -> str:
    """Markdown that cannot reorder the rest of its line."""
    return f"\u2068{_markdown(text)}\u2069" if _HAS_RIGHT_TO_LEFT.search(text) else _markdown(text)
