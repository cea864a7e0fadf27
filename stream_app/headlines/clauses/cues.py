"""The few words whose meaning a tree does not show, read from `cues/`: hedges, conditions, sources and times.

In a list, "_" is a space, and "*" is the rest of a word. docs/headlines.md says what each list holds.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from stream_app.jit.compiler import Bools, Hashes, Ints, kernel
from stream_app.jit.hash_table import HashTable, find
from stream_app.text.analysis import NEGATION, TextArrays
from stream_app.text.language.lexicon import index_words, read_lists
from stream_app.text.unicode.folding import add_character, finish_hash

LISTS = (
    "negations", "hedges", "frames", "reports", "disclosures", "sources", "accusers", "complementizers",
    "superlatives", "pairs", "times", "articles", "idioms", "estimates", "genitives", "arguments",
    "shells", "elisions", "completers", "manners",
)  # fmt: skip
(
    NEGATES, HEDGE, FRAME, REPORT, DISCLOSURE, SOURCE, ACCUSER, COMPLEMENTIZER,
    SUPERLATIVE, PAIR, TIME, ARTICLE, IDIOM, ESTIMATE, GENITIVE, ARGUMENT,
    SHELL, ELISION, COMPLETER, MANNER,
) = (1 << bit for bit in range(len(LISTS)))  # fmt: skip

_STARTS_INSIDE, _ENDS_INSIDE = 1, 2


class CueTable(NamedTuple):
    """A hash table that holds every beginning of every entry, so that a search can stop at the first miss."""

    entries: HashTable
    cues: Ints  # for each key, by whether the match starts and ends inside a word
    inner: Bools  # by a character's lowest byte, whether a match inside a word may start with it


@cache
def cue_table(language: str) -> CueTable:
    lists = read_lists(files(__package__) / "cues", language)
    entries = [(entry, 1 << LISTS.index(name)) for name, each in lists.items() for entry in each.split()]
    words = [entry.strip("*") for entry, _ in entries]
    index, rows = index_words([*words, *(word[:i] for word in words for i in range(1, len(word)))])
    cues = np.zeros((len(rows), 4), np.int32)
    for (entry, cue), row in zip(entries, rows.tolist(), strict=False):
        allowed = _STARTS_INSIDE * entry.startswith("*") | _ENDS_INSIDE * entry.endswith("*")
        cues[row, [place for place in range(4) if not place & ~allowed]] |= cue
    inner = np.zeros(256, np.bool_)
    inner[[ord(c) & 255 for entry, _ in entries if entry[0] == "*" for c in entry[1] + entry[1].upper()]] = (
        True
    )
    return CueTable(index, cues, inner)


@kernel
def find_cues(table: CueTable, text: TextArrays, folds: Hashes, words: Ints) -> Ints:
    """For each of the words, a bit for each list that has an entry over it."""
    codes, starts, ends, cues = text.codes, text.word_starts, text.word_ends, np.zeros(len(words), np.int32)
    for first in range(len(words)):
        cues[first] |= NEGATES * (text.term_flags[text.terms[words[first]]] & NEGATION > 0)
        for start in range(starts[words[first]], ends[words[first]]):
            if start > starts[words[first]] and not table.inner[codes[start] & 255]:
                continue
            value, last = np.uint64(0), first
            for i in range(start, ends[words[-1]]):
                value = add_character(value, codes, folds, i)
                row = find(table.entries, finish_hash(value))
                if row < 0:
                    break
                last += i >= ends[words[last]]
                place = _STARTS_INSIDE * (start > starts[words[first]]) | _ENDS_INSIDE * (
                    i + 1 != ends[words[last]]
                )
                for word in range(first, last + 1):
                    cues[word] |= table.cues[row, place]
    return cues
