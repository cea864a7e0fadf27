"""The fast path: all the text of a piece of HTML, less what is plainly not prose."""

import re

from turbohtml import Element, Text

from stream_app.text.html.tree import parse_html

# White space that marks where a block or a line ends, until `tidy` has read it.
BLOCK_END, LINE_END = "\f", "\v"
HIDDEN = '[hidden], [style*="display:none"], [style*="display: none"]'

_BLOCKS = """
    address, article, aside, blockquote, caption, center, dd, details, div, dl, dt, fieldset, figcaption,
    figure, footer, form, h1, h2, h3, h4, h5, h6, header, hgroup, hr, legend, li, main, menu, ol, p, pre,
    section, summary, table, td, th, tr, ul
"""
_NEVER_PROSE = f"""
    audio, canvas, datalist, dialog, iframe, math, nav, noembed, noframes, noscript, object, rp, rt, script,
    select, style, svg, template, textarea, title, video, [role=navigation], [role=dialog], {HIDDEN}
"""
_SELDOM_PROSE = """
    aside, button, caption, figcaption, footer, body > header,
    [role=banner], [role=contentinfo], [role=complementary]
"""
# A class name is only a hint, so these go only when they hold little text.
_FURNITURE = re.compile(
    r"(?<![a-z])(?:ads?|advert\w*|breadcrumbs?|byline|caption|cookies?|credits?|footer|menu|nav|navbar"
    r"|navigation|newsletter|promo|related|share|sharing|sidebar|social|subscribe)(?![a-z])"
)
_LONGEST_FURNITURE = 500  # characters
_STORY_HOLDERS = ("[itemprop=articleBody]", "article", "main")
_TABLE_PART = re.compile(r"<(table|t[dhr])[\s>]", re.IGNORECASE)
_BLANK_LINE = re.compile(r"\n[ \t\r]*+\n")


def fragment_text(html: str) -> str:
    """Returns "" if there is nothing to read."""
    # Outside a table the standard ignores the tags of cells, which would run their texts together.
    first = _TABLE_PART.search(html)
    if first and first[1].lower() != "table":
        html = f"{html[: first.start()]}<table>{html[first.start() :]}"
    body = parse_html(f"<body>{html}").select_one("body")
    assert body is not None
    body.remove(_NEVER_PROSE)
    _mark_ends(body)
    everything = body.text
    body.remove(_SELDOM_PROSE)
    _remove_furniture(body)
    text = _story(body).text
    text = text if text.strip() else everything
    return tidy(text if BLOCK_END in text else _BLANK_LINE.sub(BLOCK_END, text))


def tidy(text: str) -> str:
    """Single spaces, a line break at each LINE_END and a blank line at each BLOCK_END."""
    blocks = (
        "\n".join(" ".join(line.split()) for line in block.strip().split(LINE_END))
        for block in text.split(BLOCK_END)
        if block and not block.isspace()
    )
    return re.sub(r"\n{3,}", "\n\n", "\n\n".join(blocks))


def _mark_ends(body: Element) -> None:
    for block in body.select(_BLOCKS):
        block.insert_before(Text(BLOCK_END))
        block.insert_after(Text(BLOCK_END))
    for line_break in body.select("br"):
        line_break.insert_after(Text(LINE_END))


def _remove_furniture(body: Element) -> None:
    # An item that is nothing but a link belongs to a menu.
    links = body.select("li > [href]:only-child")
    menu = [item for link in links if (item := link.closest("li")) and not _has_own_text(item)]
    named = [each for each in body.select("[class], [id]") if _is_named_as_furniture(each)]
    if not menu and not named:
        return
    longest = min(_LONGEST_FURNITURE, _size(body) // 2)
    # From last to first, so that an element goes before the one that holds it.
    for element in reversed(named + menu):
        if _is_short(element, longest):
            element.extract()


def _has_own_text(element: Element) -> bool:
    return any(isinstance(child, Text) and child.text.strip() for child in element.children)


def _is_named_as_furniture(element: Element) -> bool:
    return bool(_FURNITURE.search(f"{element.attr('id')} {element.attr('class')}"[:500].lower()))


def _is_short(element: Element, longest: int) -> bool:
    """Stops early, so that nested elements do not each read all that they hold."""
    for count, string in enumerate(element.strings):
        longest -= len(string.strip())
        if longest < 0 or count > _LONGEST_FURNITURE:
            return False
    return True


def _story(body: Element) -> Element:
    """The element that is marked as the story, if it has a fair share of the text."""
    for selector in _STORY_HOLDERS:
        holders = body.select(selector)
        if len(holders) == 1 and 3 * _size(holders[0]) >= _size(body):
            return holders[0]
    return body


def _size(element: Element) -> int:
    return sum(map(len, element.stripped_strings))
