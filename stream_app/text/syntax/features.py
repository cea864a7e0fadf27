"""What the network sees of a word: hashes of its spelling, its ends, its shape and the marks before it."""

import numpy as np

from stream_app.jit.compiler import Hashes, Ints, kernel, kernel_helper
from stream_app.text.analysis import ALL_CAPITALS, CAPITALIZED, HAS_DIGIT, IN_QUOTES, AnalyzedText
from stream_app.text.unicode.characters import FOLDS
from stream_app.text.unicode.folding import ADDEND, add_character, finish_hash

# The columns of a word's keys. A key of 0 stands for none, as for the fourth last letter of "the".
SHAPE, GAP, LANGUAGE, SPELLING = range(4)
_ENDINGS, _BEGINNINGS = 4, (1, 2, 5)
FEATURES = SPELLING + 1 + _ENDINGS + len(_BEGINNINGS)

_SHAPE_FLAGS = CAPITALIZED | ALL_CAPITALS | HAS_DIGIT | IN_QUOTES
_ZERO, _NINE = map(ord, "09")


def feature_keys(text: AnalyzedText, words: Ints, gaps: Ints, language: str) -> Hashes:
    """A row of keys for each of the words. A word of -1 has none, and parts two passages."""
    keys = np.zeros((len(words), FEATURES), np.uint64)
    code = int.from_bytes(language.encode())
    hash_words(text.codes, FOLDS, text.word_starts, text.word_ends, text.word_flags, words, gaps, code, keys)
    return keys


@kernel_helper
def _key(column: int, value: np.uint64) -> np.uint64:
    """32 bits, which is all that the files store."""
    return finish_hash(finish_hash(value + np.uint64(1)) + np.uint64(column)) >> np.uint64(32)


@kernel
def hash_words(
    codes: Ints, folds: Hashes, starts: Ints, ends: Ints, flags: Ints, words: Ints, gaps: Ints, language: int,
    keys: Hashes,
) -> None:  # fmt: skip
    for row in range(len(words)):
        if words[row] < 0:
            continue
        is_first = row == 0 or words[row - 1] < 0
        start, end, shape = starts[words[row]], ends[words[row]], flags[words[row]] & _SHAPE_FLAGS
        keys[row, SHAPE] = _key(SHAPE, np.uint64(shape << 4 | is_first << 3 | min(7, end - start)))
        keys[row, GAP] = _key(GAP, np.uint64(gaps[row]))
        keys[row, LANGUAGE] = _key(LANGUAGE, np.uint64(language))
        value, column = np.uint64(0), SPELLING + 1 + _ENDINGS
        for i in range(start, end):
            value = add_character(value, codes, folds, i)
            if i + 1 - start in _BEGINNINGS and i + 1 < end:
                keys[row, column] = _key(column, value)
                column += 1
        keys[row, SPELLING] = _key(SPELLING, value)
        value = np.uint64(0)
        for size in range(1, min(_ENDINGS + 1, end - start)):
            code = _ZERO if _ZERO <= codes[end - size] <= _NINE else codes[end - size]
            value = finish_hash(value + folds[code, ADDEND])
            keys[row, SPELLING + size] = _key(SPELLING + size, value)
