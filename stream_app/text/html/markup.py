"""Reduces HTML to a few elements, properly closed, so that it parses in linear time.

The standard's error recovery is quadratic on deep nesting, open formatting tags, stray text in tables,
forms, menus and floods of attributes. A megabyte of any of them costs from seconds to minutes.
"""

import re
from collections import Counter

from stream_app.errors import DocumentError

MAX_DEPTH = 256
# White space that the parser keeps, and that marks where a block or a line ends in the text.
BLOCK_END, LINE_END = "\f", "\v"
_NOTHING = "<!>"  # an empty comment, so that the text on its two sides cannot form a tag

_VALUE = r"""(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))?+"""
_FLAGS = re.ASCII | re.DOTALL | re.IGNORECASE | re.VERBOSE
_MARKUP = re.compile(
    rf"""<(?: !--.*?(?:(?<=--)>|\Z) | !\[CDATA\[ | (?:[!?]|/(?![a-z]))[^>]*+>?
        | (script|style|title|textarea|iframe|noembed|noframes)(?=[\s>])[^>]*+(?<!/)>.*?(?:</\1[^>]*+>?|\Z)
        | (/?)([a-z][^\s/>]*+)((?:[\s/]++|[^\s/>][^\s/>=]*+{_VALUE})*+)(>?) ) | \]\]>""",
    _FLAGS,
)
_ATTRIBUTE = re.compile(
    rf"((?:class|id|role|hidden|style|href|itemprop)(?![^\s/=]){_VALUE}) | [^\s/][^\s/=]*+{_VALUE}", _FLAGS
)


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_BLOCKS = _names(
    """address article aside blockquote caption center dd details div dl dt fieldset figcaption figure footer
    form h1 h2 h3 h4 h5 h6 header li main nav ol p pre section summary table td th tr ul"""
)
_UNREAD = _names(
    """aside audio button canvas caption dialog figcaption footer math nav noscript object rp rt select svg
    template video"""
)
_EMPTY = _names(
    """area base body col colgroup embed frame frameset head html iframe img input link meta param script
    source style tbody textarea tfoot thead title track wbr"""
)
_REPLACED = dict.fromkeys(_EMPTY, _NOTHING) | {"br": LINE_END, "hr": BLOCK_END}
# Any other element becomes a span.
_RENAMED = (
    dict.fromkeys(_BLOCKS, "div")
    | dict.fromkeys(_UNREAD, "object")
    | {name: name for name in ("article", "header", "li", "main")}
)
# End tags that may be left out: what each start tag closes, and the holders that it does not look past.
_SIBLINGS = {"li": "ul ol", "dd dt": "dl", "td th": "table", "tr": "table", "option": "", "rp rt": "ruby"}
_IMPLIED_ENDS = dict.fromkeys(_BLOCKS, (_names("p"), _BLOCKS)) | {
    name: (_names(siblings), _names(holders))
    for siblings, holders in _SIBLINGS.items()
    for name in siblings.split()
}
_SEARCHED = 6  # open elements, for one that a tag may end


def simplify(html: str) -> str:
    """Elements that are never read as prose become <object>. Raises DocumentError past MAX_DEPTH."""
    return _MARKUP.sub(_OpenElements().rewrite, html)


class _OpenElements:
    def __init__(self) -> None:
        self._stack: list[str] = []
        self._counts: Counter[str] = Counter()

    def rewrite(self, markup: re.Match[str]) -> str:
        _, is_end, name, attributes, is_complete = markup.groups()
        if not is_complete:
            return _NOTHING
        name = name.lower()
        return _REPLACED.get(name) or (self._end(name) if is_end else self._start(name, attributes))

    def _start(self, name: str, attributes: str) -> str:
        before = self._close_nearest(*_IMPLIED_ENDS[name]) if name in _IMPLIED_ENDS else ""
        if name in _BLOCKS:
            before = before or BLOCK_END
        if attributes:
            # Feeds that were once XML write <video/>, which would swallow the rest of the story.
            if attributes == "/" or attributes.endswith((" /", '"/', "'/")):
                return before or _NOTHING
            attributes = " ".join(_ATTRIBUTE.findall(attributes))
        if len(self._stack) == MAX_DEPTH:
            raise DocumentError("too_large", f"the HTML nests more than {MAX_DEPTH} elements deep")
        self._stack.append(name)
        self._counts[name] += 1
        return f"{before}<{_RENAMED.get(name, 'span')} {attributes}>"

    def _end(self, name: str) -> str:
        if not self._counts.get(name):
            return BLOCK_END if name == "p" else _NOTHING
        if name in _RENAMED or name == self._stack[-1]:
            return self._close(name)
        return self._close_nearest(frozenset([name]), _BLOCKS) or _NOTHING

    def _close_nearest(self, names: frozenset[str], holders: frozenset[str]) -> str:
        for element in self._stack[: -_SEARCHED - 1 : -1]:
            if element in names:
                return self._close(element)
            if element in holders:
                break
        return ""

    def _close(self, name: str) -> str:
        tags = element = ""
        while element != name:
            element = self._stack.pop()
            self._counts[element] -= 1
            tags += f"</{_RENAMED.get(element, 'span')}>"
        return tags + BLOCK_END if name in _BLOCKS else tags
