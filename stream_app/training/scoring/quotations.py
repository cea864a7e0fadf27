"""Whether an extract breaks a quotation.

This shares no code with the summarizer's rules for quotations, so that it can find their faults.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

Span = tuple[int, int]

# Pairs of opening marks and closing marks.
_MARKS = (("“", "”"), ("„", "“”"), ("«", "»"), ("‹", "›"), ("「", "」"), ("『", "』"))
# These marks can also close a quotation or be an apostrophe, so the characters beside them decide.
_AMBIGUOUS_MARKS = (('"', '"”'), ("”", "”“"), ("»", "«»"), ("‘", "’"), ("'", "'"))
# A mark that nothing closes within this many characters opens no quotation.
_LONGEST = 3000


def _pattern(opening: str, closing: str, is_ambiguous: bool) -> str:
    # A quotation goes on over a line break, and into a new paragraph that repeats its opening mark.
    inside = rf"[^{opening}{closing}\n]|\n\s*+{opening}(?=\s?\w)|\n(?![ \t]*+\n)"
    if is_ambiguous:
        inside += rf"|(?<=\w)[{closing}](?=\w)"
        opening, closing = rf"(?<![\w.,!?]){opening}(?=\S)", f"(?<=\\S)[{closing}]"
    else:
        closing = f"[{closing}]"
    return rf"{opening}(?:{inside}){{1,{_LONGEST}}}+{closing}"


_MARKED = re.compile(
    "|".join(_pattern(*marks, marks in _AMBIGUOUS_MARKS) for marks in (*_MARKS, *_AMBIGUOUS_MARKS))
)
# Speech after a dash has no closing mark, so it is taken to fill its line.
_AFTER_DASH = re.compile(r"^[–—―] ?\w.*\w", re.MULTILINE)
_LETTER = re.compile(r"\w")


@dataclass(frozen=True)
class BrokenQuotations:
    """A measure beside ROUGE. Its mean is the share of summaries with a broken quotation."""

    title = "broken quotations"

    def __str__(self) -> str:
        return "broken-quotations"


BROKEN_QUOTATIONS = BrokenQuotations()


def breaks_quotation(source: str, spans: Sequence[Span]) -> bool:
    """True if a run of adjacent spans starts or ends inside a quotation, or is one with no speaker."""
    quotations = [found.span() for pattern in (_MARKED, _AFTER_DASH) for found in pattern.finditer(source)]
    for start, end in _passages(source, spans):
        if any(first < start < last or first < end < last for first, last in quotations):
            return True
        narration, count = _MARKED.subn("", source[start:end])
        # A text that itself opens with a bare quotation has no earlier speaker for the summary to lose.
        if count and not _LETTER.search(narration) and _LETTER.search(source, 0, start):
            return True
    return False


def _passages(source: str, spans: Sequence[Span]) -> list[Span]:
    passages: list[Span] = []
    for start, end in spans:
        is_adjacent = passages and not source[passages[-1][1] : start].strip()
        passages.append((passages.pop()[0] if is_adjacent else start, end))
    return passages
