"""How alike two names sound, whatever scripts they are written in. `anyascii` does the transliteration."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from anyascii import anyascii

# Spellings of one sound. C stands for the sound of "ch", and S for that of "sh".
_SPELLINGS = {
    "tsch": "C", "tch": "C", "sch": "S", "dzh": "j", "ch": "C", "cz": "C", "sh": "S", "sz": "S", "zh": "j",
    "dj": "j", "dz": "j", "kh": "h", "gh": "g", "ph": "f", "th": "t", "ck": "k", "ce": "se", "ci": "si",
    "c": "k", "q": "k", "x": "ks", "w": "v", "y": "i", "ou": "u", "oo": "u", "ee": "i",
}  # fmt: skip
_SPELLING = re.compile("|".join(_SPELLINGS))
# Before a consonant or at the end, as in Selenskyj, j is a vowel.
_VOWEL_J = re.compile(r"j(?![aeiouyh])")
_GREEK_STOPS = re.compile(r"\bm(?=p)|\bn(?=t)|\bg(?=k)")
# Consonants that one language writes for another's. The letters of no class often go unwritten.
_CLASSES = {letter: group[0] for group in ("pbf", "td", "kg", "szSCj", "nm", "lr") for letter in group}
_VOWELS = "aeiou"
# Chinese is among these because so many of its words sound alike that every vowel has to count.
_ALPHABETS = ("LATIN", "CYRILLIC", "GREEK", "ARMENIAN", "GEORGIAN", "CJK")
_CLOSE, _FAR, _WRONG = 0.2, 0.45, 1.0


class Romanized(NamedTuple):
    letters: str
    consonants: str  # by their classes; names that differ in these are never compared
    script: str


@lru_cache(maxsize=100_000)
def romanize(name: str) -> Romanized:
    script = next((unicodedata.name(each, "?").split()[0] for each in name if each.isalpha()), "")
    latin = anyascii(name).lower()
    latin = _GREEK_STOPS.sub("", latin) if script == "GREEK" else latin
    latin = _SPELLING.sub(lambda found: _SPELLINGS[found[0]], _VOWEL_J.sub("i", latin))
    letters = "".join(letter for letter, _ in groupby(filter(str.isalpha, latin)))
    classes = (_CLASSES[letter] for letter in letters if letter in _CLASSES)
    return Romanized(letters, "".join(each for each, _ in groupby(classes)), script)


def join_consonants(first: str, second: str) -> str:
    return first + (second[1:] if first[-1:] == second[:1] else second)


def sound_distance(one: Romanized, other: Romanized) -> float:
    """An edit distance for each letter. Vowels count for less in a script that drops or adds them."""
    is_alphabetic = one.script in _ALPHABETS and other.script in _ALPHABETS
    row = [0.0]
    for letter in other.letters:
        row.append(row[-1] + _gap_cost(letter, is_alphabetic))
    for letter in one.letters:
        above, gap = row, _gap_cost(letter, is_alphabetic)
        row = [above[0] + gap]
        for place, second in enumerate(other.letters):
            swap = above[place] + _swap_cost(letter, second, is_alphabetic)
            row.append(min(swap, above[place + 1] + gap, row[-1] + _gap_cost(second, is_alphabetic)))
    return row[-1] / max(1, min(len(one.letters), len(other.letters)))


def _gap_cost(letter: str, is_alphabetic: bool) -> float:
    if letter in _VOWELS:
        return _FAR if is_alphabetic else _CLOSE
    return _FAR if letter == "h" else _WRONG


def _swap_cost(one: str, other: str, is_alphabetic: bool) -> float:
    pair = {one, other}
    if one == other:
        return 0
    # Hebrew and Arabic write o and u with the letter for v.
    if pair <= set("ouv") and not is_alphabetic:
        return _CLOSE / 2
    if pair <= set(_VOWELS) or pair <= set("uv") or pair <= set("hg"):
        return _FAR if is_alphabetic else _CLOSE * 1.5
    if _CLASSES.get(one, one) == _CLASSES.get(other, other):
        return _FAR if is_alphabetic else _CLOSE
    return _WRONG
