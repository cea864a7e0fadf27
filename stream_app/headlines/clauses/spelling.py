"""Turns the words that are kept into pieces of the source, with the commas that they still need."""

from typing import NamedTuple

from stream_app.headlines.clauses.clause import Clause
from stream_app.headlines.clauses.opening import Opening
from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.syntax.labels import CCOMP, NMOD, NSUBJ, OBJ, OBL, XCOMP, bits
from stream_app.text.syntax.parser import Tree
from stream_app.text.syntax.words import DASH, HYPHEN, SPACE, mark_of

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
def _pause_between(opening: Opening, tree: Tree, clause: Clause, before: int, after: int) -> int:
    """The mark that opens a phrase which starts at `after`, or closes one which ends at `before`."""
    word = after
    while clause.depths[word] and clause.firsts[word] > before:
        # In "voted, after a year, to sell", the second comma closes what was left out.
        is_closing = opening.pauses[before + 1] > 0 and _COMPLEMENTS >> tree.relations[word] & 1
        if clause.heads[word] < word and opening.pauses[clause.firsts[word]] and not is_closing:
            return int(opening.pauses[clause.firsts[word]])
        word = clause.heads[word]
    word = before
    while clause.depths[word] and clause.lasts[word] < after:
        is_fronted = clause.heads[word] > word and tree.relations[word] != NSUBJ
        is_inserted = clause.heads[word] < word and opening.pauses[clause.firsts[word]] > 0
        if (is_fronted or is_inserted) and opening.pauses[clause.lasts[word] + 1]:
            return int(opening.pauses[clause.lasts[word] + 1])
        word = clause.heads[word]
    return 0


@kernel_helper
def _is_stray(opening: Opening, tree: Tree, clause: Clause, shown: Ints, before: int, paused: int) -> bool:
    """Whether a comma here ends a subject whose other comma is gone. The last one is before `paused`."""
    word = before
    while clause.depths[word] and tree.relations[word] != NSUBJ:
        word = clause.heads[word]
    had_comma, first = False, before
    for other in range(clause.lasts[word], clause.firsts[word] - 1, -1):
        if shown[other] and other > before:
            return False
        had_comma |= other > clause.firsts[word] and opening.pauses[other] > 0
        first = other if shown[other] else first
    return had_comma and paused <= first


@kernel_helper
def to_pieces(opening: Opening, tree: Tree, clause: Clause, shown: Ints, pieces: Ints) -> int:
    """Fills a row for each run of words that the source has side by side. Returns their number."""
    count, before, gaps, paused = 0, -1, 0, -1
    for word in range(len(shown)):
        gaps |= opening.gaps[word]
        if not shown[word]:
            continue
        mark, is_stray = 0, False
        if before >= 0:
            is_next = before == word - 1
            mark = opening.pauses[word] if is_next else _pause_between(opening, tree, clause, before, word)
            is_stray = mark > 0 and _is_stray(opening, tree, clause, shown, before, paused)
            mark = 0 if is_stray else mark
            paused = word if mark else paused
        if before < 0 or is_stray or opening.words[word] > opening.words[before] + 1:
            pieces[count, MARK] = ord(",") if mark_of(mark) & (DASH | HYPHEN) else mark
            pieces[count, SPACED] = before >= 0 and gaps & SPACE > 0
            pieces[count, START] = opening.starts[word]
            count += 1
        pieces[count - 1, END], before, gaps = opening.ends[word], word, 0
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
