"""The words of a sentence that the parser reads, and the marks between them."""

import numpy as np

from stream_app.jit.compiler import Ints, kernel, kernel_helper
from stream_app.text.analysis import IN_BRACKETS, IN_DATELINE, AnalyzedText

# What can stand in the gap before a word. Each kind has a bit.
_MARKS = (
    " \t\n\r\xa0\u2009\u202f\u3000", ",，、،፣၊", ":：፥", ";；؛፤", "–—―|", "-‐‑־",
    "\"“”„«»「」『』《》〈〉", "'‘’‚", ".", "%％٪‰°", "$€£¥₹₪₽₩", "/&+・·", "!?。！？؟",
)  # fmt: skip
SPACE, COMMA, COLON, SEMICOLON, DASH, HYPHEN, QUOTE, APOSTROPHE, DOT, UNIT, CURRENCY, LINK, STOP = (
    1 << bit for bit in range(len(_MARKS))
)
PAUSE = COMMA | COLON | SEMICOLON | DASH

_CODES = np.array([ord(mark) for marks in _MARKS for mark in marks], np.int32)
_BITS = np.array([1 << bit for bit, marks in enumerate(_MARKS) for _ in marks], np.int32)
_TITLE_MARKS = tuple(map(ord, "《〈"))
_SIGNS, _BEFORE_NUMBERS = tuple(map(ord, "#+@−¿¡")), tuple(map(ord, "-.<>≤≥~≈±"))
_OPENING_QUOTE = ord("«")


def running_words(text: AnalyzedText, first: int, end: int) -> tuple[Ints, Ints]:
    """Of the words `first:end`, those outside datelines and brackets, and the gap before each."""
    return list_words(text.codes, text.word_starts, text.word_ends, text.word_flags, first, end)


@kernel_helper
def mark_of(code: int) -> int:
    for i in range(len(_CODES)):
        if _CODES[i] == code:
            return int(_BITS[i])
    return 0


@kernel_helper
def start_with_signs(codes: Ints, start: int, earliest: int) -> int:
    """Moves a word's start back over its quotation marks and signs. "<1%" is not "1%", nor ".5" "5"."""
    is_number = ord("0") <= codes[start] <= ord("9")
    signed = start
    while signed > earliest:
        code = codes[signed - 1]
        if mark_of(code) & (QUOTE | APOSTROPHE | CURRENCY) or code in _SIGNS:
            start -= start == signed
        elif not (is_number and code in _BEFORE_NUMBERS):
            break
        signed -= 1
    # Without a space before it, a hyphen or a dot joins two words or ends one.
    if not signed or mark_of(codes[signed - 1]) == SPACE:
        start = signed
    return start - 2 if start - 2 >= earliest and codes[start - 2] == _OPENING_QUOTE else start


@kernel
def list_words(codes: Ints, starts: Ints, ends: Ints, flags: Ints, first: int, end: int) -> tuple[Ints, Ints]:
    words, gaps = np.empty(end - first, np.int32), np.empty(end - first, np.int32)
    count, gap, in_title = 0, 0, False
    for word in range(first, end):
        if word == first or not flags[word] & flags[word - 1] & IN_BRACKETS or in_title:
            for i in range(ends[word - 1] if word > first else max(0, starts[word] - 1), starts[word]):
                gap |= mark_of(codes[i])
                # Chinese puts the titles of works in brackets, and they are part of the sentence.
                in_title |= codes[i] in _TITLE_MARKS
        in_title &= flags[word] & IN_BRACKETS > 0
        if in_title or not flags[word] & (IN_BRACKETS | IN_DATELINE):
            if gap & HYPHEN and gap & SPACE:
                gap = gap & ~HYPHEN | DASH
            words[count], gaps[count] = word, gap if count else 0
            count, gap = count + 1, 0
    return words[:count], gaps[:count]
