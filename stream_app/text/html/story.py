"""Removes from a page what trafilatura would take for its story, because it is longer or better marked."""

import re

from turbohtml import Document, Element

from stream_app.text.html.fragment import HIDDEN

_DIALOGS = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]"
_NOTICES = f"""
    {_DIALOGS}, {HIDDEN}, figcaption, nav, body > footer,
    [class*=consent i], [id*=consent i], [class*=cookie i], [id*=cookie i]
"""
_STORY_CLASS = re.compile(r"(?:^|[-_])(?:article|h?entry|post|story)$", re.IGNORECASE)
_SHORTEST_PARAGRAPH = 40  # characters
_LONGEST_HIDDEN_NOTICE = 500  # characters
_MOST_CANDIDATES = 50


def isolate_story(tree: Document, title: str | None) -> None:
    headings = tree.select("h1, h2")[:_MOST_CANDIDATES]
    named = next((each for each in headings if " ".join(each.text.split()) == title), None)
    headline = named or tree.select_one("article h1, main h1") or tree.select_one("h1")
    holders = _holders(headline) if headline else []
    _remove_notices(tree, set(holders))
    story = next(filter(_tells_a_story, holders), None)
    _sort_asides(tree, set(holders), has_story=story is not None and _mark(story) is not None)
    if named and story and not _is_live_blog(tree):
        for other in _marked_alike(tree, story, holders) + _under_other_headlines(tree, story, holders):
            other.extract()


def _holders(element: Element) -> list[Element]:
    """From the nearest outwards."""
    return [each for each in element.ancestors if isinstance(each, Element)]


def _prose(element: Element | Document) -> int:
    return sum(len(each.text.strip()) for each in element.select("p"))


def _tells_a_story(element: Element) -> bool:
    """One paragraph under a headline may be only the standfirst."""
    return sum(len(each.text.strip()) >= _SHORTEST_PARAGRAPH for each in element.select("p")) >= 2


def _mark(element: Element) -> str | None:
    """The tag or class that says that the element is a story."""
    if element.tag == "article":
        return "article"
    return next(filter(_STORY_CLASS.search, (element.attr("class") or "").split()), None)


def _remove_notices(tree: Document, holders: set[Element]) -> None:
    """A page may hide its story until a script runs, or have "cookie" in the class of the story's holder."""
    for notice in tree.select(f"body :is({_NOTICES})"):
        if notice in holders or notice.matches("article, main") or notice.select_one("article, main"):
            continue
        may_be_story = not holders or notice.matches("[hidden], [style]")
        if not may_be_story or notice.matches(_DIALOGS) or _prose(notice) <= _LONGEST_HIDDEN_NOTICE:
            notice.extract()


def _sort_asides(tree: Document, holders: set[Element], has_story: bool) -> None:
    """An aside is the story if it has the headline and a fair share of the prose, or nearly all of it."""
    total = _prose(tree)
    for aside in tree.select("aside")[:_MOST_CANDIDATES]:
        if has_story and aside not in holders:
            aside.extract()
        elif _prose(aside) > (0.25 if aside in holders else 0.8) * total:
            aside.tag = "article"
            aside.attrs.clear()


def _is_live_blog(tree: Document) -> bool:
    """Its posts are marked like stories, but are parts of one."""
    marks = (each.attr("itemtype") or each.text for each in tree.select("script, [itemtype]"))
    return any("LiveBlogPosting" in mark for mark in marks)


def _marked_alike(tree: Document, story: Element, holders: list[Element]) -> list[Element]:
    """Elements outside the story that have its mark and open with a heading."""
    marked = next(filter(_mark, holders[holders.index(story) :]), None)
    if marked is None:
        return []
    own, mark = {*holders, *marked.select(marked.tag)}, _mark(marked)
    alike = (each for each in tree.select(marked.tag) if each not in own and _mark(each) == mark)
    others = [each for each in alike if (first := each.select_one("h1, h2, h3, p")) and first.tag != "p"]
    # Several posts with a time and no link to a page of their own are a live blog that does not say so.
    posts = {each for each in others if each.select_one("time") and not each.select_one("h1, h2 a, h3 a")}
    return [each for each in others if len(posts) < 3 or each not in posts]


def _under_other_headlines(tree: Document, story: Element, holders: list[Element]) -> list[Element]:
    """The blocks that have an <h1> of their own, unless they are chapters of the story."""
    others = []
    for heading in tree.select("h1")[:_MOST_CANDIDATES]:
        apart = [each for each in _holders(heading) if each not in holders]
        is_inside = story in _holders(heading)
        if apart and (any(map(_mark, apart)) or (apart[-1].tag != "section" and not is_inside)):
            others.append(apart[-1])
    title = " ".join(each.text for each in holders[0].select("h1")[:1]).split()
    # Some pages repeat the headline above the body.
    return [each for each in others if all(h1.text.split() != title for h1 in each.select("h1"))]
