"""The units that phrases are made of: words, and single letters in scripts without spaces.

A dictionary may split a Chinese or Thai name in one way alone and in another in a sentence.
"""

import numpy as np

from stream_app.jit.compiler import Hashes, Ints, at, kernel_helper
from stream_app.text.analysis import CAPITALIZED, UNSPACED_WORD
from stream_app.text.unicode.characters import (
    BULLET,
    CLOSES,
    DASH,
    DOT,
    FULL_STOP,
    NEWLINE,
    OPENS,
    PAUSE,
    QUOTE,
    SPACE,
    STOP,
)
from stream_app.text.unicode.folding import WIDTH
from stream_app.text.words import tokenizer
from stream_app.text.words.joined import is_ending, whole_word

# The columns of a token. WORD is its column in the tokenizer's table.
START, END, WORD, SENTENCE, FLAGS = range(5)

# A match collects these flags on its way, and each phrase names those that rule a match out.
# The first three describe the gap before a token.
PUNCTUATED = 1  # a comma, bracket, dash or the end of a sentence; quotation marks do not count
NEW_SENTENCE = 2
NO_AMPERSAND = 4
STARTS_INSIDE = 8  # of a word, such as the T of K&T
ENDS_INSIDE = 16
INFLECTED = 32  # a word before the last has an ending that the phrase lacks
LOWERCASE_FORM = 64  # the first word is inflected and in lower case
# The last three describe a match of one word.
CLOSED_WORD = 128  # an article, preposition or conjunction
LOWERCASE_CLOSED_WORD = 256
PLAIN_FUNCTION_WORD = 512  # such as "who" or "Us", and not in capitals
GAP_FLAGS = PUNCTUATED | NEW_SENTENCE | NO_AMPERSAND

# This one is about the token alone: it is an ending after an apostrophe or a colon.
ENDING = 1024

_AMPERSAND, _SPACE = map(ord, "& ")


@kernel_helper
def find_tokens(codes: Ints, folds: Hashes, words: Ints, first_words: Ints) -> Ints:
    """A row for each token. The words after the last sentence count as one more sentence."""
    size = 0
    for word in range(words.shape[1] - 1):
        is_unspaced = words[tokenizer.FLAGS, word] & UNSPACED_WORD
        size += words[tokenizer.END, word] - words[tokenizer.START, word] if is_unspaced else 1
    tokens = np.empty((size, 5), np.int32)
    return tokens[: _fill(tokens, codes, folds, words, first_words)]


@kernel_helper
def _fill(tokens: Ints, codes: Ints, folds: Hashes, words: Ints, first_words: Ints) -> int:
    starts, ends, word_flags = words[tokenizer.START], words[tokenizer.END], words[tokenizer.FLAGS]
    count = sentence = whole_end = 0
    last_part = -1
    for word in range(len(starts) - 1):
        while sentence + 1 < len(first_words) and first_words[sentence + 1] <= word:
            sentence += 1
        start, end, flags = at(starts, word), at(ends, word), NO_AMPERSAND
        # Most words follow a lone space or nothing, and need no closer look.
        gap = start - ends[word - 1] if word != first_words[sentence] else -1
        if gap != 0 and (gap != 1 or codes[start - 1] != _SPACE):
            flags = _gap_flags(codes, words, word, gap < 0)
            flags |= ENDING * is_ending(codes, starts, ends, word_flags, word)
        if word <= last_part and gap >= 0:
            flags |= STARTS_INSIDE
            tokens[count - 1, FLAGS] |= ENDS_INSIDE
        elif codes[end] != _SPACE or (end - start == 2 and word_flags[word] & CAPITALIZED):
            last_part, whole_end = whole_word(codes, starts, ends, word_flags, word)
        else:
            last_part = -1
        end = whole_end if word == last_part else end
        while start < end:
            place = next_letter(codes, folds, start, end) if word_flags[word] & UNSPACED_WORD else end
            # A Chinese name may stand anywhere, also inside a longer word.
            is_inside = place < end and not _is_han(codes[start])
            tokens[count, START], tokens[count, END], tokens[count, WORD] = start, place, word
            tokens[count, SENTENCE], tokens[count, FLAGS] = sentence, flags | ENDS_INSIDE * is_inside
            count, start, flags = count + 1, place, NO_AMPERSAND | STARTS_INSIDE * is_inside
    return count


@kernel_helper
def next_letter(codes: Ints, folds: Hashes, place: int, end: int) -> int:
    """The offset after one letter and its accents."""
    place += 1
    while place < end and not folds[codes[place], WIDTH]:
        place += 1
    return place


@kernel_helper
def _gap_flags(codes: Ints, words: Ints, word: int, opens_sentence: bool) -> int:
    gap, flags = words[tokenizer.GAP, word], NO_AMPERSAND | NEW_SENTENCE * opens_sentence
    for place in range(words[tokenizer.END, word - 1] if word else 0, words[tokenizer.START, word]):
        if codes[place] == _AMPERSAND:
            flags &= ~NO_AMPERSAND
    is_bracket = gap & (OPENS | CLOSES) and not gap & QUOTE
    is_stop = opens_sentence and gap & (DOT | NEWLINE)
    if gap & (PAUSE | STOP | FULL_STOP | BULLET) or (gap & DASH and gap & SPACE) or is_bracket or is_stop:
        flags |= PUNCTUATED
    return flags


@kernel_helper
def _is_han(code: int) -> bool:
    return 0x3400 <= code <= 0x9FFF or 0xF900 <= code <= 0xFAFF or 0x20000 <= code <= 0x3FFFF
