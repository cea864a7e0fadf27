"""Features of a sentence's place, length and form."""

import numpy as np

from stream_app.jit.compiler import Floats, Ints, kernel
from stream_app.text.analysis import (
    BOILERPLATE,
    CAPITALIZED,
    DANGLING_OPENER,
    ENDS_WITH_STOP,
    HAS_DIGIT,
    HEADING,
    IN_QUOTES,
    QUESTION,
    AnalyzedText,
    TextArrays,
)

MEAD_LENGTH_CUTOFF = 9


def position_and_length(text: AnalyzedText) -> Floats:
    """POS_F, POS_L, POS_B, LEN_W and LEN_CH (Last and Litvak, section 2.2)."""
    place = np.arange(1.0, len(text.budget_words) + 1)
    from_edge = np.minimum(place, place[::-1])
    return np.array([1 / place, place, 1 / from_edge, text.budget_words, text.budget_chars])


@kernel
def form(text: TextArrays, paragraphs: Ints, words: Ints) -> Floats:
    """PAR_F, PAR_POS, LEN_MIN, QUOTE, NUMBERS, NAMES, QUESTION, DANGLING and NOT_PROSE."""
    flags, first_words, word_flags = text.sentence_flags, text.first_words, text.word_flags
    out = np.zeros((9, len(flags)))
    in_paragraph = 0
    for index in range(len(flags)):
        in_paragraph = in_paragraph + 1 if index and paragraphs[index] == paragraphs[index - 1] else 1
        out[0, index] = 1 / in_paragraph
        out[1, index] = 1 / (paragraphs[index] + 1)
        out[2, index] = words[index] >= MEAD_LENGTH_CUTOFF
        first, last = first_words[index], first_words[index + 1]
        quoted = numbers = names = 0
        for word in range(first, last):
            quoted += word_flags[word] & IN_QUOTES != 0
            numbers += word_flags[word] & HAS_DIGIT != 0
            names += word_flags[word] & CAPITALIZED != 0 and word > first
        size = max(1, last - first)
        out[3, index], out[4, index], out[5, index] = quoted / size, numbers / size, names / size
        out[6, index] = flags[index] & QUESTION != 0
        out[7, index] = flags[index] & DANGLING_OPENER != 0
        out[8, index] = flags[index] & (HEADING | BOILERPLATE | ENDS_WITH_STOP) != ENDS_WITH_STOP
    return out
