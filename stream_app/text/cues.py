"""What a sentence's opening words give away: a caption, a credit, a byline, or a need for context."""

from stream_app.compiled import Hashes, Ints, kernel, step
from stream_app.text.analysis import (
    BOILERPLATE,
    DANGLING_OPENER,
    ENDS_WITH_STOP,
    GLUED,
    HAS_DIGIT,
    IN_BRACKETS,
    IN_DATELINE,
    LIST_ITEM,
)
from stream_app.text.characters import LOWER, OPENS, PAUSE, UNSPACED, UPPER
from stream_app.text.folding import hash_span
from stream_app.text.lexicon import BYLINE, COMMON, CREDIT, NOTICE, OPENER, Flags
from stream_app.text.sentences import COST_IN_WORDS, FIRST_WORD, OPENING, PARAGRAPH_NUMBER, ROLE
from stream_app.text.terms import find_slot
from stream_app.text.words import END, FIRST, FLAGS, GAP, KINDS, LISTED, START

# In words.
_LONGEST_CUE, _LONGEST_CREDIT, _LONGEST_NOTICE, _LONGEST_CAPTION = 3, 10, 30, 50
_SEPARATORS = tuple(map(ord, ":：/|=©"))
_COPYRIGHT, _COLON = map(ord, "©:")


@kernel
def mark_cues(
    codes: Ints,
    folds: Hashes,
    words: Ints,
    sentences: Ints,
    slots: Ints,
    keys: Hashes,
    listed: Flags,
    column: int,
) -> None:
    total = sentences.shape[1] - 1
    for sentence in range(total):
        first, end = sentences[FIRST_WORD, sentence] + 0, sentences[FIRST_WORD, sentence + 1] + 0
        while first < end and words[FLAGS, first] & IN_DATELINE:
            first += 1
        cue, after = 0, first + 1
        for last in range(first, min(end, first + _LONGEST_CUE)):
            key = hash_span(codes, folds, words[START, first] + 0, words[END, last] + 0)
            row = slots[find_slot(slots, keys, key)] - 1
            if row >= 0 and (last == first or listed[row, column] & (OPENER | CREDIT | NOTICE | BYLINE)):
                cue, after = listed[row, column] | 0, last + 1
        role = sentences[ROLE, sentence]
        if cue & OPENER and words[LISTED, first] & COMMON | after - first - 1:
            role |= DANGLING_OPENER
        is_address = sentences[COST_IN_WORDS, sentence] == 1 and end - first > 3
        if (
            first == end
            or is_address
            or codes[sentences[OPENING, sentence]] == _COPYRIGHT
            or _is_boilerplate(codes, words, first, after, end, cue, role)
        ):
            role |= BOILERPLATE
        sentences[ROLE, sentence] = role
        if end > first and _ends_with_credit(codes, words, first, end):
            _mark_caption(sentences, sentence)


@step
def _is_label(codes: Ints, words: Ints, after: int) -> bool:
    end = words[END, after - 1]
    return codes[end] in _SEPARATORS or (codes[end + 1] in _SEPARATORS and end + 1 < words[START, after])


@step
def _is_boilerplate(codes: Ints, words: Ints, first: int, after: int, end: int, cue: int, role: int) -> bool:
    length = end - first
    if length > _LONGEST_NOTICE:
        return False
    if cue & (CREDIT | NOTICE) and (after == end or _is_label(codes, words, after)):
        return True
    small = numbers = capitals = times = 0
    for word in range(after, end):
        small += words[FIRST, word] & LOWER != 0 and not words[LISTED, word] & COMMON
        capitals += words[FIRST, word] & UPPER != 0
    for word in range(first, end):
        numbers += words[FLAGS, word] & HAS_DIGIT != 0
        times += words[FLAGS, word] & HAS_DIGIT != 0 and codes[words[END, word] - 3] == _COLON
    is_fragment = not role & (ENDS_WITH_STOP | LIST_ITEM)
    is_phrase = after - first > 1 and not words[FIRST, first] & UNSPACED
    if cue & NOTICE and (is_phrase or (small <= 1 and (numbers or capitals) and length <= _LONGEST_CREDIT)):
        return True
    if length > _LONGEST_CREDIT:
        return False
    if (
        cue & BYLINE
        and small <= is_fragment
        and (capitals >= 2 or (is_fragment and length <= 5 and not numbers))
    ):
        return bool(is_fragment or words[KINDS, first] & LOWER)
    return bool(
        (times and length <= 3) or (is_fragment and small <= 2 and 5 * (numbers + times) >= 2 * length)
    )


@step
def _ends_with_credit(codes: Ints, words: Ints, first: int, end: int) -> bool:
    """As in "Photo: Agency" or "(Photo: Agency)"."""
    for word in range(max(first, end - _LONGEST_CREDIT), end):
        if words[LISTED, word] & CREDIT:
            is_aside = words[FLAGS, word] & words[FLAGS, end - 1] & IN_BRACKETS
            stands_apart = word == first or words[FIRST, word] & UPPER or words[GAP, word] & (OPENS | PAUSE)
            is_by = word + 2 < end and words[LISTED, word + 1] & BYLINE and words[FIRST, word + 2] & UPPER
            if stands_apart and (_is_label(codes, words, word + 1) or is_by):
                return True
            if is_aside and word == end - 1 and not words[FLAGS, word] & GLUED and words[GAP, end] == 0:
                return True
    return False


@step
def _mark_caption(sentences: Ints, credit: int) -> None:
    """A short paragraph that ends on a credit is a caption, unless it is the whole text."""
    total = sentences.shape[1] - 1
    paragraph = sentences[PARAGRAPH_NUMBER, credit]
    first = credit
    while first > max(0, credit - 3) and sentences[PARAGRAPH_NUMBER, first - 1] == paragraph:
        first -= 1
    is_last = credit + 1 == total or sentences[PARAGRAPH_NUMBER, credit + 1] != paragraph
    length = sentences[FIRST_WORD, credit + 1] - sentences[FIRST_WORD, first]
    if is_last and credit - first < min(3, total - 1) and length <= _LONGEST_CAPTION:
        for sentence in range(first, credit + 1):
            sentences[ROLE, sentence] |= BOILERPLATE
