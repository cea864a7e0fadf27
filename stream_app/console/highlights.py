"""Splits text into plain and highlighted parts. Offsets would not do, as JavaScript counts UTF-16."""

from collections.abc import Iterable

Highlight = tuple[str, bool]  # the text, and whether it is marked


def highlight(text: str, start: int, spans: Iterable[tuple[int, int]]) -> list[Highlight]:
    """`text` begins at offset `start` of its document. The spans are offsets into the document."""
    parts, done = [], 0
    for first, last in sorted(spans):
        first, last = max(first - start, done), min(last - start, len(text))
        if first < last:
            parts += [(text[done:first], False), (text[first:last], True)]
            done = last
    return [part for part in (*parts, (text[done:], False)) if part[0]]
