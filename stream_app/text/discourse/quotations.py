"""Finds quotations that run over several sentences, and the sentence that says who is speaking."""

import numpy as np

from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.analysis import AFTER_PAUSE, ENDS_WITH_STOP, IN_QUOTES, NOT_STORY, TextArrays
from stream_app.text.discourse.cues import SPEECH
from stream_app.text.unicode.characters import (
    BLANK,
    CLOSES,
    DASH,
    DIGIT,
    INSIDE_BRACKETS,
    INSIDE_QUOTES,
    OPENS,
    QUOTE,
)

# Flags for each sentence.
CONTINUES = 1  # A quotation or a bracket is still open at its end.
UNMATCHED = 2  # It is part of a quotation whose start or end cannot be found.

_SINGLE_MARKS = tuple(map(ord, "'‘’‚‛＇"))
_LONGEST_GUESS = 5  # sentences of a quotation that has no closing mark


@kernel_helper
def find_quotations(text: TextArrays, cues: Ints) -> tuple[Ints, Ints]:
    """The flags of each sentence, and for each word whether it is quoted."""
    total = len(text.sentence_flags)
    flags, quoted = np.zeros(total, np.int32), np.zeros(len(text.terms), np.int32)
    depth = opened_in = opener = 0
    is_loose = False  # The latest mark to open had a space after it, as a stray apostrophe has.
    for sentence in range(total):
        start, end = text.sentence_starts[sentence], text.sentence_ends[sentence]
        if depth and text.paragraphs[sentence] != text.paragraphs[sentence - 1]:
            # Each further paragraph of a quotation may repeat the opening mark.
            if text.kinds[start] & QUOTE:
                start += 1
            elif not _closes_first(text, sentence):
                _mark_unmatched(text, flags, quoted, opened_in, sentence)
                depth = 0
        word = text.first_words[sentence]
        for i in range(start, end):
            if not text.kinds[np.uint32(i)] & (QUOTE | OPENS):
                continue
            word = _mark_words(text, quoted, word, i, depth, is_loose)
            if text.kinds[i] & OPENS:
                is_loose = text.kinds[i + 1] & BLANK != 0
            facing = _facing(text, i)
            if facing & OPENS:
                if depth and text.codes[i] == opener and opened_in < sentence:
                    _mark_unmatched(text, flags, quoted, opened_in, sentence)
                    depth = 0
                if not depth:
                    opened_in, opener = sentence, text.codes[i]
                depth += 1
            elif facing & CLOSES:
                flags[sentence] |= UNMATCHED * (depth == 0 and not text.kinds[i - 1] & DIGIT)
                depth = max(0, depth - 1)
        _mark_words(text, quoted, word, end, depth, is_loose)
        if depth or (text.kinds[end] & (INSIDE_QUOTES | INSIDE_BRACKETS) and not is_loose):
            flags[sentence] |= CONTINUES
    if depth:
        _mark_unmatched(text, flags, quoted, opened_in, total)
    sentence = 0
    while sentence < total:
        sentence = _mark_dash_quotation(text, cues, sentence, flags, quoted) + 1
    flags[-1] &= ~CONTINUES
    return flags, quoted


@kernel_helper
def _mark_words(text: TextArrays, quoted: Ints, word: int, end: int, depth: int, is_loose: bool) -> int:
    """Mark the words from `word` that start before the character `end`, and return the next."""
    while word < len(quoted) and text.word_starts[word] < end:
        quoted[word] = depth > 0 or (text.word_flags[word] & IN_QUOTES != 0 and not is_loose)
        word += 1
    return word


@kernel_helper
def _facing(text: TextArrays, i: int) -> int:
    """OPENS or CLOSES for a quotation mark. Single marks count only in pairs, being apostrophes too."""
    kind = text.kinds[i]
    return int(kind) if kind & QUOTE and text.codes[i] not in _SINGLE_MARKS else 0


@kernel_helper
def _closes_first(text: TextArrays, sentence: int) -> bool:
    """Whether the first mark of the paragraph that starts here is a closing one."""
    for each in range(sentence, len(text.paragraphs)):
        if text.paragraphs[each] != text.paragraphs[sentence]:
            break
        for i in range(text.sentence_starts[each], text.sentence_ends[each]):
            if _facing(text, i) & (OPENS | CLOSES):
                return bool(text.kinds[i] & CLOSES)
    return False


@kernel_helper
def _mark_unmatched(text: TextArrays, flags: Ints, quoted: Ints, first: int, end: int) -> None:
    """A quotation that never closes spoils a few sentences, not the whole rest of a text."""
    for sentence in range(first, end):
        flags[sentence] = UNMATCHED * (sentence < first + _LONGEST_GUESS)
    for word in range(text.first_words[first], text.first_words[end]):
        quoted[word] = 0


@kernel_helper
def _mark_dash_quotation(text: TextArrays, cues: Ints, first: int, flags: Ints, quoted: Ints) -> int:
    """Speech after a dash runs to "…, she said" or the paragraph's end. Returns its last sentence."""
    if not _opens_with_dash(text, first):
        return first
    last = first
    while _attribution(text, cues, last) == text.first_words[last + 1]:
        following = last + 1
        if following == len(flags) or text.paragraphs[following] != text.paragraphs[first]:
            break
        if _opens_with_dash(text, following) or following - first == _LONGEST_GUESS:
            break
        flags[last] |= CONTINUES
        last = following
    for word in range(text.first_words[first], _attribution(text, cues, last)):
        quoted[word] = 1
    return last


@kernel_helper
def _opens_with_dash(text: TextArrays, sentence: int) -> bool:
    is_prose = text.sentence_flags[sentence] & (ENDS_WITH_STOP | NOT_STORY) == ENDS_WITH_STOP
    return bool(is_prose and text.kinds[text.sentence_starts[sentence]] & DASH)


@kernel_helper
def _attribution(text: TextArrays, cues: Ints, sentence: int) -> int:
    """The first word of a clause such as ", says the mayor", or the word after the sentence."""
    first, end = text.first_words[sentence], text.first_words[sentence + 1]
    clause = first
    for word in range(first + 1, end):
        clause = word if text.word_flags[word] & AFTER_PAUSE else clause
        if cues[word] & SPEECH and first < clause >= word - 4:
            return int(clause)
    return int(end)
