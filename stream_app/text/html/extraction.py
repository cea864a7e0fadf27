"""The readable text of HTML, with a blank line between blocks, and what a page says about itself."""

import html
import re
from typing import NamedTuple

_PAGE = re.compile(r"<(?:!doctype\s+html|html|head|body)[\s>]|\A\s*<title[\s>]", re.IGNORECASE)
_PAGE_OPENING = 4096  # characters
# Only what is surely markup, because titles also say "x<y", "<Update>" and "R&D".
_TITLE_MARKUP = re.compile(
    r"""</?(?:(?P<gap>br|div|h[1-6]|p)|a|abbr|b|cite|code|em|font|i|img|mark|q|s|small|span|strong|su[bp]|u|wbr)
        (?:\s[^<>=]*+=[^<>]*+|\s*/?)> | <!\[CDATA\[ | \]\]> | (?P<reference>&\#?\w{1,32};)""",
    re.IGNORECASE | re.VERBOSE,
)


class Metadata(NamedTuple):
    """The fields have the names of a document's."""

    title: str | None = None
    url: str | None = None
    published: str | None = None
    lang: str | None = None


def is_page(markup: str) -> bool:
    return bool(_PAGE.search(markup, 0, _PAGE_OPENING))


def extract(markup: str, as_page: bool) -> tuple[str, Metadata]:
    """The text is "" if there is nothing to read."""
    # These are imported late, so that plain text never waits for a parser, nor a fragment for trafilatura.
    from stream_app.text.html.fragment import fragment_text

    text, metadata = "", Metadata()
    if as_page:
        from stream_app.text.html.page import read_page

        text, metadata = read_page(markup)
    return text or fragment_text(markup), metadata


def plain_title(title: str) -> str:
    """A title without its tags, and with its character references decoded."""
    plain, changes = _TITLE_MARKUP.subn(_title_text, title)
    return " ".join(plain.split()) if changes else title


def _title_text(markup: re.Match[str]) -> str:
    return html.unescape(markup[0]) if markup["reference"] else " " if markup["gap"] else ""
