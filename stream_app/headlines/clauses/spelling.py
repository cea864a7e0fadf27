"""Turns the words that are kept into pieces of the source, with the commas that they still need."""

from typing import NamedTuple

from stream_app.headlines.clauses.table import Words
from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.syntax.labels import CCOMP, NMOD, NSUBJ, OBJ, OBL, XCOMP, bits
from stream_app.text.syntax.words import DASH, HYPHEN, SPACE, mark_of

_COMMA = ord(",")
_COMPLEMENTS = bits(NSUBJ, OBJ, OBL, NMOD, CCOMP, XCOMP)

# The columns of a piece: a comma or the like to put before it, or 0; a space, if 1; and its offsets.
MARK, SPACED, START, END = range(4)


class Room(NamedTuple):
    codes: Ints
    max_chars: int
    max_bytes: int


@kernel_helper
def byte_size(codes: Ints, start: int, end: int) -> int:
    size = 0
    for i in range(start, end):
        size += 1 + (codes[i] > 0x7F) + (codes[i] > 0x7FF) + (codes[i] > 0xFFFF)
    return size


@kernel_helper
def _pause_between(words: Words, before: int, after: int) -> int:
    """The mark that opens a phrase which starts at `after`, or closes one which ends at `before`."""
    word = after
    while words[word].depth and words[word].first > before:
        # In "voted, after a year, to sell", the second comma closes what was left out.
        is_closing = words[before + 1].pause > 0 and _COMPLEMENTS >> words[word].relation & 1
        first = words[word].first
        if words[word].parent < word and words[first].pause and (first == before + 1 or not is_closing):
            return int(words[first].pause)
        word = words[word].parent
    word = before
    while words[word].depth and words[word].last < after:
        is_fronted = words[word].parent > word and words[word].relation != NSUBJ
        is_inserted = words[word].parent < word and words[words[word].first].pause > 0
        if (is_fronted or is_inserted) and words[words[word].last + 1].pause:
            return int(words[words[word].last + 1].pause)
        word = words[word].parent
    return 0


@kernel_helper
def _is_stray(words: Words, before: int, paused: int) -> bool:
    """Whether a comma here ends a subject whose other comma is gone. The last one is before `paused`."""
    word = before
    while words[word].depth and words[word].relation != NSUBJ:
        word = words[word].parent
    had_comma, first = False, before
    for other in range(words[word].last, words[word].first - 1, -1):
        if words[other].shown and other > before:
            return False
        had_comma |= other > words[word].first and words[other].pause > 0
        first = other if words[other].shown else first
    return had_comma and paused <= first


@kernel_helper
def to_pieces(words: Words, pieces: Ints) -> int:
    """Fills a row for each run of words that the source has side by side. Returns their number."""
    count, before, gaps, paused = 0, -1, 0, -1
    for word in range(len(words)):
        gaps |= words[word].gap
        if not words[word].shown:
            continue
        mark, is_stray = 0, False
        if before >= 0:
            is_next = before == word - 1
            mark = words[word].pause if is_next else _pause_between(words, before, word)
            is_stray = mark > 0 and _is_stray(words, before, paused)
            mark = 0 if is_stray else mark
            paused = word if mark else paused
        if before < 0 or is_stray or words[word].number > words[before].number + 1:
            pieces[count, MARK] = _COMMA if mark_of(mark) & (DASH | HYPHEN) else mark
            pieces[count, SPACED] = before >= 0 and gaps & SPACE > 0
            pieces[count, START] = words[word].start
            count += 1
        pieces[count - 1, END], before, gaps = words[word].end, word, 0
    return count


@kernel_helper
def fits(room: Room, pieces: Ints) -> bool:
    chars = size = 0
    for row in range(len(pieces)):
        mark, spaced, start, end = (
            pieces[row, MARK],
            pieces[row, SPACED],
            pieces[row, START],
            pieces[row, END],
        )
        chars += (mark > 0) + spaced + end - start
        size += (
            (mark > 0) * byte_size(pieces[row], MARK, MARK + 1) + spaced + byte_size(room.codes, start, end)
        )
    return chars <= room.max_chars and size <= room.max_bytes
