"""Whether a line break ends a sentence, or only wraps it."""

from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.analysis import ALL_CAPITALS, CLOSED_CLASS
from stream_app.text.unicode.characters import (
    ANY_STOP,
    BLANK,
    BULLET,
    CLOSES,
    DASH,
    DIGIT,
    DOT,
    LOWER,
    NEWLINE,
    SPACE,
    UPPER,
)
from stream_app.text.words.tokenizer import BREAK, END, FIRST, FLAGS, GAP, KINDS, LETTERS, LEXICON, START

SENTENCE, PARAGRAPH = 1, 2  # the values of the BREAK row
_NARROWEST_WRAP, _WIDEST_WRAP = 20, 130
_CR, _LF, _PARAGRAPH_SEPARATOR, _EN_DASH = map(ord, "\r\n\u2029–")
_COMMAS = tuple(map(ord, ",，、،"))


@kernel_helper
def break_at_lines(codes: Ints, kinds: Ints, words: Ints, count: int, lines: Ints) -> None:
    """Mark the line breaks that end a paragraph. `lines` is scratch space for the first word of each."""
    total = 1
    lines[0] = 0
    for word in range(1, count):
        if words[GAP, word] & NEWLINE:
            lines[total] = word
            total += 1
    lines[total] = count
    width = _wrap_width(codes, kinds, words, lines, total)
    for line in range(1, total):
        word = lines[line]
        length = words[START, word] - words[START, lines[line - 1]]
        next_length = words[END, lines[line + 1] - 1] - words[START, word]
        reach = length + words[END, word] - words[START, word]
        is_full = 0.8 * width <= reach and max(length, next_length) <= 1.4 * width
        if _line_breaks(codes, kinds, words, word) > 1:
            words[BREAK, word] = PARAGRAPH
        elif opens_item(codes, kinds, words, word):
            is_unfinished = is_full and words[LEXICON, word - 1] & CLOSED_CLASS
            if not is_unfinished or words[GAP, word] & (BULLET | DASH):
                words[BREAK, word] = PARAGRAPH
        elif not is_full and (words[BREAK, word] or not _runs_on(codes, words, word, length)):
            words[BREAK, word] = PARAGRAPH


@kernel_helper
def _wrap_width(codes: Ints, kinds: Ints, words: Ints, lines: Ints, total: int) -> float:
    """The mean length of the lines that plainly stop in mid-sentence, or 0 if there is none."""
    summed = wrapped = 0
    for line in range(1, total):
        word = lines[line]
        length = words[START, word] - words[START, lines[line - 1]]
        next_length = words[END, lines[line + 1] - 1] - words[START, word]
        is_shouted = words[FLAGS, word] & words[FLAGS, word - 1] & ALL_CAPITALS
        if (
            not words[GAP, word] & (ANY_STOP | BULLET | DASH)
            and (is_shouted or not words[FIRST, word] & (UPPER | DIGIT))
            and _NARROWEST_WRAP <= length <= _WIDEST_WRAP
            and next_length <= 1.4 * length
            and _line_breaks(codes, kinds, words, word) == 1
        ):
            summed += length
            wrapped += 1
    return summed / max(wrapped, 1)


@kernel_helper
def _line_breaks(codes: Ints, kinds: Ints, words: Ints, word: int) -> int:
    breaks = 0
    for i in range(words[END, word - 1], words[START, word]):
        if kinds[i] & NEWLINE and not (codes[i] == _CR and kinds[i + 1] & NEWLINE and codes[i + 1] == _LF):
            breaks += 2 if codes[i] == _PARAGRAPH_SEPARATOR else 1
    return breaks


@kernel_helper
def _runs_on(codes: Ints, words: Ints, word: int, length: int) -> bool:
    if words[FIRST, word] & LOWER and not words[KINDS, word] & UPPER:
        return True
    last = word - 1
    is_unfinished = words[LEXICON, last] & CLOSED_CLASS and words[FIRST, last] & LOWER
    if words[GAP, word] & ANY_STOP:
        return False
    return bool(length >= _NARROWEST_WRAP and (is_unfinished or codes[words[END, last]] in _COMMAS))


@kernel_helper
def opens_item(codes: Ints, kinds: Ints, words: Ints, word: int) -> bool:
    """Whether a bullet stands before this word, or it is itself a marker such as "2." or "b)"."""
    i = words[START, word] - 1
    while i >= 0 and kinds[i] & BLANK and not kinds[i] & NEWLINE:
        i -= 1
    is_spaced = i < words[START, word] - 1
    if kinds[i] & BULLET and (is_spaced or codes[i] > 0x7F):
        return bool(kinds[i - 1] & BLANK)
    if kinds[i] & DASH and is_spaced and codes[i] <= _EN_DASH and kinds[i - 1] & BLANK:
        return True
    end = words[END, word]
    is_number = words[KINDS, word] & (DIGIT | UPPER | LOWER | DOT) == DIGIT and words[LETTERS, word] <= 2
    if is_number and kinds[end] & DOT:
        return bool(kinds[end + 1] & SPACE and not kinds[end + 1] & NEWLINE)
    return bool((is_number or words[LETTERS, word] == 1) and codes[end] == 0x29 and kinds[end] & CLOSES)
