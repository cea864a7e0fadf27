"""Finds any of many phrases in a text, in one pass, with a hash table of their beginnings.

It works on letters rather than terms, because a name is often only part of a word: in Chinese, before a
Korean particle, or after a Hebrew or Arabic prefix.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stream_app.jit.compiler import Hashes, Ints, kernel, kernel_helper
from stream_app.jit.hash_table import HashTable, add, find, new_table
from stream_app.text.analysis import UNSPACED_WORD, AnalyzedText
from stream_app.text.unicode.characters import FOLDS, PADDING
from stream_app.text.unicode.folding import WIDTH, add_character, hash_span
from stream_app.text.words.tokenizer import END, FLAGS, START, find_words

# The columns of a match.
PHRASE, SENTENCE, WORD, FROM, TO = range(5)

_PREFIX_LETTERS = tuple(map(ord, "והבלמשכوفبلكا"))
_HEBREW = 0x5D0  # scripts below this code point match whole words, so one look-up rules most words out
_MAX_PREFIX, _MIN_STEM = 4, 3
_SEED, _WORD_GAP = np.uint64(0x2545F4914F6CDD1D), np.uint64(0x9FB21C651E98DF25)


class Words(NamedTuple):
    codes: Ints
    starts: Ints
    ends: Ints
    flags: Ints


class PhraseIndex(NamedTuple):
    table: HashTable  # every beginning of every phrase, and the hash of each phrase's first word
    # For each row, the number plus one of the phrase that ends there: exactly, or with any ending.
    whole: Ints
    open_ended: Ints
    has_stems: bool  # whether a phrase's first word may have any ending


def index_phrases(phrases: Sequence[str]) -> PhraseIndex:
    """A phrase that ends in * matches any ending of its last word."""
    codes, _, table = find_words(PADDING.join(phrases) + PADDING)
    offsets = np.cumsum([0, *(len(phrase) + len(PADDING) for phrase in phrases)])
    first_words = np.searchsorted(table[START, :-1], offsets).astype(np.int32)
    stars = np.array([phrase.endswith("*") for phrase in phrases], np.int32)
    has_stems = bool(stars[np.diff(first_words) == 1].any())
    size = len(codes)
    index = PhraseIndex(new_table(size), np.zeros(size, np.int32), np.zeros(size, np.int32), has_stems)
    _insert(index, Words(codes, table[START], table[END], table[FLAGS]), FOLDS, first_words, stars)
    return index


def find_phrases(index: PhraseIndex, text: AnalyzedText) -> Ints:
    """A row for each match, by position."""
    words = Words(text.codes, text.word_starts, text.word_ends, text.word_flags)
    hashes = text.term_hashes.take(text.terms)
    matches = np.empty((64, 5), np.int32)
    while (count := _scan(index, words, FOLDS, text.first_words, hashes, matches)) > len(matches):
        matches = np.empty((count, 5), np.int32)
    return matches[:count]


@kernel_helper
def _read_letter(words: Words, folds: Hashes, place: int, end: int, key: np.uint64) -> tuple[int, np.uint64]:
    """Add one letter and its accents to the running hash."""
    while True:
        key = add_character(key, words.codes, folds, place)
        place += 1
        if place == end or folds[words.codes[place], WIDTH]:
            return place, key


@kernel_helper
def _cross_gap(words: Words, word: int, key: np.uint64) -> np.uint64:
    """Add a word boundary to the hash, except in scripts without spaces, where boundaries vary."""
    return key if (words.flags[word] | words.flags[word - 1]) & UNSPACED_WORD else key * _WORD_GAP


@kernel
def _insert(index: PhraseIndex, words: Words, folds: Hashes, first_words: Ints, stars: Ints) -> None:
    unused = 0
    for phrase in range(len(stars)):
        key, row = _SEED, -1
        for word in range(first_words[phrase], first_words[phrase + 1]):
            if word > first_words[phrase]:
                key = _cross_gap(words, word, key)
            else:
                opener = hash_span(words.codes, folds, words.starts[word], words.ends[word])
                unused += add(index.table, opener, unused) == unused
            place = words.starts[word]
            while place < words.ends[word]:
                place, key = _read_letter(words, folds, place, words.ends[word], key)
                row = add(index.table, key, unused)
                unused += row == unused
        endings = index.open_ended if stars[phrase] else index.whole
        if row >= 0 and not endings[row]:
            endings[row] = phrase + 1


@kernel_helper
def _is_han(code: int) -> bool:
    return 0x3400 <= code <= 0x9FFF or 0xF900 <= code <= 0xFAFF or 0x20000 <= code <= 0x3FFFF


@kernel_helper
def _is_hangul(code: int) -> bool:
    return 0xAC00 <= code <= 0xD7A3 or 0x1100 <= code <= 0x11FF


@kernel
def _scan(
    index: PhraseIndex, words: Words, folds: Hashes, first_words: Ints, hashes: Hashes, matches: Ints
) -> int:
    """Returns the number of matches, of which `matches` holds as many as fit."""
    count = 0
    for sentence in range(len(first_words) - 1):
        for first in range(first_words[sentence], first_words[sentence + 1]):
            start, prefix = words.starts[first], 0
            is_whole = words.codes[start] < _HEBREW and not index.has_stems
            if is_whole and find(index.table, hashes[first]) < 0:
                continue
            while start < words.ends[first]:
                word, place, key = first, start, _SEED
                while word < first_words[sentence + 1]:
                    code, end = words.codes[place], words.ends[word]
                    place, key = _read_letter(words, folds, place, end, key)
                    row = find(index.table, key)
                    if row < 0:
                        break
                    may_end = place == end or _is_han(code) or _is_hangul(code)
                    for is_open in range(2):
                        phrase = index.open_ended[row] if is_open else index.whole[row] * may_end
                        if phrase and count < len(matches):
                            match = matches[count]
                            match[PHRASE], match[SENTENCE], match[WORD] = phrase - 1, sentence, first
                            match[FROM], match[TO] = start, end if is_open else place
                        count += phrase > 0
                    if place == end:
                        word += 1
                        if word < len(words.starts):
                            place, key = words.starts[word], _cross_gap(words, word, key)
                code = words.codes[start]
                start, _ = _read_letter(words, folds, start, words.ends[first], key)
                prefix += 1
                was_prefix = code >= _HEBREW and code in _PREFIX_LETTERS and prefix <= _MAX_PREFIX
                if not (_is_han(code) or (was_prefix and words.ends[first] - start >= _MIN_STEM)):
                    break
    return count
