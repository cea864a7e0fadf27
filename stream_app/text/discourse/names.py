"""Finds names, and the sentence that introduces a person who is later called by surname alone."""

import numpy as np

from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.analysis import (
    AFTER_PAUSE,
    ALL_CAPITALS,
    CAPITALIZED,
    CLOSED_CLASS,
    FUNCTION_WORD,
    IN_BRACKETS,
    IN_DATELINE,
    NOT_STORY,
    SHORTENED,
    TextArrays,
)
from stream_app.text.discourse.cues import SPEECH

# Flags for each word.
NAME = 1
PERSON = 2  # the last word of a name that can be a person's

_SEEN_ALONE = -1


@kernel_helper
def find_names(text: TextArrays, cues: Ints) -> tuple[Ints, Ints]:
    """The flags of each word, and for a short name the sentence that gives it in full, else -1."""
    stems = text.stems
    flags, introductions = np.zeros(len(text.terms), np.int32), np.full(len(text.terms), -1, np.int32)
    # For each stem: its uses with a capital and without, away from the start of a sentence.
    upper, lower = np.zeros(len(stems), np.int32), np.zeros(len(stems), np.int32)
    for sentence in range(len(text.sentence_flags)):
        for word in range(text.first_words[sentence] + 1, text.first_words[sentence + 1]):
            is_upper = text.word_flags[word] & CAPITALIZED != 0
            upper[stems[text.terms[word]]] += is_upper and not text.sentence_flags[sentence] & NOT_STORY
            lower[text.terms[word]] += not is_upper
    introduced = np.zeros(len(stems), np.int32)  # the sentence plus one
    for sentence in range(len(text.sentence_flags)):
        first, end = text.first_words[sentence], text.first_words[sentence + 1]
        start, length = first, 0
        for word in range(first, first if text.sentence_flags[sentence] & NOT_STORY else end):
            term = text.terms[word]
            if not _is_capitalized(text, word):
                continue
            goes_on = (
                word + 1 < end
                and _is_capitalized(text, word + 1)
                and not text.word_flags[word + 1] & AFTER_PAUSE
            )
            if word == first and (
                lower[term] or not (upper[stems[term]] or goes_on or cues[min(word + 1, end - 1)] & SPEECH)
            ):
                continue
            flags[word] = NAME
            start = start if length else word
            length += 1
            if goes_on:
                continue
            # "Mr Rill" and "Rill" both need "Tom Rill".
            is_short = length == 1 or (length == 2 and text.term_flags[text.terms[start]] & SHORTENED != 0)
            known, is_defined = (
                introduced[stems[term]],
                text.word_flags[word] & (ALL_CAPITALS | IN_BRACKETS) == ALL_CAPITALS | IN_BRACKETS,
            )
            if is_short and known > 0 and not lower[term]:
                introductions[word] = known - 1
            elif not known:
                introduced[stems[term]] = sentence + 1 if not is_short or is_defined else _SEEN_ALONE
            after_preposition = start > first and text.term_flags[text.terms[start - 1]] & CLOSED_CLASS
            speaks = (start > first and cues[start - 1] & SPEECH) or (
                word + 1 < end and cues[word + 1] & SPEECH
            )
            if not text.word_flags[word] & ALL_CAPITALS and (
                speaks or not after_preposition or (is_short and known > 0)
            ):
                flags[word] |= PERSON
            length = 0
    return flags, introductions


@kernel_helper
def _is_capitalized(text: TextArrays, word: int) -> bool:
    is_function = text.term_flags[text.terms[word]] & FUNCTION_WORD
    return bool(text.word_flags[word] & (CAPITALIZED | IN_DATELINE) == CAPITALIZED and not is_function)
