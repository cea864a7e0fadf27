"""Parses HTML as the standard says, into a tree whose size stays in proportion to the markup.

turbohtml parses in linear time. The standard's other parsers take from seconds to minutes on a megabyte of
deep nesting, open formatting tags, forms, menus or attributes.
"""

import re
from itertools import islice

import turbohtml
from turbohtml.rewrite import rewrite

from stream_app.errors import DocumentError

MAX_TAGS = 500_000  # More than fit into a megabyte.
MAX_DEPTH = 200

_FEW_TAGS = 100
_MOST_COPIES = 1_000_000
_START_TAG = re.compile("<[a-zA-Z]")
_FORMATTING_NAMES = "b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u"
_COPIED = "a," + _FORMATTING_NAMES.replace("|", ",")
_FORMATTING = re.compile(rf"<(/?)(?:{_FORMATTING_NAMES})(?=[\s/>])", re.I)
_LINK = re.compile(r"<(/?)a(?=[\s/>])", re.I)
_PLAIN_INLINE = r"<\1bdi"
# Content that was once XML has <video/>, which HTML reads as a start tag that holds the rest of the story.
_SELF_CLOSED = re.compile(
    r"""<(audio|button|canvas|i?frame|noscript|object|script|select|style|template|textarea|title|video)
        (?:\s[^<>]*+(?<=["'\s]/)|/)>""",
    re.I | re.VERBOSE,
)
_SURROGATE = re.compile("[\ud800-\udfff]")


def parse_html(html: str) -> turbohtml.Document:
    """Raises `DocumentError` past MAX_TAGS."""
    if html.count("<") > MAX_TAGS and next(islice(_START_TAG.finditer(html), MAX_TAGS, None), None):
        raise DocumentError("too_large", f"the HTML has more than {MAX_TAGS} start tags")
    html = _SURROGATE.sub("\ufffd", html).replace("<![CDATA[", "").replace("]]>", "")
    html = _SELF_CLOSED.sub(r"\g<0></\1>", html)
    if (tags := html.count("<")) <= _FEW_TAGS:
        return _parse(html)
    # The standard copies each open formatting element, with its attributes, into every later block.
    if tags * (formatting := len(_FORMATTING.findall(html))) > _MOST_COPIES:
        html, formatting = _FORMATTING.sub(_PLAIN_INLINE, html), 0
    tree = _parse(html)
    if len(tree.select(_COPIED)) - formatting - len(_LINK.findall(html)) > _FEW_TAGS:
        html = _LINK.sub(_PLAIN_INLINE, _FORMATTING.sub(_PLAIN_INLINE, html))
        tree = _parse(html)
    if is_deep(tree):
        # Past its own limit the parser stops nesting, so the code of a script would become text beside it.
        tree = _parse(rewrite(html, elements=[("script, style", lambda element: element.remove())]))
    return tree


def is_deep(tree: turbohtml.Document) -> bool:
    return bool(tree.xpath("boolean(" + "/*" * (MAX_DEPTH + 1) + ")"))


def _parse(html: str) -> turbohtml.Document:
    return turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)
