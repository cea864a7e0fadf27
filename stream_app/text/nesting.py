"""Refuses HTML on which the parser would take quadratic time, before the parser sees it."""

import re

from stream_app.errors import DocumentError

MAX_DEPTH = 256
MAX_ATTRIBUTES = 256

_ATTRIBUTE = r"""[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))?+[\s/]*+"""
_TAG = re.compile(
    rf"""<!--.*?(?:-->|\Z) | <(script|style)[\s>].*?(?:</\1|\Z)
    | <(/?)([a-z][^\s/>]*+)[\s/]*+(?:{_ATTRIBUTE}){{0,{MAX_ATTRIBUTES}}}+(.?)""",
    re.ASCII | re.DOTALL | re.IGNORECASE | re.VERBOSE,
)


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


BLOCKS = _names(
    """address article aside blockquote caption center dd details div dl dt fieldset figcaption figure footer
    form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table td th tr ul"""
)
_NEVER_NEST = _names("area base body br col embed head hr html img input link meta param source track wbr")
_CELLS = _names("td th tr tbody thead tfoot")
_END_OPTIONAL = _CELLS | _names("p li dd dt option rt rp")
_BARRIERS = _names("table object template marquee applet select")
_SIBLINGS = {"dd": "dt", "dt": "dd", "td": "th", "th": "td"}
_SEARCHED = 8  # how many open elements one end tag may close


def check_nesting(html: str) -> None:
    """Follow the open elements much as a parser does. In doubt, an element stays open."""
    if html.count("<") <= MAX_DEPTH and len(html) < 20 * MAX_ATTRIBUTES:
        return
    stack: list[str] = []
    for tag in _TAG.finditer(html):
        _, closing, name, last = tag.groups()
        if name is None:
            continue
        if last not in (">", ""):
            raise DocumentError("too_large", f"an HTML tag has more than {MAX_ATTRIBUTES} attributes")
        name = name.lower()
        if closing or name in _END_OPTIONAL:
            _close(stack, name, implied=not closing)
        if not closing and name not in _NEVER_NEST and not _is_empty_shape(stack, tag[0]):
            stack.append(name)
            if len(stack) > MAX_DEPTH:
                raise DocumentError("too_large", f"the HTML nests more than {MAX_DEPTH} elements deep")


def _is_empty_shape(stack: list[str], tag: str) -> bool:
    """Only inside a drawing does "/>" close an element."""
    return tag.endswith("/>") and "svg" in stack[-_SEARCHED:] and tag[1:4] != "div"


def _close(stack: list[str], name: str, implied: bool) -> None:
    sibling = _SIBLINGS.get(name) if implied else None
    closes_blocks = name in _CELLS or (not implied and (name in BLOCKS or name in _BARRIERS))
    for depth, element in enumerate(stack[: -_SEARCHED - 1 : -1], 1):
        if element in (name, sibling):
            del stack[-depth:]
            return
        if element in _BARRIERS or (
            element in BLOCKS and not closes_blocks and not (implied and element == "p")
        ):
            return
