"""Splits a text into sentences, as a table with one column for each and one more for the end."""

import numpy as np

from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.sentences.line_breaks import PARAGRAPH, break_at_lines
from stream_app.text.sentences.sentence_ends import break_at_stops
from stream_app.text.sentences.unpunctuated import break_unpunctuated
from stream_app.text.unicode.characters import (
    ANY_STOP,
    BLANK,
    BULLET,
    CLOSES,
    DASH,
    MARK,
    NEWLINE,
    OPENS,
    PAUSE,
    SPACE,
    UNSPACED,
)
from stream_app.text.words.tokenizer import BREAK, END, FIRST, GAP, START, first_columns

# The rows of the table.
OPENING, CLOSING, FIRST_WORD, PARAGRAPH_NUMBER, COST_IN_WORDS, COST_IN_CHARACTERS, ROLE = range(7)
_DOT, _HYPHEN = map(ord, ".-")


@kernel_helper
def find_sentences(codes: Ints, kinds: Ints, words: Ints, count: int, length: int, ordinal_dot: bool) -> Ints:
    """The text has the first `count` words and the first `length` characters; the title has the rest."""
    break_at_stops(codes, kinds, words, count, ordinal_dot)
    break_at_lines(codes, kinds, words, count, np.empty(count + 2, np.int32))
    break_unpunctuated(words, count)
    room = np.empty((ROLE + 1, 2 * count + 3), np.int32)
    total = _lay_out(codes, kinds, words, count, length, room) if count else _whole_text(kinds, length, room)
    sentences = first_columns(room, total + 1)
    _measure(kinds, words, sentences)
    return sentences


@kernel_helper
def _whole_text(kinds: Ints, length: int, sentences: Ints) -> int:
    """A text without words is one sentence."""
    start, end = 0, length
    while start < end - 1 and kinds[start] & SPACE:
        start += 1
    while start < end - 1 and kinds[end - 1] & SPACE:
        end -= 1
    sentences[OPENING, 0], sentences[CLOSING, 0] = start, end
    sentences[FIRST_WORD, 0] = sentences[FIRST_WORD, 1] = sentences[PARAGRAPH_NUMBER, 0] = 0
    return 1


@kernel_helper
def _lay_out(codes: Ints, kinds: Ints, words: Ints, count: int, length: int, sentences: Ints) -> int:
    """Turn breaks between words into offsets. A line without a word, such as "---", is its own sentence."""
    total = start = first = paragraph = 0
    for word in range(count + 1):
        is_inner = 0 < word < count
        if is_inner and not words[BREAK, word]:
            continue
        low = words[END, word - 1] if word else 0
        high = words[START, word] if word < count else length
        # The sentence before ends at `end` and the next starts at `resume`: the gap's outer line breaks.
        end, resume = low, high
        while end < high and not kinds[end] & NEWLINE:
            end += 1
        while word < count and resume > low and not kinds[resume - 1] & NEWLINE:
            resume -= 1
        if is_inner and end == high:
            end = resume = _cut_between(codes, kinds, low, high)
        if word:
            total += _add(kinds, sentences, total, start, end, first, paragraph)
            paragraph += words[BREAK, word] == PARAGRAPH or word == count
        alone = _add(kinds, sentences, total, end if word else low, resume, word, paragraph)
        total, paragraph = total + alone, paragraph + alone
        start, first = resume, word
    sentences[FIRST_WORD, total] = count
    return total


@kernel_helper
def _cut_between(codes: Ints, kinds: Ints, low: int, high: int) -> int:
    """Where to split a gap. Marks attached to the next word, opening marks and dashes go with that word."""
    cut = high
    while cut > low and not kinds[cut - 1] & (SPACE | ANY_STOP | CLOSES | PAUSE):
        cut -= 1
    while cut > low and kinds[cut - 1] & (BLANK | OPENS | DASH | BULLET):
        cut -= 1
    if codes[cut - 1] == _DOT and codes[cut] == _HYPHEN and kinds[cut + 1] & SPACE:  # Spanish ".-"
        cut += 1
    while cut < high and kinds[cut] & MARK:
        cut += 1
    return cut


@kernel_helper
def _add(kinds: Ints, sentences: Ints, index: int, start: int, end: int, first: int, paragraph: int) -> int:
    """Record a sentence without the blanks around it. Returns 0 if nothing is left of it."""
    while start < end and kinds[start] & BLANK:
        start += 1
    while start < end and kinds[end - 1] & BLANK:
        end -= 1
    sentences[OPENING, index], sentences[CLOSING, index] = start, end
    sentences[FIRST_WORD, index], sentences[PARAGRAPH_NUMBER, index] = first, paragraph
    return 1 if start < end else 0


@kernel_helper
def _measure(kinds: Ints, words: Ints, sentences: Ints) -> None:
    for sentence in range(sentences.shape[1] - 1):
        visible = runs = 1
        for i in range(np.uint32(sentences[OPENING, sentence] + 1), np.uint32(sentences[CLOSING, sentence])):
            is_visible = kinds[i] & SPACE == 0
            visible += is_visible
            runs += is_visible & (kinds[np.uint32(i - 1)] & SPACE != 0)
        sentences[COST_IN_CHARACTERS, sentence] = visible + runs - 1
        for word in range(sentences[FIRST_WORD, sentence] + 1, sentences[FIRST_WORD, sentence + 1]):
            if (words[FIRST, word] | words[FIRST, word - 1]) & UNSPACED:
                runs += not words[GAP, word] & SPACE
        sentences[COST_IN_WORDS, sentence] = runs
