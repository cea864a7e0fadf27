"""The readable text of an HTML page or fragment, with a blank line between blocks."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from stream_app.text.html.markup import BLOCK_END, LINE_END, simplify

_UNREAD = """
    object, body > header, [hidden], [style*="display:none"], [style*="display: none"],
    [role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=dialog]
"""
# A class name is only a hint, so these go only when they hold little text.
_FURNITURE = re.compile(
    r"(?<![a-z])(?:ads?|advert\w*|breadcrumbs?|byline|caption|cookies?|credits?|footer|menu|nav|navbar"
    r"|navigation|newsletter|promo|related|share|sharing|sidebar|social|subscribe)(?![a-z])"
)
_LONGEST_FURNITURE = 500  # characters
_STORY_HOLDERS = ("[itemprop=articleBody]", "article", "main")
_SURROGATE = re.compile("[\ud800-\udfff]")
_BLANK_LINE = re.compile(r"\n[ \t\r]*+\n")


def extract_text(html: str) -> str:
    """Returns "" if there is nothing to read. Raises DocumentError if it nests too deeply."""
    body = LexborHTMLParser("<body>" + simplify(_SURROGATE.sub("\ufffd", html))).body
    assert body is not None
    # From last to first, so that an element goes before the one that holds it.
    for node in reversed(body.css(_UNREAD)):
        node.decompose()
    _remove_furniture(body)
    text = _story(body).text()
    return _tidy(text if BLOCK_END in text else _BLANK_LINE.sub(BLOCK_END, text))


def _remove_furniture(body: LexborNode) -> None:
    longest = min(_LONGEST_FURNITURE, _size(body) // 2)
    too_long: set[int] = set()
    for node in reversed(body.css("[class], [id], li")):
        if node.mem_id in too_long or not _looks_like_furniture(node):
            continue
        if _size(node) <= longest:
            node.decompose()
            continue
        holder = node.parent
        while holder is not None and holder.mem_id not in too_long:
            too_long.add(holder.mem_id)
            holder = holder.parent


def _looks_like_furniture(node: LexborNode) -> bool:
    if attributes := node.attributes:
        names = f"{attributes.get('class')} {attributes.get('id')}"
        if _FURNITURE.search(names.lower()):
            return True
    if node.tag != "li":
        return False
    # An item that is nothing but a link belongs to a menu.
    children = list(node.iter())
    return len(children) == 1 and "href" in children[0].attrs and not node.text(deep=False, strip=True)


def _story(body: LexborNode) -> LexborNode:
    """The element that is marked as the story, if it has a fair share of the page's text."""
    for selector in _STORY_HOLDERS:
        holders = body.css(selector)
        if len(holders) == 1 and 3 * _size(holders[0]) >= _size(body):
            return holders[0]
    return body


def _size(node: LexborNode) -> int:
    return len(node.text(strip=True))


def _tidy(text: str) -> str:
    blocks = (
        "\n".join(" ".join(line.split()) for line in block.strip().split(LINE_END))
        for block in text.split(BLOCK_END)
        if block and not block.isspace()
    )
    return re.sub(r"\n{3,}", "\n\n", "\n\n".join(blocks))
