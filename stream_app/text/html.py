"""The readable text of an HTML page or fragment, with a blank line between blocks."""

import re

from selectolax.lexbor import LexborHTMLParser

_UNREAD = """
    script, style, noscript, template, svg, math, iframe, object, video, audio, canvas, select, textarea,
    button, nav, aside, footer, figcaption, caption, [hidden]
"""
_BLOCKS = """
    address, article, blockquote, br, dd, div, dl, dt, figure, h1, h2, h3, h4, h5, h6, header, hr, li, main,
    ol, p, pre, section, table, td, th, tr, ul
"""


def extract_text(html: str) -> str:
    body = LexborHTMLParser(re.sub("[\ud800-\udfff]", "\ufffd", html)).body
    if body is None:
        return ""
    for node in reversed(body.css(_UNREAD)):
        node.decompose()
    for node in body.css(_BLOCKS):
        node.insert_before("\u2029")
        node.insert_after("\u2029")
    return "\n\n".join(filter(None, (" ".join(block.split()) for block in body.text().split("\u2029"))))
