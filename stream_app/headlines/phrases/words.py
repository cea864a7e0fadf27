"""Lays out the words that a headline may use: a column for each, and an edge around each sentence."""

import numpy as np

from stream_app.features.topic.collocations import HYPHENS, code_points, is_among, is_own_dot
from stream_app.features.topic.term_weights import is_hiragana
from stream_app.jit.compiler import Ints, kernel, kernel_helper
from stream_app.text.analysis import (
    BOILERPLATE,
    CAPITALIZED,
    DANGLING_OPENER,
    HEADING,
    IN_BRACKETS,
    IN_DATELINE,
    LIST_ITEM,
    NEGATION,
    QUESTION,
    QUOTED,
    UNSPACED_WORD,
    AnalyzedText,
)

# The rows of the table.
WORD = 0  # its number in the text; -1 at an edge
TERM = 1
FLAGS = 2  # the text's word flags
RANK = 3  # of its sentence among those in the table
FROM = 4  # offsets in the source, with a currency or percent sign
TO = 5
GAP = 6  # what parts it from the column before
MARK = 7  # the comma or colon in that gap, or 0
ROLE = 8
ASIDE = 9  # 1 if a headline can do without it: it says when, or who reported it
STAGE = 10  # how far the sentence has come: see clauses.py
_ROWS = 11

# The bits of GAP.
SPACED = 1
PAUSE = 2
STRONG = 4  # a colon, semicolon or dash
TIGHT = 8  # inside a hyphenated word or a fixed expression
ATTACHED = 16  # before a Japanese ending or particle
BROKEN = 32  # words in brackets were left out here
CUT_SHORT = 64  # the sentence goes on, but the table does not
INFLECTED = 256  # not of the gap: the word's own ending gave it its role
NEGATED_LATER = 128  # and the rest has a negation

SENTENCES = 2
_SEARCHED_SENTENCES = 40
_ENOUGH_WORDS = 20  # such a sentence needs no second, unless a negation makes it hard to cut
_MOST_WORDS = 120  # of one sentence
_COMMAS = code_points(",，、،፣၊")
_COLONS = code_points(";:；：؛፤፥–—―|")
_SIGNS = code_points("$€£¥₹₪₽₩%％٪‰°+−")
_SPACES = code_points(" \xa0\u202f\u3000")
_AFTER_MARKER = code_points(").）．、")  # of a list item
_TITLE_MARKS = code_points("《〈")


def lay_out(text: AnalyzedText) -> Ints:
    table = np.zeros((_ROWS, SENTENCES * (_MOST_WORDS + 1) + 1), np.int32)
    size = _fill(
        text.codes, text.sentence_flags, text.first_words, text.word_starts, text.word_ends, text.word_flags,
        text.terms, text.term_flags, table,
    )  # fmt: skip
    return table[:, :size].copy()


@kernel_helper
def _faults(flags: int, words: int, dateline_ends: bool) -> int:
    if words == 0 or flags & BOILERPLATE or dateline_ends:
        return 3
    if words < 4 or flags & (HEADING | LIST_ITEM | QUESTION):
        return 2
    return 1 if flags & (QUOTED | DANGLING_OPENER) else 0


@kernel
def _fill(
    codes: Ints, sentence_flags: Ints, first_words: Ints, starts: Ints, ends: Ints, flags: Ints, terms: Ints,
    term_flags: Ints, table: Ints,
) -> int:  # fmt: skip
    """Take the first sentences that can stand alone, or else the least bad. Returns the number of columns."""
    table[WORD, 0] = -1
    size, rank = 1, 0
    for allowed in range(4):
        for sentence in range(min(len(sentence_flags), _SEARCHED_SENTENCES)):
            first, end = first_words[sentence], first_words[sentence + 1]
            faults = _faults(
                sentence_flags[sentence], end - first, end > first and flags[end - 1] & IN_DATELINE > 0
            )
            # News leads with its main point, even when that opens on a quotation or on "this".
            if rank == SENTENCES or faults > allowed + (sentence == 0 and allowed == 0):
                continue
            if sentence_flags[sentence] & LIST_ITEM and end - first > 1 and ends[first] - starts[first] < 3:
                first += is_among(codes[ends[first]], _AFTER_MARKER)
            opening, gap, mark, in_title, is_negated = size, 0, 0, False, False
            for word in range(first, end):
                for i in range(ends[word - 1] if word > first else max(0, starts[word] - 1), starts[word]):
                    code = codes[i]
                    if code <= 0x20 or is_among(code, _SPACES):
                        gap |= SPACED
                    elif code == 0x5B:  # a footnote's number is no word
                        gap |= BROKEN
                    elif is_among(code, _TITLE_MARKS):
                        in_title = True
                    elif word > first and (
                        flags[word] & flags[word - 1] & IN_BRACKETS
                        or (i == ends[word - 1] and _is_inner_colon(codes, i))
                    ):
                        continue
                    elif (
                        is_among(code, _COMMAS) or is_among(code, _COLONS) or (code == 0x2D and gap & SPACED)
                    ):
                        gap, mark = gap | (PAUSE if is_among(code, _COMMAS) else PAUSE | STRONG), code
                in_title = in_title and flags[word] & IN_BRACKETS > 0
                if flags[word] & IN_DATELINE or (flags[word] & IN_BRACKETS and not in_title):
                    gap |= BROKEN
                    continue
                negates = term_flags[terms[word]] & NEGATION > 0
                is_negated |= negates
                if size - opening == _MOST_WORDS:
                    table[GAP, size] |= CUT_SHORT | NEGATED_LATER * negates
                    continue
                if is_hiragana(codes[starts[word]]) and not gap & PAUSE:
                    gap |= ATTACHED
                elif not gap and word > first:
                    between = codes[ends[word - 1]]
                    if (flags[word] | flags[word - 1]) & UNSPACED_WORD:
                        gap = TIGHT * is_among(between, HYPHENS)
                    elif between != 0x2E or not flags[word] & CAPITALIZED:  # not "6:40 a.m.Crews"
                        gap = TIGHT
                table[WORD, size], table[TERM, size], table[FLAGS, size] = word, terms[word], flags[word]
                table[RANK, size], table[GAP, size], table[MARK, size] = rank, gap, mark
                table[FROM, size], table[TO, size] = _with_signs(
                    codes, starts[word], ends[word], table[TO, size - 1]
                )
                size += 1
                gap = mark = 0
            if size > opening:
                table[WORD, size], table[RANK, size] = -1, rank
                size += 1
                rank += 1
                if size > _ENOUGH_WORDS and not is_negated:
                    return size
        if rank:
            break
    return size


@kernel_helper
def _is_inner_colon(codes: Ints, i: int) -> bool:
    """As before a Finnish or Swedish ending: EU:n, USA:s."""
    return bool(codes[i] == 0x3A and codes[i - 1] < 0x5B and 0x61 <= codes[i + 1] <= 0x7A)


@kernel_helper
def _with_signs(codes: Ints, start: int, end: int, taken: int) -> tuple[int, int]:
    """A number keeps its sign and its unit: -5, $3, 40%, 40 %. "U.S." keeps its dot."""
    if start > taken and (
        is_among(codes[start - 1], _SIGNS) or (codes[start - 1] == 0x2D and codes[start - 2] == 0x20)
    ):
        start -= 1
    if (
        end + 2 < len(codes)
        and is_among(codes[end], _SPACES)
        and is_among(codes[end + 1], _SIGNS)
        and codes[end + 2] < 0x30
    ):
        end += 1
    while end < len(codes) and (is_among(codes[end], _SIGNS) or is_own_dot(codes, start, end)):
        end += 1
    return start, end
