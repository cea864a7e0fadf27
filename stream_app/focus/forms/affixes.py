"""The endings and prefixes that each language puts on a name, as a table for kernels.

`rules/` has a file for each script, with a group of rules for each family of languages. A rule is a row
of slots with ` + ` between them, and stands for every way to take one choice from each slot:

    x      the text has x, and the dictionary form has nothing there
    x>y    the dictionary form has x, and the text has y; either may be empty
    =x     both have x
    -      neither has anything
    $name  the choices in the group's `slots.name`

So `nk>ng + =i + n ssä` leads from Helsinki to Helsingin and Helsingissä. Accents make no difference.
"""

import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from stream_app.focus.forms.spelling import plain_letters, plain_spelling
from stream_app.jit.compiler import Hashes, Ints, kernel
from stream_app.jit.hash_table import HashTable, add, new_table
from stream_app.text.analysis import AnalyzedText
from stream_app.text.unicode.characters import FOLDS, read_characters
from stream_app.text.unicode.folding import ADDEND, FACTOR, WIDTH, fold

# A replacement has the columns of `FOLDS`, and then one bit for each group that allows it.
GROUPS = 3
# Added to the hash of an affix, so that prefixes and endings can share a table.
PREFIX, ENDING = np.uint64(1), np.uint64(2)

# The language of a text with fewer words is too unsure to rule the other languages out.
_FEWEST_WORDS = 20


class Affixes(NamedTuple):
    """A row for each affix as texts spell it, and for each part of one, from the edge of the word inward."""

    table: HashTable
    groups: Hashes  # those that have this affix, or a longer one of which it is a part
    first_replacements: Ints  # row i has replacements[first_replacements[i]:first_replacements[i + 1]]
    replacements: Hashes  # what the dictionary form has in place of the affix
    plain: Ints  # see `plain_letters`


class _Group(NamedTuple):
    script: str
    languages: list[str]
    rules: dict[str, Any]


def groups_for(text: AnalyzedText, declared: str | None) -> int:
    """The bits of the groups whose rules apply to a text, by its detected and its declared language."""
    is_sure = len(text.terms) >= _FEWEST_WORDS or (text.language == "en" and text.is_language_sure)
    tag = (declared or "")[:3].lower().rstrip("-_")
    # A Latin word in a text of another script is most often English.
    return _groups_of(text.language if is_sure else "", tag, "en" if text.script != "Latn" else "")


@lru_cache(maxsize=1024)
def _groups_of(*languages: str) -> int:
    """In each script, the groups of these languages, or else all of its groups."""
    every: dict[str, int] = defaultdict(int)
    chosen: dict[str, int] = defaultdict(int)
    for number, group in enumerate(_groups()):
        every[group.script] |= 1 << number
        if any(language in group.languages for language in languages):
            chosen[group.script] |= 1 << number
    return sum(chosen[script] or bits for script, bits in every.items())


@cache
def _groups() -> list[_Group]:
    return [
        _Group(path.stem, rules["languages"].split(), rules)
        for path in sorted(Path(__file__).with_name("rules").glob("*.toml"))
        for rules in tomllib.loads(path.read_text(encoding="utf-8")).values()
    ]


@cache
def load_affixes() -> Affixes:
    replacements: dict[tuple[bool, str], dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for number, group in enumerate(_groups()):
        for is_prefix, kind in ((True, "prefixes"), (False, "endings")):
            for rule in group.rules.get(kind, ()):
                for dictionary, written in _expand(rule, group.rules.get("slots", {})):
                    if dictionary != written:
                        replacements[is_prefix, written][dictionary] |= 1 << number
    groups: dict[tuple[bool, str], int] = defaultdict(int)
    for (is_prefix, written), choices in replacements.items():
        bits = 0
        for each in choices.values():
            bits |= each
        for size in range(len(written) + 1):
            groups[is_prefix, written[:size] if is_prefix else written[len(written) - size :]] |= bits
    rows = [replacements.get(affix, {}) for affix in groups]
    keys = _hash_all([written for _, written in groups])[:, ADDEND]
    table = new_table(len(keys))
    _fill(table, keys + np.array([PREFIX if is_prefix else ENDING for is_prefix, _ in groups]))
    allowed = np.array([bits for row in rows for bits in row.values()], np.uint64)
    return Affixes(
        table,
        np.array(list(groups.values()), np.uint64),
        np.cumsum([0, *map(len, rows)], dtype=np.int32),
        np.column_stack([_hash_all([dictionary for row in rows for dictionary in row]), allowed]),
        plain_letters(),
    )


@cache
def no_affixes() -> Affixes:
    """Stands in where no phrase has forms, so that a query does not wait for the rules to load."""
    nothing = np.zeros(0, np.int32)
    return Affixes(new_table(0), np.zeros(0, np.uint64), nothing, np.zeros((0, 4), np.uint64), nothing)


def _expand(rule: str, slots: dict[str, str]) -> list[tuple[str, str]]:
    """Each pair of what the dictionary form has and what the text has."""
    pairs = [("", "")]
    for slot in rule.split(" + "):
        choices = list(_choices(slot, slots))
        pairs = [(left + old, right + new) for left, right in pairs for old, new in choices]
    return pairs


def _choices(slot: str, slots: dict[str, str]) -> Iterator[tuple[str, str]]:
    for choice in unicodedata.normalize("NFD", fold(plain_spelling(slot))).split():
        if choice[0] == "$":
            yield from _choices(slots[choice[1:]], slots)
        elif choice[0] == "=":
            yield choice[1:], choice[1:]
        else:
            old, _, new = choice.strip("-").rpartition(">")
            yield old, new


def _hash_all(strings: list[str]) -> Hashes:
    """The factor, addend and width of each string, as `FOLDS` has them for one character."""
    codes, _, _ = read_characters("".join(strings))
    actions = np.zeros((len(strings), 3), np.uint64)
    _compose(codes, FOLDS, np.cumsum([0, *map(len, strings)], dtype=np.int32), actions)
    return actions


@kernel
def _compose(codes: Ints, folds: Hashes, starts: Ints, actions: Hashes) -> None:
    for row in range(len(actions)):
        actions[row, FACTOR] = 1
        for code in codes[starts[row] : starts[row + 1]]:
            actions[row, FACTOR] *= folds[code, FACTOR]
            actions[row, ADDEND] = actions[row, ADDEND] * folds[code, FACTOR] + folds[code, ADDEND]
            actions[row, WIDTH] += folds[code, WIDTH]


@kernel
def _fill(table: HashTable, keys: Hashes) -> None:
    for row in range(len(keys)):
        add(table, keys[row], row)
