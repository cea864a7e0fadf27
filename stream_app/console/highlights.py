"""Cuts text where it is to be marked. A page gets pieces and no offsets, as JavaScript counts UTF-16."""

from collections.abc import Iterable

Run = tuple[str, bool]  # the text, and whether it is marked


def highlight(text: str, start: int, spans: Iterable[tuple[int, int]]) -> list[Run]:
    """`text` stands at `start` in its document, whose code points the spans count."""
    runs, done = [], 0
    for first, last in sorted(spans):
        first, last = max(first - start, done), min(last - start, len(text))
        if first < last:
            runs += [(text[done:first], False), (text[first:last], True)]
            done = last
    return [run for run in (*runs, (text[done:], False)) if run[0]]
