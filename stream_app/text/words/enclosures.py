"""Pairs quotation marks and brackets. Which way a mark faces comes from its neighbours, not from a
language: » closes in French, opens in German and does both in Swedish."""

import numpy as np

from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.unicode.characters import (
    ANY_STOP,
    BLANK,
    CLOSES,
    DIGIT,
    INSIDE_BRACKETS,
    INSIDE_QUOTES,
    JOINS,
    LETTER,
    NEWLINE,
    OPENS,
    PAUSE,
    QUOTE,
    SCRIPT_SHIFT,
    UNSPACED,
)
from stream_app.text.unicode.scripts import HANGUL, HEBREW

_MAX_DEPTH = 8
_LONGEST_ASIDE = 400  # characters; a longer one is more likely two stray brackets
_BRACKET, _DOUBLE, _SINGLE, _ANGLE, _CORNER = range(5)
_SINGLES = tuple(map(ord, "'‘’‚‛＇"))
_ANGLES = tuple(map(ord, "«»‹›"))
_USUALLY_CLOSING = tuple(map(ord, "”’»›"))
_USUALLY_OPENING = tuple(map(ord, "“‘«‹„‚"))
_SQUARE, _CR, _LF = map(ord, "[\r\n")


@kernel_helper
def mark_enclosures(codes: Ints, kinds: Ints) -> None:
    """Set OPENS or CLOSES on quotation marks, and INSIDE_* between pairs."""
    opened, depth = np.empty((_MAX_DEPTH, 2), np.int32), 0  # the position and family of each open mark
    for i in range(len(codes) - 1):
        kind = kinds[i]
        if not kind & (QUOTE | OPENS | CLOSES | NEWLINE):
            continue
        if kind & NEWLINE:
            if kinds[i + 1] & NEWLINE and not (codes[i] == _CR and codes[i + 1] == _LF):
                depth = 0
            continue
        family = _family(codes[i], kind)
        partner = depth - 1
        while partner >= 0 and opened[partner, 1] != family:
            partner -= 1
        if not kind & (OPENS | CLOSES):
            partner_code = codes[opened[partner, 0]] if partner >= 0 else 0
            kind |= _facing(codes[i], family, kinds[i - 1], kinds[i + 1], partner_code)
            kinds[i] = kind
        if kind & CLOSES and partner >= 0:
            _enclose(codes, kinds, opened[partner, 0], i)
            depth = partner
        elif kind & OPENS and codes[i] != 0xBF and codes[i] != 0xA1:  # ¿ and ¡ have no closing bracket
            depth = partner if partner >= 0 and family != _BRACKET else min(depth, _MAX_DEPTH - 1)
            opened[depth, 0], opened[depth, 1] = i, family
            depth += 1


@kernel_helper
def _family(code: int, kind: int) -> int:
    if not kind & QUOTE:
        return _BRACKET
    if kind & (OPENS | CLOSES):
        return _CORNER
    return _SINGLE if code in _SINGLES else _ANGLE if code in _ANGLES else _DOUBLE


@kernel_helper
def _facing(code: int, family: int, before: int, after: int, partner: int) -> int:
    """OPENS, CLOSES, or 0 for an apostrophe or the mark in a Hebrew acronym."""
    if before & JOINS and after & LETTER and not (before | after) & (UNSPACED | BLANK):
        script = after >> SCRIPT_SHIFT
        if script == HEBREW or (family == _SINGLE and script != HANGUL):
            return 0
    free_before = before & (BLANK | OPENS)
    free_after = after & (BLANK | CLOSES | PAUSE | ANY_STOP)
    if free_before and not free_after:
        return OPENS
    if free_after and not free_before and not (before & PAUSE and code in _USUALLY_OPENING and not partner):
        return CLOSES
    if partner:
        return OPENS if code == partner and code in _USUALLY_OPENING else CLOSES
    return CLOSES if code in _USUALLY_CLOSING else OPENS


@kernel_helper
def _enclose(codes: Ints, kinds: Ints, start: int, end: int) -> None:
    inside = INSIDE_QUOTES if kinds[start] & QUOTE else INSIDE_BRACKETS if end - start < _LONGEST_ASIDE else 0
    shared = DIGIT
    for i in range(start + 1, end):
        kinds[i] |= inside
        shared &= kinds[i]
    if shared and codes[start] == _SQUARE and end - start <= 4 and not kinds[start - 1] & NEWLINE:
        for i in range(start + 1, end):  # a footnote number is no word
            kinds[i] &= ~(DIGIT | JOINS)
