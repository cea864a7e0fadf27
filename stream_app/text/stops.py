"""Whether the punctuation between two words ends a sentence."""

from stream_app.compiled import Ints, kernel, step
from stream_app.text.analysis import ALL_CAPITALS, FUNCTION_WORD, GLUED, IN_BRACKETS, IN_QUOTES
from stream_app.text.characters import (
    ANY_STOP,
    ASKS,
    CLOSES,
    DASH,
    DIGIT,
    DOT,
    FULL_STOP,
    INSIDE_BRACKETS,
    LETTER,
    LOWER,
    NEWLINE,
    OPENS,
    PAUSE,
    SCRIPT_SHIFT,
    SPACE,
    STOP,
    UNSPACED,
    UPPER,
    VOWEL,
)
from stream_app.text.lexicon import ABBREVIATION, BEFORE_NUMBER, COMMON, CONTINUES, PREFIX
from stream_app.text.scripts import HAN, HANGUL, KATAKANA
from stream_app.text.words import BREAK, END, FIRST, FLAGS, GAP, KINDS, LETTERS, LISTED, START

_ELLIPSIS, _SEMICOLON, _ETHIOPIC_SPACE, _CORNER = map(ord, "…;፡「")
_ADDRESS_MARKS = tuple(map(ord, "/@\\_="))
_ROMAN_DIGITS = tuple(map(ord, "IVX"))
_LONGEST_ABBREVIATION = 6


@kernel
def apply_local_punctuation(codes: Ints, kinds: Ints, words: Ints, script: int, rules: Ints) -> None:
    """Give marks the meaning that they have next to this script: ";" asks in Greek, ":" stops in Armenian."""
    for word in range(1, words.shape[1]):
        if script != words[FIRST, word - 1] >> SCRIPT_SHIFT and (
            script != words[FIRST, word] >> SCRIPT_SHIFT and words[FIRST, word - 1] & LETTER
        ):
            continue
        gap = 0
        for i in range(words[END, word - 1], words[START, word]):
            code = codes[i]
            for rule in range(len(rules)):
                # One Ethiopic word space is only that; two stand in for the full stop.
                if code == rules[rule, 0] and (rules[rule, 1] != FULL_STOP or code == codes[i - 1]):
                    kinds[i] = kinds[i] & ~(ANY_STOP | PAUSE) | rules[rule, 1] | ASKS * (code == _SEMICOLON)
            gap |= kinds[i]
        words[GAP, word] = gap


@kernel
def break_at_stops(codes: Ints, kinds: Ints, words: Ints, count: int, ordinal_dot: bool) -> None:
    first = 0
    for word in range(1, count):
        if words[GAP, word] & ANY_STOP and _ends_sentence(codes, kinds, words, first, word, ordinal_dot):
            words[BREAK, word] = 1
            first = word
        elif words[GAP, word] & NEWLINE and words[FIRST, word] & DIGIT:
            first = word  # it may number an item


@step
def _ends_sentence(codes: Ints, kinds: Ints, words: Ints, first: int, word: int, ordinal_dot: bool) -> bool:
    """`first` opens the current sentence, and `word` would open the next."""
    last = word - 1
    at = words[END, last] + 0
    while not kinds[at] & ANY_STOP:
        at += 1
    stops = after = dots = 0
    for i in range(at, words[START, word]):
        if kinds[i] & ANY_STOP and not after & OPENS:
            stops |= kinds[i]
            dots += 3 if codes[i] == _ELLIPSIS else 1 if kinds[i] & DOT else 0
            after = 0
        else:
            after |= kinds[i]
    before, following = words[FIRST, last], words[FIRST, word]
    is_starter = _is_starter(words, word)
    if after & PAUSE or kinds[at - 1] & OPENS:
        return False
    if kinds[at] & INSIDE_BRACKETS and not words[FLAGS, first] & IN_BRACKETS:
        is_short = stops & FULL_STOP and last - first < 8
        return bool(after & CLOSES and not following & INSIDE_BRACKETS and is_starter and not is_short)
    if after & CLOSES and words[LISTED, word] & CONTINUES and not after & NEWLINE:
        return False
    is_ideographic = HAN <= before >> SCRIPT_SHIFT <= KATAKANA or HAN <= following >> SCRIPT_SHIFT <= KATAKANA
    if (
        is_ideographic
        and words[FLAGS, last] & words[FLAGS, word] & IN_QUOTES
        and not after & CLOSES
        and (
            not words[FLAGS, first] & IN_QUOTES
            and codes[words[START, word] - 1] != _CORNER
            and last - first < 60
        )
    ):
        return bool(after & NEWLINE)
    if stops & FULL_STOP:
        return True
    if is_ideographic and not after & SPACE:
        return bool(dots < 2 and not after & CLOSES and (stops & STOP or before & following & UNSPACED))
    if not after & SPACE and not _is_missing_space(codes, kinds, words, word, after):
        return False
    if following & LOWER and not words[KINDS, word] & UPPER:
        return _ends_before_lowercase(words, first, last, after, dots)
    if dots > 1:
        return bool(following & UPPER and words[LETTERS, word] + (after & OPENS) > 0 and last > first)
    if stops & STOP:
        return bool(not (after & CLOSES and (after & DASH or not after & SPACE) and not following & UPPER))
    if at > words[END, last] and kinds[at - 1] & (CLOSES | SPACE) != SPACE:
        return True
    return _dot_ends_sentence(codes, words, first, last, after, ordinal_dot)


@step
def _is_starter(words: Ints, word: int) -> bool:
    """A function word with a capital, which only the start of a sentence explains."""
    is_initial = words[LETTERS, word] == 1 and words[GAP, word + 1] & DOT
    is_capital = words[FIRST, word] & UPPER and not words[FLAGS, word] & ALL_CAPITALS
    return bool(is_capital and words[LISTED, word] & COMMON and not is_initial)


@step
def _is_missing_space(codes: Ints, kinds: Ints, words: Ints, word: int, after: int) -> bool:
    """Tells "the town.The bridge" from addresses, file names and "ASP.Net"."""
    last = word - 1
    for near in range(max(1, word - 3), min(word + 3, words.shape[1])):
        if words[FLAGS, near] & GLUED and codes[words[START, near] - 1] in _ADDRESS_MARKS:
            return False
    if kinds[words[END, last]] & SPACE and words[GAP, word] & DOT and not words[GAP, word] & CLOSES:
        return False
    if words[FLAGS, word + 1] & GLUED and words[GAP, word + 1] & DOT and words[FIRST, word + 1] & LOWER:
        return False
    if not words[KINDS, word] & (UPPER | LOWER | DIGIT):
        is_hangul = words[FIRST, last] >> SCRIPT_SHIFT == HANGUL
        return bool(
            words[FIRST, last] & LETTER and words[LETTERS, last] > (1 if is_hangul else 3) and not after
        )
    if not words[FIRST, word] & UPPER:
        return False
    if words[FLAGS, word] & ALL_CAPITALS:
        return bool(words[FIRST, last] & LOWER and words[LETTERS, last] > 3 and words[LETTERS, word] > 3)
    return bool(words[LISTED, word] & FUNCTION_WORD or words[FIRST, last] & LOWER or words[LETTERS, word] > 3)


@step
def _ends_before_lowercase(words: Ints, first: int, last: int, after: int, dots: int) -> bool:
    """A small letter continues the sentence, unless the writer does without capitals."""
    if after & (CLOSES | DASH | OPENS) or dots > 1 or words[LISTED, last] & (PREFIX | ABBREVIATION):
        return False
    if dots == 0:
        return bool(words[FIRST, last] & LOWER)
    if words[KINDS, last] & (DOT | DIGIT) or not words[KINDS, last] & VOWEL or words[LETTERS, last] < 2:
        return False
    is_word = words[LISTED, last] & COMMON or words[LETTERS, last] > _LONGEST_ABBREVIATION
    return bool(
        is_word
        or words[FIRST, first] & LOWER
        or (words[LISTED, last + 1] & COMMON and words[LETTERS, last] > 3)
    )


@step
def _dot_ends_sentence(
    codes: Ints, words: Ints, first: int, last: int, after: int, ordinal_dot: bool
) -> bool:
    """One dot, straight after a word and before anything but a small letter."""
    kinds, letters, listed = words[KINDS, last], words[LETTERS, last], words[LISTED, last]
    following = words[FIRST, last + 1]
    is_starter = _is_starter(words, last + 1)
    if after & CLOSES and last > first:
        return True
    is_roman = letters <= 5
    for i in range(words[START, last], min(words[END, last], words[START, last] + 5)):
        is_roman = is_roman and codes[i] in _ROMAN_DIGITS
    if not kinds & LETTER or (is_roman and letters > 1):
        if last == first and (letters <= 3 or kinds & DOT):
            return False
        is_ordinal = ordinal_dot and (letters <= 3 or is_roman) and not words[FLAGS, last] & GLUED
        return is_starter or not is_ordinal
    is_unit = last > first and words[FIRST, last - 1] & DIGIT and not kinds & UPPER
    is_suffix = words[FLAGS, last] & GLUED and not words[GAP, last] & (DOT | OPENS) and letters == 1
    if kinds & DIGIT or (is_suffix and not kinds & UPPER):
        return True
    if (
        listed & PREFIX
        and not (is_unit and letters == 1)
        and not (letters == 2 and words[FLAGS, last] & ALL_CAPITALS and words[KINDS, last + 1] & LOWER)
    ):
        return False
    if following & DIGIT and listed & (BEFORE_NUMBER | ABBREVIATION):
        return False
    if not kinds & (UPPER | LOWER):
        is_initial = (letters == 1 or kinds & DOT) and words[FIRST, last] >> SCRIPT_SHIFT != HANGUL
        return bool(not listed & ABBREVIATION and (not is_initial or is_unit or listed & COMMON))
    if is_unit and following & UPPER and not kinds & DOT and (letters <= 2 or not listed & ABBREVIATION):
        return True
    if letters == 1 and kinds & LOWER and listed & COMMON and following & UPPER:
        return True
    has_no_vowel = not kinds & VOWEL and kinds & LOWER and letters <= 4 and not listed & COMMON
    if letters == 1 or kinds & DOT or listed & ABBREVIATION or has_no_vowel:
        return is_starter and last > first
    return True
