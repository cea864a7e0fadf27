"""The parts that words play in a phrase, and each language's table of them, read from `grammar.toml`."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from stream_app.compiled import Hashes, Ints
from stream_app.text.lexicon import index_words

# Neighbours here are tested as ranges. All but the first two can be lists in `grammar.toml`.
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
WHOLE, ENDING = range(2)


class Grammar(NamedTuple):
    """A hash table that holds every ending of every entry, so that a search can stop at the first miss."""

    slots: Ints
    keys: Hashes
    roles: Ints  # for each key: its role as a WHOLE entry and as an ENDING, or 0
    prefixes: Ints  # letters that are a preposition or a conjunction at the start of a word
    order: int


@cache
def grammar_of(language: str, script: str) -> Grammar:
    table = _tables().get(language) or _tables().get(script, {})
    entries = [(entry, role) for role, name in enumerate(ROLES) for entry in table.get(name, "").split()]
    words = [entry.lstrip("*") for entry, _ in entries]
    slots, keys, rows = index_words([*words, *(word[i:] for word in words for i in range(1, len(word)))])
    roles = np.zeros((len(keys), 2), np.int32)
    for (entry, role), row in zip(entries, rows.tolist(), strict=False):
        roles[row, ENDING if entry.startswith("*") else WHOLE] = role
    prefixes = np.array([ord(letter) for letter in table.get("prefixes", "")], np.int32)
    return Grammar(slots, keys, roles, prefixes, _ORDERS.index(table.get("order", _ORDERS[0])))


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "grammar.toml").read_text(encoding="utf-8"))
