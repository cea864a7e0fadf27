"""The readable text of an HTML page or fragment, with a blank line between blocks."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from stream_app.text.nesting import BLOCKS, check_nesting

_UNREAD = """
    script, style, noscript, template, title, svg, math, iframe, object, video, audio, canvas, select,
    textarea, button, dialog, rt, rp, nav, aside, footer, body > header, figcaption, caption,
    [hidden], [style*="display:none"], [style*="display: none"],
    [role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=dialog]
"""
# A class name is only a hint, so these go only when they hold little text.
_FURNITURE = re.compile(
    r"(?<![a-z])(?:ads?|advert\w*|breadcrumbs?|byline|caption|cookies?|credits?|footer|menu|nav|navbar"
    r"|navigation|newsletter|promo|related|share|sharing|sidebar|social|subscribe)(?![a-z])"
)
_LONGEST_FURNITURE = 500
_STORY_HOLDERS = ("[itemprop=articleBody]", "article", "main")

_BLOCK_END, _LINE_END = "\f", "\v"
_BLOCK_TAG = re.compile(rf"<(?=/?(?:{'|'.join(sorted(BLOCKS))})[\s/>])", re.IGNORECASE)
_LINE_TAG = re.compile(r"<(?=/?br[\s/>])", re.IGNORECASE)
# A parser copies each of these, if left open, into every later block. As spans they cost nothing.
_FORMATTING_TAG = re.compile(
    r"<(/?)(?:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?=[\s/>])", re.IGNORECASE
)
# Feeds that were once XML close these with "/>", which in HTML would swallow the rest of the story.
_SELF_CLOSED = re.compile(r"<(?:iframe|script|video|audio|object)\b[^<>]*+(?<=/)>", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")
_BLANK_LINE = re.compile(r"\n[ \t\r]*+\n")


def extract_text(html: str) -> str:
    """Returns "" if there is nothing to read. Raises DocumentError past the limits of `check_nesting`."""
    html = _SURROGATE.sub("\ufffd", html)
    html = _FORMATTING_TAG.sub(r"<\1span", _SELF_CLOSED.sub("", html))
    check_nesting(html)
    html, blocks = _BLOCK_TAG.subn(f"{_BLOCK_END}<", _LINE_TAG.sub(f"{_LINE_END}<", html))
    body = LexborHTMLParser(html).body
    if body is None:
        return ""
    _remove_furniture(body)
    text = _story(body)
    return _tidy(text if blocks else _BLANK_LINE.sub(_BLOCK_END, text))


def _remove_furniture(body: LexborNode) -> None:
    # Each goes from last to first, so that an element goes before the one that holds it.
    for node in reversed(body.css(_UNREAD)):
        if node.tag != "body":
            node.decompose()
    longest = min(_LONGEST_FURNITURE, len(body.text(strip=True)) // 2)
    for node in reversed(body.css("body [class], body [id]")):
        names = f"{node.attrs.get('class')} {node.id}".lower()
        if _FURNITURE.search(names) and len(node.text(strip=True)) <= longest:
            node.decompose()
    for link in reversed(body.css("li > span[href]:only-child")):
        if link.parent and len(link.parent.text(strip=True)) == len(link.text(strip=True)) <= longest:
            link.decompose()


def _story(body: LexborNode) -> str:
    """The text of the element that is marked as the story, if it has a fair share of the page's."""
    size = len(body.text(strip=True))
    for selector in _STORY_HOLDERS:
        holders = body.css(selector)
        if len(holders) == 1 and 3 * len(holders[0].text(strip=True)) >= size:
            return holders[0].text()
    return body.text()


def _tidy(text: str) -> str:
    blocks = (
        "\n".join(" ".join(line.split()) for line in block.strip().split(_LINE_END))
        for block in text.split(_BLOCK_END)
        if block and not block.isspace()
    )
    return re.sub(r"\n{3,}", "\n\n", "\n\n".join(blocks))
