"""Finds sentence ends that no punctuation marks: in Thai, in transcripts, and after a repeated title."""

from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.analysis import AFTER_PAUSE, ALL_CAPITALS, CLOSED_CLASS, GLUED
from stream_app.text.language.lexicon import COMMON, CONTINUES, OPENER
from stream_app.text.sentences.line_breaks import PARAGRAPH, SENTENCE
from stream_app.text.unicode.characters import (
    ANY_STOP,
    CLOSES,
    DASH,
    LOWER,
    NEWLINE,
    OPENS,
    PAUSE,
    SCRIPT_SHIFT,
    SPACE,
    UNSPACED,
    UPPER,
)
from stream_app.text.unicode.scripts import THAI
from stream_app.text.words.tokenizer import BREAK, END, FIRST, FLAGS, GAP, LEXICON, START, TERM

# A sentence with more words than this is split. The first two limits apply if it has hardly any commas.
_LONGEST_WITHOUT_STOP, _LONGEST_WITHOUT_PAUSES, _LONGEST_SENTENCE = 50, 120, 250
_SHORTEST_PIECE, _LONGEST_PIECE = 14, 32
# In characters.
_SHORTEST_THAI, _SHORTEST_THAI_REST = 50, 25


@kernel_helper
def break_unpunctuated(words: Ints, count: int) -> None:
    _break_after_title(words, count)
    _break_thai(words, count)
    first = pauses = 0
    for word in range(1, count + 1):
        if word == count or words[BREAK, word]:
            length = word - first
            longest = _LONGEST_WITHOUT_PAUSES if words[GAP, word] & ANY_STOP else _LONGEST_WITHOUT_STOP
            if length > (longest if 30 * pauses < length else _LONGEST_SENTENCE):
                _break_into_pieces(words, first, word)
            first, pauses = word, 0
        else:
            pauses += words[FLAGS, word] & AFTER_PAUSE != 0


@kernel_helper
def _break_after_title(words: Ints, count: int) -> None:
    """The title's words follow the `count` words of the text."""
    size = words.shape[1] - 1 - count
    if size == 0 or size >= count:
        return
    for word in range(size):
        if words[TERM, word] != words[TERM, count + word]:
            return
    gap, kind = words[GAP, size], words[FIRST, size]
    opens_anew = kind & UPPER and (words[LEXICON, size] & COMMON or words[FLAGS, size] & ALL_CAPITALS)
    if (gap & NEWLINE and not kind & LOWER) or (size >= 4 and opens_anew and not gap & PAUSE and gap & SPACE):
        words[BREAK, size] = PARAGRAPH


@kernel_helper
def _break_thai(words: Ints, count: int) -> None:
    """Thai ends a sentence with a space, but also a clause, a name and a number."""
    first = 0
    for word in range(1, count):
        if words[BREAK, word]:
            first = word
        elif words[FIRST, word] >> SCRIPT_SHIFT == THAI and words[GAP, word] & SPACE:
            if (
                words[FIRST, word - 1] >> SCRIPT_SHIFT != THAI
                or words[GAP, word] & (PAUSE | DASH | OPENS | CLOSES | ANY_STOP | NEWLINE)
                or words[LEXICON, word] & CONTINUES
                or words[LEXICON, word - 1] & CLOSED_CLASS
            ):
                continue
            shortest = _SHORTEST_THAI // 2 if words[LEXICON, word] & OPENER else _SHORTEST_THAI
            ahead = word + 1
            while ahead < min(count, word + 12) and not words[BREAK, ahead]:
                ahead += 1
            rest = words[END, ahead - 1] - words[START, word]
            if words[START, word] - words[START, first] >= shortest and rest >= _SHORTEST_THAI_REST:
                words[BREAK, word] = SENTENCE
                first = word


@kernel_helper
def _break_into_pieces(words: Ints, first: int, end: int) -> None:
    while end - first > _LONGEST_PIECE:
        best, best_score = 0, -1
        for word in range(first + _SHORTEST_PIECE, min(first + _LONGEST_PIECE, end - _SHORTEST_PIECE) + 1):
            gap, listed = words[GAP, word], words[LEXICON, word]
            score = (
                32 * (not words[FLAGS, word] & GLUED or words[FIRST, word] & UNSPACED != 0)
                + 16 * (gap & (ANY_STOP | PAUSE | NEWLINE) != 0)
                + 8 * (gap & SPACE != 0)
                + 4 * (not words[LEXICON, word - 1] & (CLOSED_CLASS | OPENER))
                + 2 * (listed & OPENER != 0)
                + (listed & COMMON != 0)
            )
            if score >= best_score:
                best, best_score = word, score
        words[BREAK, best] = SENTENCE
        first = best
