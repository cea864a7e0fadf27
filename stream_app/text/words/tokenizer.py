"""Finds words, as a table with one column for each word and one more for the end of the text."""

import numpy as np

from stream_app.jit.compiler import Ints, kernel, kernel_helper
from stream_app.text.analysis import (
    AFTER_PAUSE,
    ALL_CAPITALS,
    CAPITALIZED,
    GLUED,
    HAS_DIGIT,
    IN_BRACKETS,
    IN_QUOTES,
    INNER_CAPITAL,
    UNSPACED_WORD,
)
from stream_app.text.unicode.characters import (
    ANY_STOP,
    BLANK,
    CLOSES,
    DASH,
    DIGIT,
    DOT,
    INSIDE_BRACKETS,
    INSIDE_QUOTES,
    JOINS,
    LETTER,
    LOWER,
    MARK,
    OPENS,
    PAUSE,
    QUOTE,
    SCRIPT_SHIFT,
    SPACE,
    STARTS_WORD,
    UNSPACED,
    UPPER,
    read_characters,
)
from stream_app.text.unicode.scripts import CYRILLIC, HEBREW
from stream_app.text.words.dictionary import mark_dictionary_words
from stream_app.text.words.enclosures import mark_enclosures

# The rows of the table.
START = 0
END = 1
FLAGS = 2
TERM = 3
FIRST = 4  # the kind of the first character
KINDS = 5  # the kinds of all its characters together
GAP = 6  # likewise, of the characters between the previous word and this one
LETTERS = 7  # how many letters and digits it has
LEXICON = 8  # its flags in the language's word lists
BREAK = 9  # 1 if a sentence starts with it
_ROWS = 10

_NUMBER_SEPARATORS = tuple(map(ord, ".,:．：٫٬"))
_APOSTROPHES = tuple(map(ord, "'’＇"))
_GERSHAYIM = tuple(map(ord, '״"”'))
_EN_DASH, _MIDDLE_DOT, _N, _T, _L, _O = map(ord, "–·ntlO")


def find_words(padded: str) -> tuple[Ints, Ints, Ints]:
    """The code points, their kinds and the table of words, for a string that ends in PADDING."""
    codes, kinds, seen = read_characters(padded)
    if seen & UNSPACED:
        mark_dictionary_words(codes, kinds)
    return codes, kinds, _tabulate(codes, kinds, len(codes) if seen & UNSPACED else len(codes) // 2 + 1)


@kernel
def _tabulate(codes: Ints, kinds: Ints, most_words: int) -> Ints:
    mark_enclosures(codes, kinds)
    words = np.empty((_ROWS, most_words), np.int32)
    return first_columns(words, _scan(codes, kinds, words) + 1)


@kernel_helper
def first_columns(table: Ints, count: int) -> Ints:
    kept = np.empty((len(table), count), np.int32)
    for row in range(len(table)):
        for column in range(count):
            kept[row, column] = table[row, column]
    return kept


@kernel_helper
def _scan(codes: Ints, kinds: Ints, words: Ints) -> int:
    count = i = 0
    size = len(codes)
    while True:
        gap = 0
        while i < size and not kinds[i] & (LETTER | DIGIT):
            gap |= kinds[i]
            i += 1
        words[START, count] = words[END, count] = i
        words[GAP, count] = gap
        words[LEXICON, count] = words[BREAK, count] = 0
        if i == size:
            words[FLAGS, count] = words[FIRST, count] = words[KINDS, count] = words[LETTERS, count] = 0
            return count
        start, first = i, kinds[i]
        seen, letters, part = first, 1, 0
        while True:
            i += 1
            kind = kinds[i]
            if kind & (JOINS | STARTS_WORD) == JOINS:
                seen |= kind
                letters += kind & (LETTER | DIGIT) != 0
            elif kind & (SPACE | JOINS) or not _is_inside_word(codes, kinds, i, letters - part):
                break
            else:
                seen |= kind & DOT
                part = letters
        while kinds[i - 1] & BLANK:
            i -= 1
        words[END, count], words[FIRST, count], words[KINDS, count] = i, first, seen
        words[LETTERS, count] = letters
        words[FLAGS, count] = _flags(first, seen, letters, gap if start else gap | SPACE, codes[start - 1])
        count += 1


@kernel_helper
def _flags(first: int, seen: int, letters: int, gap: int, code_before: int) -> int:
    is_dash = gap & DASH and (gap & SPACE or code_before >= _EN_DASH)  # not a hyphen
    return (
        CAPITALIZED * (first & UPPER != 0)
        | ALL_CAPITALS * (seen & (UPPER | LOWER) == UPPER and letters > 1)
        | INNER_CAPITAL * ((first & LOWER != 0) & (seen & UPPER != 0))
        | HAS_DIGIT * (seen & DIGIT != 0)
        | IN_QUOTES * (first & INSIDE_QUOTES != 0)
        | IN_BRACKETS * (first & INSIDE_BRACKETS != 0)
        | UNSPACED_WORD * (first & UNSPACED != 0)
        | GLUED * (not gap & SPACE)
        | AFTER_PAUSE * (gap & (PAUSE | OPENS | CLOSES) | is_dash != 0)
    )


@kernel_helper
def _is_inside_word(codes: Ints, kinds: Ints, i: int, letters_before: int) -> bool:
    """Whether the mark at `i` holds a word together: 3.5, U.S, m.in, didn't, O'Neill, об'єкт, צה"ל."""
    code, before, after = codes[i], kinds[i - 1], kinds[i + 1]
    if before & after & DIGIT:
        return code in _NUMBER_SEPARATORS
    if not after & LETTER or (before | after) & (UNSPACED | DIGIT | ANY_STOP):
        return False
    is_last = not kinds[i + 2] & (LETTER | DIGIT)
    if kinds[i] & DOT:
        end = i + 2
        while end < i + 4 and kinds[end] & JOINS:
            end += 1
        is_compound = letters_before <= 2 and kinds[end] & DOT and (is_last or after & LOWER)
        return bool(is_compound or (letters_before == 1 and is_last and not kinds[i + 2] & QUOTE))
    script = after >> SCRIPT_SHIFT
    if code in _GERSHAYIM:
        # Before the last letter or a plural ending; further left, it opens a quotation after a prefix.
        return bool(script == HEBREW and (is_last or letters_before > 1 or kinds[i + 2] & MARK))
    previous, following = codes[i - 1], codes[i + 1] | 32
    if code in _APOSTROPHES:
        if script in (HEBREW, CYRILLIC) or (letters_before == 1 and previous == _O):
            return True
        return bool(previous | 32 == _N and following == _T and is_last)
    return bool(code == _MIDDLE_DOT and previous | 32 == _L and following == _L)
