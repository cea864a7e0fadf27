"""The word lists of each script's languages, read from `lists/` into a table that kernels search."""

import tomllib
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any, NamedTuple

import numpy as np
import stopwordsiso
from numpy.typing import NDArray

from stream_app.jit.compiler import Bools, Hashes, Ints, kernel, kernel_helper
from stream_app.jit.hash_table import HashTable, add, find, new_table
from stream_app.text.analysis import CLOSED_CLASS, FUNCTION_WORD, NEGATION
from stream_app.text.unicode.characters import FOLDS, FULL_STOP, PADDING, PAUSE, STOP, read_characters
from stream_app.text.unicode.folding import hash_span
from stream_app.text.unicode.scripts import numbers_of

Flags = NDArray[np.int16]

TERM_FLAGS = FUNCTION_WORD | NEGATION | CLOSED_CLASS
OPENER = 8
PREFIX = 16
ABBREVIATION = 32
BEFORE_NUMBER = 64
CREDIT = 128
NOTICE = 256
BYLINE = 512
CONTINUES = 1024
ENDS_DATELINE = 2048
ENDING = 4096
SPEECH = 8192
COMMON = 16384  # a function word from this project's own short lists, which tells most about the language

# What each key of a language's table says about its words. docs/text.md explains them.
_LISTS = {
    "function": FUNCTION_WORD | COMMON,
    "closed": FUNCTION_WORD | COMMON | CLOSED_CLASS,
    "negation": FUNCTION_WORD | COMMON | NEGATION,
    "openers": FUNCTION_WORD | COMMON | OPENER,
    "prefixes": PREFIX,
    "abbreviations": ABBREVIATION,
    "endings": ABBREVIATION | ENDING,
    "before_numbers": BEFORE_NUMBER,
    "credits": CREDIT,
    "notices": NOTICE,
    "bylines": BYLINE,
    "continuers": CONTINUES,
    "speech": SPEECH,
    "datelines": ENDS_DATELINE,
}
_PUNCTUATION = {"stops": STOP, "full_stops": FULL_STOP, "pauses": PAUSE}
_FOLDER = files(__package__) / "lists"


class WordLists(NamedTuple):
    """`flags` and `votes` have a row for each word and a column for each language, the unknown one first."""

    table: HashTable
    flags: Flags
    votes: Flags  # how strongly the word points to the language


class Lexicon(NamedTuple):
    languages: tuple[str, ...]
    ordinal_dots: Bools  # whether the language writes "3." for "third"
    lists: WordLists
    punctuation: Ints  # rows of a code point and the kind that it has in this script
    scripts: tuple[int, int]  # the first and last number of the scripts that its texts are written in


@cache
def lexicon_of(script: str) -> Lexicon:
    settings = read_lists(_FOLDER, script)
    tables: dict[str, dict[str, Any]] = {"": {}}
    tables |= {code: table for code, table in settings.items() if isinstance(table, dict)}
    entries = [
        (listed, column, flags)
        for column, (code, table) in enumerate(tables.items())
        for listed, flags in _entries(code, table)
    ]
    shared = (read_lists(_FOLDER, "any"), settings)
    entries += [(listed, -1, flags) for table in shared for listed, flags in _own(table)]
    index, rows = index_words([word for listed, _, _ in entries for word in listed])
    flags = np.zeros((rows.max(initial=-1) + 1, len(tables)), np.int16)
    ends = np.cumsum([len(listed) for listed, _, _ in entries], dtype=int)
    for (listed, column, bits), end in zip(entries, ends, strict=True):
        flags[rows[end - len(listed) : end], column if column >= 0 else slice(None)] |= bits
    marks = [(ord(mark), kind) for key, kind in _PUNCTUATION.items() for mark in settings.get(key, "")]
    return Lexicon(
        languages=tuple(tables),
        ordinal_dots=np.array([table.get("ordinal_dot", False) for table in tables.values()]),
        lists=WordLists(index, flags, _votes(flags)),
        punctuation=np.array(marks, np.int32).reshape(-1, 2),
        scripts=numbers_of(script),
    )


@cache
def language_scripts() -> dict[str, str]:
    """Each language that has a word list, and the script of that list."""
    scripts = sorted(file.name.removesuffix(".toml") for file in _FOLDER.iterdir())
    return {
        line[1:-1]: script
        for script in scripts
        for line in (_FOLDER / f"{script}.toml").read_text(encoding="utf-8").splitlines()
        if line.startswith("[")
    }


def read_lists(folder: Traversable, name: str) -> dict[str, Any]:
    """What holds for a whole script, and a table for each language. Not every script has a file."""
    file = folder / f"{name}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}


def _own(table: dict[str, Any]) -> list[tuple[list[str], int]]:
    return [(table[key].split(), flags) for key, flags in _LISTS.items() if key in table]


def _entries(code: str, table: dict[str, Any]) -> list[tuple[list[str], int]]:
    borrowed = stopwordsiso.stopwords(code) if table.get("stopwords_iso") else set()
    return [(sorted(borrowed.difference(table.get("content", "").split())), FUNCTION_WORD), *_own(table)]


def _votes(flags: Flags) -> Flags:
    """A word that many languages share says little about any of them."""
    votes = (flags & FUNCTION_WORD != 0) * np.int16(12) + (flags & COMMON != 0) * np.int16(48)
    sharing = np.maximum(np.count_nonzero(flags & COMMON, axis=1, keepdims=True), 1)
    return np.asarray(votes * (0.5 + 0.5 / sharing.astype(np.float32)), np.int16)


@kernel_helper
def listed_flags(lists: WordLists, key: np.uint64, column: int) -> int:
    """The flags that one language's lists give the word with this hash, or 0."""
    row = find(lists.table, key)
    return int(lists.flags[row, column]) if row >= 0 else 0


def index_words(entries: list[str]) -> tuple[HashTable, Ints]:
    """A hash table of the entries, and each entry's row in it. Rows are numbered by first occurrence."""
    codes, _, _ = read_characters("\n".join(entries).replace("_", " ") + PADDING)
    table, rows = new_table(len(entries)), np.empty(len(entries), np.int32)
    _insert_lines(codes, FOLDS, table, rows)
    return table, rows


@kernel
def _insert_lines(codes: Ints, folds: Hashes, table: HashTable, rows: Ints) -> None:
    count = end = 0
    for line in range(len(rows)):
        start = end
        while codes[end] != 0x0A:
            end += 1
        rows[line] = add(table, hash_span(codes, folds, start, end), count)
        count += rows[line] == count
        end += 1
