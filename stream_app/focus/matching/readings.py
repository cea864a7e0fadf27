"""The words of a phrase that a token could stand for, each as a hash that is called its symbol."""

from typing import NamedTuple

import numpy as np

from stream_app.focus.forms.affixes import ENDING, GROUPS, PREFIX, Affixes
from stream_app.focus.forms.spelling import IGNORED
from stream_app.focus.matching.tokens import INFLECTED, LOWERCASE_FORM, next_letter
from stream_app.jit.bloom_filter import may_hold
from stream_app.jit.compiler import Hashes, Ints, inlined_helper, kernel_helper
from stream_app.jit.hash_table import find
from stream_app.text.unicode.characters import LOWER, UNSPACED, UPPER
from stream_app.text.unicode.folding import ADDEND, FACTOR, WIDTH, add_character, finish_hash

# How a phrase's words are compared. STEM is added for a last word that may have any ending.
EXACT, CASED, FORMS, STEM = 1, 2, 4, 8
_INITIAL = 16

# The columns of a reading, and its flags beside those of a match.
START, END, FLAGS = range(3)
OPENING_ONLY, ANY_ENDING = 1 << 16, 1 << 17

LONGEST_FORM = 255
_PREFIX_LETTERS = tuple(map(ord, "והבלמשכوفبلكا"))
_MAX_PREFIX, _MIN_STEM = 4, 3
_FIRST_HEBREW = 0x5D0  # No script before it has prefixes.
# In the widths of `FOLDS`, a letter is 2 and a Hangul syllable is 5.
_SHORTEST_NAME, _SHORTEST_NAME_IN_CAPITALS, _SYLLABLE = 5, 8, 5


class Letters(NamedTuple):
    codes: Ints
    kinds: Ints
    folds: Hashes


class Readings(NamedTuple):
    """Room for one token's readings, and for the work of finding them."""

    vocabulary: Hashes  # a Bloom filter of the phrases' symbols
    symbols: Hashes
    rows: Ints
    plain: Ints  # the token's letters, without accents
    hashes: Hashes  # of each beginning of those letters


class _Token(NamedTuple):
    start: int
    end: int
    size: int  # of its plain letters
    shortest: int  # the width of the shortest name that it can be an inflected form of
    is_lowercase: bool
    first_reading: int
    groups: np.uint64


@kernel_helper
def new_readings(vocabulary: Hashes, size: int) -> Readings:
    plain, hashes = np.empty(LONGEST_FORM, np.int32), np.empty(LONGEST_FORM + 1, np.uint64)
    return Readings(vocabulary, np.empty(size, np.uint64), np.empty((size, 3), np.int32), plain, hashes)


@kernel_helper
def symbol_of(letters: Letters, plain: Ints, start: int, end: int, style: int) -> np.uint64:
    """The symbol of a word of a phrase."""
    value, folds = np.uint64(0), letters.folds
    for place in range(start, end):
        if style & FORMS:
            code = _plain_letter(plain, letters.codes[place])
            value = value * folds[code, FACTOR] + folds[code, ADDEND]
        else:
            value = _add_literally(value, letters, place, style)
    return _symbol(value, style)


@kernel_helper
def initial_symbol(folds: Hashes, plain: Ints, code: int) -> np.uint64:
    """The vocabulary has this for the first letter of each name that does not begin with a capital."""
    return _symbol(folds[_plain_letter(plain, code), ADDEND], _INITIAL)


@inlined_helper
def read_literally(out: Readings, count: int, letters: Letters, start: int, end: int, style: int) -> int:
    """Add the token as it is spelled: whole, after a Hebrew or Arabic prefix, or before a Korean particle."""
    codes, compared = letters.codes, style & ~STEM
    for prefix in range(_MAX_PREFIX + 1):
        value, flags = np.uint64(0), OPENING_ONLY * (prefix > 0)
        for place in range(start + 1, end + 1):
            value = _add_literally(value, letters, place - 1, style)
            if place < end and not letters.folds[codes[place], WIDTH]:
                continue
            if style & STEM and may_hold(out.vocabulary, _symbol(value, style)):
                count = _add(out, count, _symbol(value, style), start, end, flags | ANY_ENDING)
            symbol = _symbol(value, compared)
            if (place == end or _is_hangul(codes[place])) and may_hold(out.vocabulary, symbol):
                count = _add(out, count, symbol, start, place, flags | INFLECTED * (place < end))
        if codes[start] < _FIRST_HEBREW or codes[start] not in _PREFIX_LETTERS:
            break
        start = next_letter(codes, letters.folds, start, end)
        if end - start < _MIN_STEM:
            break
    return count


@inlined_helper
def read_forms(
    out: Readings, count: int, letters: Letters, start: int, end: int, affixes: Affixes, groups: np.uint64
) -> int:
    """Add each dictionary form that the token could be a form of, by the rules of `groups`."""
    folds, size, first = letters.folds, 0, count
    for place in range(start, min(end, start + LONGEST_FORM)):
        out.plain[size] = _plain_letter(affixes.plain, letters.codes[place])
        size += out.plain[size] != IGNORED
    # Too many short acronyms look like forms of one another.
    in_capitals = letters.kinds[start] & letters.kinds[end - 1] & UPPER
    shortest = _SHORTEST_NAME_IN_CAPITALS if in_capitals else _SHORTEST_NAME
    groups = np.uint64(0) if letters.kinds[start] & UNSPACED else groups
    token = _Token(start, end, size, shortest, letters.kinds[start] & LOWER != 0, first, groups)
    count = _undo_endings(out, count, folds, token, affixes, 0, np.uint64(0), 0)
    prefix = np.uint64(0)
    for skipped in range(1, size - 1):
        code = out.plain[skipped - 1]
        prefix = prefix * folds[code, FACTOR] + folds[code, ADDEND]
        affix = find(affixes.table, prefix + PREFIX) if code >= _FIRST_HEBREW else -1
        if affix < 0:
            break
        for each in range(affixes.first_replacements[affix], affixes.first_replacements[affix + 1]):
            if affixes.replacements[each, GROUPS] & groups:
                head, width = affixes.replacements[each, ADDEND], _width(affixes.replacements, each)
                count = _undo_endings(out, count, folds, token, affixes, skipped, head, width)
    return count


@inlined_helper
def _undo_endings(
    out: Readings, count: int, folds: Hashes, token: _Token, affixes: Affixes, skipped: int, value: np.uint64,
    width: int,
) -> int:  # fmt: skip
    """The first `skipped` letters were a prefix. `value` and `width` are of what takes its place."""
    for place in range(skipped, token.size):
        code = out.plain[place]
        # After two syllables, or after Latin letters, any Korean ending will do.
        may_end = _is_hangul(code) and folds[code, WIDTH] != 0 and width not in (0, _SYLLABLE)
        if may_end and may_hold(out.vocabulary, _symbol(value, FORMS)):
            count = _add_form(out, count, token, _symbol(value, FORMS), 0)
        value = value * folds[code, FACTOR] + folds[code, ADDEND]
        width += _width(folds, code)
        out.hashes[place + 1] = value
    if (not skipped or width >= token.shortest) and may_hold(out.vocabulary, _symbol(value, FORMS)):
        count = _add_form(out, count, token, _symbol(value, FORMS), 0)
    ending, factor = np.uint64(0), np.uint64(1)
    for place in range(token.size if token.groups else 0, skipped, -1):
        affix = find(affixes.table, ending + ENDING)
        if affix < 0 or not affixes.groups[affix] & token.groups:
            break
        for each in range(affixes.first_replacements[affix], affixes.first_replacements[affix + 1]):
            name_width = width + _width(affixes.replacements, each)
            if affixes.replacements[each, GROUPS] & token.groups and name_width >= token.shortest:
                stem = out.hashes[place] * affixes.replacements[each, FACTOR]
                symbol = _symbol(stem + affixes.replacements[each, ADDEND], FORMS)
                if may_hold(out.vocabulary, symbol):
                    count = _add_form(out, count, token, symbol, LOWERCASE_FORM * token.is_lowercase)
        code = out.plain[place - 1]
        ending, factor = ending + folds[code, ADDEND] * factor, factor * folds[code, FACTOR]
        width -= _width(folds, code)
    return count


@inlined_helper
def _add_form(out: Readings, count: int, token: _Token, symbol: np.uint64, flags: int) -> int:
    """Several rules can lead to one name, and it must count once."""
    for earlier in range(token.first_reading, count):
        if out.symbols[earlier] == symbol:
            return count
    return _add(out, count, symbol, token.start, token.end, flags)


@inlined_helper
def _add(out: Readings, count: int, symbol: np.uint64, start: int, end: int, flags: int) -> int:
    """Returns the new number of readings."""
    if count == len(out.symbols):
        return count
    out.symbols[count] = symbol
    out.rows[count, START], out.rows[count, END], out.rows[count, FLAGS] = start, end, flags
    return count + 1


@kernel_helper
def _add_literally(value: np.uint64, letters: Letters, place: int, style: int) -> np.uint64:
    is_capital = np.uint64((style & CASED != 0) & (letters.kinds[place] & UPPER != 0))
    return add_character(value, letters.codes, letters.folds, place) + is_capital


@kernel_helper
def _symbol(value: np.uint64, style: int) -> np.uint64:
    return finish_hash(value + (np.uint64(style) << np.uint64(8)))


@kernel_helper
def _width(folds: Hashes, row: int) -> int:
    return np.int64(folds[row, WIDTH])  # type: ignore[return-value]


@kernel_helper
def _plain_letter(plain: Ints, code: int) -> int:
    return int(plain[code]) if code < len(plain) else code


@kernel_helper
def _is_hangul(code: int) -> bool:
    return 0xAC00 <= code <= 0xD7A3 or 0x1100 <= code <= 0x11FF
