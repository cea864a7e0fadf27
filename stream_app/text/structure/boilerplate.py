"""Flags captions, credits, bylines and sentences that depend on the one before, by their opening words."""

from stream_app.jit.compiler import Hashes, Ints, kernel_helper
from stream_app.text.analysis import (
    BOILERPLATE,
    DANGLING_OPENER,
    ENDS_WITH_STOP,
    HAS_DIGIT,
    IN_DATELINE,
    LIST_ITEM,
)
from stream_app.text.language.lexicon import BYLINE, COMMON, CREDIT, NOTICE, OPENER, WordLists, listed_flags
from stream_app.text.sentences.splitter import COST_IN_WORDS, FIRST_WORD, OPENING, PARAGRAPH_NUMBER, ROLE
from stream_app.text.unicode.characters import DIGIT, LOWER, OPENS, UNSPACED, UPPER
from stream_app.text.unicode.folding import hash_span
from stream_app.text.words.tokenizer import END, FIRST, FLAGS, GAP, LEXICON, START

# These limits are in words.
_LONGEST_CUE, _LONGEST_CREDIT, _LONGEST_NOTICE, _LONGEST_CAPTION = 3, 10, 30, 50
_SEPARATORS = tuple(map(ord, ":：/|=©"))
_COPYRIGHT, _COLON = map(ord, "©:")


@kernel_helper
def mark_boilerplate(
    codes: Ints, folds: Hashes, words: Ints, sentences: Ints, lists: WordLists, column: int
) -> None:
    for sentence in range(sentences.shape[1] - 1):
        first, end = sentences[FIRST_WORD, sentence], sentences[FIRST_WORD, sentence + 1]
        while first < end and words[FLAGS, first] & IN_DATELINE:
            first += 1
        cue, after = words[LEXICON, first], first + 1
        for last in range(after, min(end, first + _LONGEST_CUE)):
            key = hash_span(codes, folds, words[START, first], words[END, last])
            listed = listed_flags(lists, key, column)
            if listed & (OPENER | CREDIT | NOTICE | BYLINE):
                cue, after = listed, last + 1
        role = sentences[ROLE, sentence] | DANGLING_OPENER * (cue & OPENER != 0 and first < end)
        is_address = sentences[COST_IN_WORDS, sentence] == 1 and end - first > 3
        is_bare = first == end or is_address or codes[sentences[OPENING, sentence]] == _COPYRIGHT
        if is_bare or _is_boilerplate(codes, words, first, after, end, cue, role):
            role |= BOILERPLATE
        sentences[ROLE, sentence] = role
        if _ends_with_credit(codes, words, first, end):
            _mark_caption(sentences, sentence)


@kernel_helper
def _is_label(codes: Ints, words: Ints, word: int) -> bool:
    """Whether a colon or the like follows the word."""
    end = words[END, word]
    return codes[end + (codes[end] <= 0x20 or codes[end] == 0xA0)] in _SEPARATORS


@kernel_helper
def _is_boilerplate(codes: Ints, words: Ints, first: int, after: int, end: int, cue: int, role: int) -> bool:
    """`cue` holds the lexicon's flags for the opening words `first:after`, or 0."""
    length = end - first
    if cue & (CREDIT | NOTICE) and length <= _LONGEST_NOTICE:
        is_phrase = after - first > 1 and not words[FIRST, first] & UNSPACED
        is_dated = cue & NOTICE and words[FIRST, first] & UPPER and words[FIRST, after] & DIGIT
        if after == end or is_phrase or is_dated or _is_label(codes, words, after - 1):
            return True
    if length > _LONGEST_CREDIT:
        return False
    small = capitals = numbers = times = 0
    for word in range(first, end):
        is_number = words[FLAGS, word] & HAS_DIGIT != 0
        numbers += is_number
        times += is_number & (codes[words[END, word] - 3] == _COLON)
        small += (words[FIRST, word] & LOWER != 0) & (words[LEXICON, word] & COMMON == 0)
        capitals += (words[FIRST, word] & UPPER != 0) & (word >= after)
    if role & (ENDS_WITH_STOP | LIST_ITEM):
        return bool((times and length <= 3) or (cue & BYLINE and capitals >= 2 and not small))
    if cue & (NOTICE | BYLINE) and small <= 1:
        return bool(capitals >= 2 or numbers or not words[FIRST, first] & (UPPER | LOWER))
    return small <= 2 and 2 * (numbers + times) >= length > 2


@kernel_helper
def _ends_with_credit(codes: Ints, words: Ints, first: int, end: int) -> bool:
    """As in "Photo: Agency", "(photo: Agency)" or "Photo by Name"."""
    for word in range(max(first, end - _LONGEST_CREDIT), end - 1):
        if words[LEXICON, word] & CREDIT:
            has_capitals = words[FIRST, word] & words[FIRST, end - 1] & UPPER
            names = has_capitals and not words[LEXICON, word + 2] & COMMON
            is_apart = word == first or words[GAP, word] & OPENS or names
            if is_apart and (_is_label(codes, words, word) or (names and words[LEXICON, word + 1] & BYLINE)):
                return True
    return False


@kernel_helper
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
