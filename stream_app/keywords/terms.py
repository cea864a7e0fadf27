"""Looks each term up in the lexicon, and parts it from any particle that is written on to it."""

import numpy as np

from stream_app.jit.compiler import Hashes, Ints, kernel_helper
from stream_app.jit.hash_table import HashTable, add, find, new_table
from stream_app.keywords.lexicon import (
    AFFIX,
    ALWAYS_INFLECTS,
    HAS_ENDINGS,
    HAS_PREFIXES,
    KEEPS_ARTICLE,
    KINDS,
    PARTICLE,
    POSSESSED,
    RANK,
    STEM,
    Lexicon,
)
from stream_app.text.analysis import FUNCTION_WORD, TextArrays
from stream_app.text.unicode.folding import hash_span

# The columns of the table of terms, after KINDS and RANK.
LOST = 2  # how many characters a keyword loses, from the side where the language has its particles
ARTICLE = 3  # how many more it loses when it is one word
GROUP = 4  # the first term with the same stem
ROLE = 5  # see roles.py
_COLUMNS = 6
# More kinds.
MAYBE_INFLECTED = AFFIX << 1  # what is left without the affix is no known word
SURELY_INFLECTED = AFFIX << 2  # likewise, but the affix is unlikely to be chance
DEFINITE = AFFIX << 3  # it has the article

_KNOWN = STEM | POSSESSED
_TAV = ord("ת")
_FIRST_HANGUL, _LAST_HANGUL, _FINALS = 0xAC00, 0xD7A3, 28
_AFTER_CONSONANT, _AFTER_VOWEL = tuple(map(ord, "이은을과")), tuple(map(ord, "가는를와"))


@kernel_helper
def describe_terms(text: TextArrays, lexicon: Lexicon, folds: Hashes) -> Ints:
    """The table of terms, with no roles yet."""
    terms = np.zeros((len(text.term_hashes), _COLUMNS), np.int32)
    for term in range(len(terms)):
        terms[term, GROUP] = term
        _add_entry(lexicon, find(lexicon.table, text.term_hashes[term]), terms, term)
    if lexicon.traits & (HAS_PREFIXES | HAS_ENDINGS):
        stems = new_table(2 * len(terms))
        # The terms come first, and then any stem that the text has only with particles.
        for term in range(len(terms)):
            add(stems, text.term_hashes[term], term)
        for term in range(len(terms)):
            start, end = text.term_spans[term, 0], text.term_spans[term, 1]
            if end <= len(text.codes) and not (
                terms[term, KINDS] & _KNOWN or text.term_flags[term] & FUNCTION_WORD
            ):
                _find_stem(text.codes, start, end, lexicon, folds, stems, terms, term)
    return terms


@kernel_helper
def _add_entry(lexicon: Lexicon, row: int, terms: Ints, term: int) -> None:
    if row >= 0:
        terms[term, KINDS] |= lexicon.entries[row, KINDS]
        terms[term, RANK] = lexicon.entries[row, RANK] or terms[term, RANK]


@kernel_helper
def _can_follow(syllable: int, particle: int) -> bool:
    """Korean has one form of a particle for use after a consonant, and another for use after a vowel."""
    if not _FIRST_HANGUL <= syllable <= _LAST_HANGUL:
        return True
    ends_in_vowel = (syllable - _FIRST_HANGUL) % _FINALS == 0
    return particle not in (_AFTER_CONSONANT if ends_in_vowel else _AFTER_VOWEL)


@kernel_helper
def _find_stem(
    codes: Ints,
    start: int,
    end: int,
    lexicon: Lexicon,
    folds: Hashes,
    stems: HashTable,
    terms: Ints,
    term: int,
) -> None:
    """Take the shortest affix that leaves a known word. Failing that, note the longest."""
    is_prefix, is_sure = lexicon.traits & HAS_PREFIXES > 0, lexicon.traits & ALWAYS_INFLECTS > 0
    size, lost, row, stem, is_listed, is_known = 0, 0, -1, np.uint64(0), False, False
    for length in range(1, end - start - (0 if is_sure else 1)):
        cut = start + length if is_prefix else end - length
        affix = find(
            lexicon.table, hash_span(codes, folds, start if is_prefix else cut, cut if is_prefix else end)
        )
        if is_known or affix < 0 or not lexicon.entries[affix, KINDS] & AFFIX:
            break
        if lexicon.entries[affix, PARTICLE] >= 0 and (length > 1 or _can_follow(codes[cut - 1], codes[cut])):
            size, lost = length, lexicon.entries[affix, PARTICLE]
            stem = hash_span(codes, folds, cut if is_prefix else start, end if is_prefix else cut)
            row = find(lexicon.table, stem)
            is_listed = row >= 0 and lexicon.entries[row, KINDS] & _KNOWN > 0
            # Many a name is by chance a letter and a rare, short word. Such a word is no keyword either way.
            is_telling = is_listed and (
                is_sure or lost < size or end - start > 4 or lexicon.entries[row, RANK] > 0
            )
            is_known = is_telling or find(stems, stem) >= 0
    # Hebrew's many nouns in הת only begin like the article, unless what is left is a common word.
    is_verbal = lost < size and codes[start + size] == _TAV and not (row >= 0 and lexicon.entries[row, RANK])
    has_article = lost < size and (lexicon.traits & KEEPS_ARTICLE > 0 or (is_verbal and is_known))
    terms[term, KINDS] |= DEFINITE * (lost < size)
    if size and (is_known or is_sure or has_article):
        _add_entry(lexicon, row, terms, term)
        terms[term, LOST], terms[term, ARTICLE] = lost, 0 if has_article else size - lost
        terms[term, GROUP] = add(stems, stem, len(terms) + term) % len(terms)
    elif size:
        terms[term, KINDS] |= SURELY_INFLECTED if size > 2 or lost < size or is_listed else MAYBE_INFLECTED
