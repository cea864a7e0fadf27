"""Numbers the distinct words of a text."""

import numpy as np

from stream_app.jit.compiler import Hashes, Ints, kernel_helper
from stream_app.jit.hash_table import add, new_table
from stream_app.text.analysis import AnalyzedText
from stream_app.text.unicode.characters import DIGIT, PADDING
from stream_app.text.unicode.folding import STEM_WIDTH, WIDTH, add_character, finish_hash, fold
from stream_app.text.words.tokenizer import END, KINDS, START, TERM


def spellings(text: AnalyzedText) -> list[str]:
    """The folded spelling of every term."""
    source = text.source + PADDING + text.title
    return [fold(source[start:end]) for start, end in text.term_spans.tolist()]


@kernel_helper
def number_terms(codes: Ints, folds: Hashes, words: Ints) -> tuple[Hashes, Hashes, Ints]:
    """Fill the TERM row. Returns each term's hash, the hash of its first letters, and its stem."""
    table, stem_hashes = new_table(words.shape[1]), np.empty(words.shape[1], np.uint64)
    count = 0
    for word in range(words.shape[1] - 1):
        value = stem = width = np.uint64(0)
        for i in range(words[START, word], words[END, word]):
            value = add_character(value, codes, folds, i)
            width += folds[np.uint32(codes[i]), WIDTH]
            stem = value if width <= np.uint64(STEM_WIDTH) else stem
        key = finish_hash(value)
        words[TERM, word] = add(table, key, count)
        if words[TERM, word] == count:
            stem_hashes[count] = key if words[KINDS, word] & DIGIT or not stem else finish_hash(stem)
            count += 1
    by_stem, stems = new_table(count), np.empty(count, np.int32)
    for term in range(count):
        stems[term] = add(by_stem, stem_hashes[term], term)
    return table.keys[:count], stem_hashes[:count], stems
