"""Which spellings count as the same word, and a hash that agrees with that.

Each character acts on a running hash as `hash * factor + addend`, precomputed for all that it folds to.
An ignored character has (1, 0). An accent only adds, so the order of accents does not matter.
"""

import unicodedata
from typing import Any

import numpy as np
import regex

from stream_app.jit.compiler import Hashes, Ints, kernel_helper

FACTOR, ADDEND, WIDTH = range(3)
# A letter is 2 wide and a Hangul syllable 5, so a stem has five letters or two syllables.
STEM_WIDTH = 10

_MASK = 2**64 - 1
_MULTIPLIER = 0x9E3779B97F4A7C15
_SCRAMBLER = 0xBF58476D1CE4E5B9
_DOT_ABOVE, _SMALL_I = 0x307, ord("i")
_IGNORED = regex.compile(
    r"[\p{Default_Ignorable_Code_Point}'’ʼʻ\"”׳״՚-՜՞\u0640\u064b-\u065f\u0670[\p{Mn}&&[\u0591-\u061a\u06d6-\u06ed]]]"
    r"|(?<=i)\u0307",
    regex.V1,
)
# Letters that keyboards and publishers use for one another.
_VARIANTS = str.maketrans("ıیک\u0326٫٬\n\t", "iيك\u0327.,  ")
_OTHER_DIGIT = regex.compile(r"[\d--0-9]", regex.V1)


def fold(word: str) -> str:
    """The spelling that all forms of a word share."""
    return word.lower() if word.isascii() and word.isalnum() else unicodedata.normalize("NFC", _fold(word))


def _fold(word: str) -> str:
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", word).casefold())
    plain = _IGNORED.sub("", plain).translate(_VARIANTS)
    return str(_OTHER_DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0], digit[0])), plain))


def fold_block(block: str) -> Hashes:
    """The factor, addend and width of each character in a run of consecutive code points."""
    rows = np.empty((len(block), 3), np.uint64)
    rows[:] = _MULTIPLIER, 0, 2
    rows[:, ADDEND] = _scramble(np.arange(len(block), dtype=np.uint64) + ord(block[0]))
    if _fold(block) != block or regex.search(r"[\p{M}\p{Hangul}]", block):
        rows[:] = np.array([_action(_fold(character)) for character in block], np.uint64)
    return rows


def _action(folded: str) -> tuple[int, int, int]:
    factor, addend, width = 1, 0, 0
    for character in folded:
        if not unicodedata.combining(character):
            factor, addend = factor * _MULTIPLIER, addend * _MULTIPLIER
            width += 5 if "\u1100" <= character < "\u1160" else 0 if "\u1160" <= character < "\u1200" else 2
        addend += _scramble(ord(character))
    return factor & _MASK, addend & _MASK, width


def _scramble(code: Any) -> Any:
    spread = (code + 1) * _MULTIPLIER & _MASK
    return (spread ^ spread >> 32) * _SCRAMBLER & _MASK


@kernel_helper
def add_character(value: np.uint64, codes: Ints, folds: Hashes, i: int) -> np.uint64:
    code = np.uint32(codes[i])
    # The dot of a decomposed Turkish İ is no accent. A branch here would make numba count references.
    counts = np.uint64((code != _DOT_ABOVE) | (codes[i - 1] | 32 != _SMALL_I))
    return np.uint64(value * folds[code, FACTOR] + folds[code, ADDEND] * counts)


@kernel_helper
def finish_hash(value: np.uint64) -> np.uint64:
    value = (value ^ value >> np.uint64(32)) * np.uint64(_SCRAMBLER)
    return value ^ value >> np.uint64(29)


@kernel_helper
def hash_span(codes: Ints, folds: Hashes, start: int, end: int) -> np.uint64:
    value = np.uint64(0)
    for i in range(start, end):
        value = add_character(value, codes, folds, i)
    return finish_hash(value)
