"""Numbers the distinct words of a text."""

import numpy as np

from stream_app.jit.compiler import Hashes, Ints, kernel, kernel_helper
from stream_app.text.analysis import AnalyzedText
from stream_app.text.unicode.characters import DIGIT, FOLDS, PADDING
from stream_app.text.unicode.folding import STEM_WIDTH, WIDTH, add_character, finish_hash, fold
from stream_app.text.words.tokenizer import END, KINDS, START, TERM


def spellings(text: AnalyzedText) -> list[str]:
    """The folded spelling of every term."""
    source = text.source + PADDING + text.title
    return [fold(source[start:end]) for start, end in text.term_spans.tolist()]


def spelling(text: AnalyzedText, term: int) -> str:
    """The folded spelling of one term."""
    start, end = text.term_spans[term].tolist()
    shift = len(text.source) + len(PADDING)
    return fold(text.source[start:end] if start < shift else text.title[start - shift : end - shift])


def number_terms(codes: Ints, words: Ints) -> tuple[Hashes, Hashes]:
    """Fill the TERM row. Returns each term's hash and the hash of its first letters."""
    size = words.shape[1]
    hashes = np.empty((2, size), np.uint64)
    count = _number(codes, FOLDS, words, new_slots(size), hashes[0], hashes[1])
    return hashes[0, :count], hashes[1, :count]


def new_slots(size: int) -> Ints:
    """An empty hash table for `size` keys. A slot holds a key's index plus one."""
    return np.zeros(2 << size.bit_length(), np.int32)


@kernel_helper
def find_slot(slots: Ints, keys: Hashes, key: np.uint64) -> int:
    """The slot that holds `key`, or the free one where it belongs."""
    mask = len(slots) - 1
    slot = np.int64(key) & mask
    # A stride from the key's other half, so that words picked to share a slot do not share a chain.
    stride = np.int64(key) >> 32 | 1
    while slots[slot] and keys[slots[slot] - 1] != key:
        slot = slot + stride & mask
    return int(slot)


@kernel
def _number(codes: Ints, folds: Hashes, words: Ints, slots: Ints, hashes: Hashes, stems: Hashes) -> int:
    count = 0
    for word in range(words.shape[1] - 1):
        value = stem = width = np.uint64(0)
        for i in range(words[START, word], words[END, word]):
            value = add_character(value, codes, folds, i)
            width += folds[np.uint32(codes[i]), WIDTH]
            stem = value if width <= np.uint64(STEM_WIDTH) else stem
        key = finish_hash(value)
        slot = find_slot(slots, hashes, key)
        if not slots[slot]:
            hashes[count] = key
            stems[count] = key if words[KINDS, word] & DIGIT or not stem else finish_hash(stem)
            count += 1
            slots[slot] = count
        words[TERM, word] = slots[slot] - 1
    return count
