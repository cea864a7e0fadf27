"""Whether a dot belongs to the word before it: an abbreviation, an initial or an ordinal."""

from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.analysis import ALL_CAPITALS, GLUED, IN_BRACKETS
from stream_app.text.language.lexicon import ABBREVIATION, BEFORE_NUMBER, COMMON, ENDING, PREFIX
from stream_app.text.unicode.characters import (
    DASH,
    DIGIT,
    DOT,
    LETTER,
    LOWER,
    NEWLINE,
    OPENS,
    PAUSE,
    SCRIPT_SHIFT,
    UNSPACED,
    UPPER,
    VOWEL,
)
from stream_app.text.unicode.scripts import HANGUL
from stream_app.text.words.tokenizer import END, FIRST, FLAGS, GAP, KINDS, LETTERS, LEXICON, START

_ROMAN_DIGITS = tuple(map(ord, "IVX"))
_LONGEST_REGION = 5  # letters
_LONGEST_AGENCY = 3  # words


@kernel_helper
def is_starter(words: Ints, word: int) -> bool:
    """Whether this is a capitalized function word, which is a sign that a sentence starts here."""
    is_initial = (words[LETTERS, word] == 1) & (words[GAP, word + 1] & DOT != 0)
    is_capital = (words[FIRST, word] & UPPER != 0) & (words[FLAGS, word] & ALL_CAPITALS == 0)
    return bool(is_capital & (words[LEXICON, word] & COMMON != 0) & ~is_initial)


@kernel_helper
def dot_ends_sentence(
    codes: Ints, words: Ints, first: int, last: int, ordinal_dot: bool, has_own_stop: bool
) -> bool:
    """Whether a single dot after the word `last` ends the sentence. No small letter follows the dot.

    `has_own_stop` says that the text ends its sentences with another mark, such as the danda.
    """
    kinds, letters, listed = words[KINDS, last], words[LETTERS, last], words[LEXICON, last]
    if not kinds & LETTER or _is_roman(codes, words[START, last], words[END, last]):
        if last == first and letters <= 3:
            return False  # the number of an item
        is_ordinal = ordinal_dot and letters <= 3 + 2 * (kinds & LETTER) and not words[FLAGS, last] & GLUED
        return not is_ordinal or is_starter(words, last + 1)
    if words[FIRST, last + 1] & DIGIT and listed & (BEFORE_NUMBER | ABBREVIATION):
        return False
    if kinds & (DIGIT | UNSPACED) | listed & ENDING:
        return True
    is_unit = last > first and words[FIRST, last - 1] & DIGIT != 0
    if kinds & (UPPER | LOWER):
        return not _ends_dateline(words, first, last) and _ends_after_cased_word(words, first, last, is_unit)
    is_short = letters <= 1 + 2 * has_own_stop and words[FIRST, last] >> SCRIPT_SHIFT != HANGUL
    is_abbreviated = (is_short or kinds & DOT) and not (is_unit or listed & COMMON)
    return not (is_abbreviated or listed & (PREFIX | ABBREVIATION))


@kernel_helper
def _is_roman(codes: Ints, start: int, end: int) -> bool:
    is_roman = end - start > 1
    for i in range(start, end):
        is_roman &= codes[i] in _ROMAN_DIGITS
    return is_roman


@kernel_helper
def _ends_dateline(words: Ints, first: int, last: int) -> bool:
    """As in "ELDON, Mo. (Wire) - The", where the dash opens neither a list item nor direct speech."""
    story = last + 1
    while story < min(last + 1 + _LONGEST_AGENCY, words.shape[1] - 1) and words[FLAGS, story] & IN_BRACKETS:
        story += 1
    if last == first or not words[GAP, story] & DASH or words[GAP, last + 1] & NEWLINE:
        return False
    kinds = words[KINDS, last]
    is_region = words[GAP, last] & PAUSE and kinds & (LOWER | DOT) and words[LETTERS, last] <= _LONGEST_REGION
    is_abbreviated = kinds & DOT or words[LEXICON, last] & ABBREVIATION
    return bool(is_region and (is_abbreviated or words[FLAGS, last - 1] & ALL_CAPITALS))


@kernel_helper
def _ends_after_cased_word(words: Ints, first: int, last: int, is_unit: bool) -> bool:
    kinds, letters, listed = words[KINDS, last], words[LETTERS, last], words[LEXICON, last]
    word = last + 1
    is_small = not kinds & (UPPER | DOT)
    if is_small and letters == 1:
        if words[LETTERS, word] <= 3 and words[GAP, word + 1] & DOT:
            return False  # "v. Chr."
        is_suffix = words[FLAGS, last] & GLUED and not words[GAP, last] & (DOT | OPENS)
        if is_suffix or is_unit or listed & (COMMON | PREFIX) == COMMON:
            return True
    # "MS" before a word in mixed case is an acronym, not "Ms".
    if listed & PREFIX and not (words[FLAGS, last] & ALL_CAPITALS and is_starter(words, word)):
        return False
    if is_unit and is_small and (letters <= 2 or not listed & ABBREVIATION):
        return True
    has_no_vowel = kinds & (VOWEL | LOWER) == LOWER and letters <= 4 and not listed & COMMON
    if letters == 1 or kinds & DOT | listed & ABBREVIATION or has_no_vowel:
        return last > first and is_starter(words, word)
    return True
