"""Finds cue words and phrases, such as "he", "however" and "read more". docs/text.md explains the lists."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import regex

from stream_app.jit.compiler import Hashes, Ints, kernel_helper
from stream_app.jit.hash_table import HashTable, find
from stream_app.text.analysis import ALL_CAPITALS, TextArrays
from stream_app.text.language.lexicon import index_words, read_lists
from stream_app.text.unicode.folding import hash_span

_KEYS = [
    "personal",
    "pronouns",
    "demonstratives",
    "openers",
    "connectives",
    "first_person",
    "neutral",
    "speech",
    "furniture",
    "teasers",
    "labels",
    "bylines",
    "agencies",
]
PERSONAL, PRONOUN, DEMONSTRATIVE, OPENER, CONNECTIVE, FIRST_PERSON, NEUTRAL, SPEECH = (
    1 << n for n in range(8)
)
FURNITURE, TEASER, LABEL, BYLINE, AGENCY = (1 << n for n in range(8, len(_KEYS)))
_PREFIX = 1 << len(_KEYS)  # the beginning of a longer entry

_FOLDER = files(__package__) / "lists"
_WORD_END = regex.compile(r"[\p{Han}\p{Hira}\p{Kana}\p{Thai}]|[\p{L}\p{M}](?![\p{L}\p{M}])")


class CueList(NamedTuple):
    """One language's cues."""

    table: HashTable
    kinds: Ints  # for each row of the table
    is_listed: bool  # False if the language has no list of its own
    drops_subjects: bool


@cache
def cue_list(script: str, language: str) -> CueList:
    own = read_lists(_FOLDER, script).get(language, {})
    entries = [
        (phrase, 1 << bit)
        for lists in (read_lists(_FOLDER, "any"), own)
        for bit, key in enumerate(_KEYS)
        for phrase in lists.get(key, "").split()
    ]
    entries += [
        (phrase[: end.end()], _PREFIX)
        for phrase, _ in entries
        for end in _WORD_END.finditer(phrase)
        if end.end() < len(phrase)
    ]
    table, rows = index_words([phrase for phrase, _ in entries])
    kinds = np.zeros(len(rows), np.int32)
    np.bitwise_or.at(kinds, rows, np.array([kind for _, kind in entries], np.int32))
    return CueList(table, kinds, bool(own), own.get("drops_subjects", False))


@kernel_helper
def find_cues(text: TextArrays, listed: CueList, folds: Hashes, cues: Ints) -> None:
    """Give each word the kinds of the longest cue that it is part of."""
    by_term = np.empty(len(text.term_hashes), np.int32)
    for term in range(len(by_term)):
        by_term[term] = _look_up(listed, text.term_hashes[term])
    word = 0
    while word < len(cues):
        found = kinds = by_term[text.terms[word]]
        last = end = word + 1
        while found & _PREFIX and last < len(cues):
            found = _look_up(
                listed, hash_span(text.codes, folds, text.word_starts[word], text.word_ends[last])
            )
            last += 1
            if found & ~_PREFIX:
                kinds, end = found, last
        if text.word_flags[word] & ALL_CAPITALS:  # "US" and "IT" are names.
            kinds &= FURNITURE | TEASER | LABEL | BYLINE | AGENCY
        for each in range(word, end):
            cues[each] = kinds & ~_PREFIX
        word = end


@kernel_helper
def _look_up(listed: CueList, key: np.uint64) -> int:
    row = find(listed.table, key)
    return int(listed.kinds[row]) if row >= 0 else 0
