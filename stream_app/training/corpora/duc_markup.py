"""The SGML of DUC's files: a `<DOC>` for each text, and a `<SUM>` for each summary in a `perdocs` file."""

import html
import re

_TAG = re.compile(r"<[^<>]*>")
_PARAGRAPH = re.compile(r"</?P>|\n[ \t]{2,}")
_DOCUMENT_NAME = re.compile(r'DOCREF="\s*([^"]*)"')


def read_duc_document(markup: str) -> dict[str, str | None]:
    """The text and title, or nothing if this is not such a file."""
    if not markup.lstrip().startswith("<DOC>"):
        return {}
    body = "\n\n".join(content for _, content in _elements(markup, "LP", "LEADPARA", "TEXT"))
    titles = [" ".join(_plain(content).split()) for _, content in _elements(markup, "HEADLINE", "HEAD", "HL")]
    return {"text": _plain(_PARAGRAPH.sub("\n\n", body)), "title": next(iter(titles), None)}


def read_duc_summaries(markup: str) -> list[tuple[str, str]]:
    """Pairs of a document's name and its summary."""
    named = ((_DOCUMENT_NAME.search(attributes), content) for attributes, content in _elements(markup, "SUM"))
    return [(name[1], _plain(content)) for name, content in named if name]


def _elements(markup: str, *tags: str) -> list[tuple[str, str]]:
    pattern = rf"<({'|'.join(tags)})\b([^<>]*)>(.*?)(?:</\1>|\Z)"
    return [(found[2], found[3]) for found in re.finditer(pattern, markup, re.DOTALL)]


def _plain(markup: str) -> str:
    return html.unescape(_TAG.sub("", markup)).strip()
