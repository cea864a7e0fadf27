"""The parts that words play in a phrase, and each language's table of them, read from `grammars/`.

In a list, "_" is a space and "*ed" is an ending. The longest entry that matches wins.
"""

from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from stream_app.jit.compiler import Hashes, Ints, kernel_helper
from stream_app.jit.hash_table import HashTable, find
from stream_app.text.language.lexicon import index_words, read_lists
from stream_app.text.unicode.folding import ADDEND, FACTOR, finish_hash

# Neighbours here are tested as ranges. All but the first two can be lists in `grammars/`.
ROLES = (
    "edge", "closed", "plain", "articles", "prepositions", "links", "conjunctions", "clauses", "complements",
    "auxiliaries", "verbs", "speech", "light_verbs", "unfinished", "sources", "sources_after", "times",
    "near_times", "dates", "hedges", "negations", "postpositions", "objects", "subjects", "modifiers",
    "trailing",
)  # fmt: skip
(
    EDGE, CLOSED, PLAIN, ARTICLE, PREPOSITION, LINK, CONJUNCTION, CLAUSE, COMPLEMENT,
    AUXILIARY, VERB, SPEECH, LIGHT_VERB, UNFINISHED, SOURCE, SOURCE_AFTER, TIME, NEAR_TIME, DATE,
    HEDGE, NEGATING, POSTPOSITION, OBJECT, SUBJECT, MODIFIER, TRAILING,
) = range(len(ROLES))  # fmt: skip

_ORDERS = ("verb-early", "verb-second", "verb-last")
VERB_EARLY, VERB_SECOND, VERB_LAST = range(len(_ORDERS))
_WHOLE, _ENDING = range(2)
_LONGEST_ENTRY = 24  # characters
_FIRST_CJK = 0x3000


class Grammar(NamedTuple):
    """A hash table that holds every ending of every entry, so that a search can stop at the first miss."""

    table: HashTable
    roles: Ints  # for each key: its role as a whole entry and as an ending, or 0
    prefixes: Ints  # letters that are a preposition or a conjunction at the start of a word
    order: int


@cache
def grammar_of(language: str, script: str) -> Grammar:
    shared = _read(script)
    table = shared | shared.get(language, {})
    entries = [(entry, role) for role, name in enumerate(ROLES) for entry in table.get(name, "").split()]
    words = [entry.lstrip("*") for entry, _ in entries]
    index, rows = index_words([*words, *(word[i:] for word in words for i in range(1, len(word)))])
    roles = np.zeros((len(rows), 2), np.int32)
    for (entry, role), row in zip(entries, rows.tolist(), strict=False):
        roles[row, _ENDING if entry.startswith("*") else _WHOLE] = role
    prefixes = np.array([ord(letter) for letter in table.get("prefixes", "")], np.int32)
    return Grammar(index, roles, prefixes, _ORDERS.index(table.get("order", _ORDERS[0])))


@kernel_helper
def look_up(codes: Ints, folds: Hashes, grammar: Grammar, start: int, end: int) -> tuple[int, int, bool]:
    """The longest entry that ends with this word: its role or EDGE, its start, and if it is an ending."""
    role, first, is_ending = EDGE, start, False
    value, scale = np.uint64(0), np.uint64(1)
    for i in range(end - 1, max(-1, end - 1 - _LONGEST_ENTRY), -1):
        # The text's own hash, built from the right.
        value, scale = value + scale * folds[codes[i], ADDEND], scale * folds[codes[i], FACTOR]
        row = find(grammar.table, finish_hash(value))
        if row < 0:
            break
        is_cjk = codes[i] > _FIRST_CJK
        opens_word = i == start or (i < start and (is_cjk or i == 0 or codes[i - 1] < 0x30))
        if grammar.roles[row, _WHOLE] and opens_word:
            role, first, is_ending = grammar.roles[row, _WHOLE], i, False
        elif grammar.roles[row, _ENDING] and (i > start + 1 or is_cjk):
            role, first, is_ending = grammar.roles[row, _ENDING], min(i, start), i > start
    return role, first, is_ending


@cache
def _read(script: str) -> dict[str, Any]:
    return read_lists(files(__package__) / "grammars", script)
