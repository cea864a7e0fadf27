"""Gives each term keys that other languages may share: its stem in Latin letters, its sound or its value."""

from functools import cache

import numpy as np
from anyascii import anyascii
from icu4py.messageformat import MessageFormat
from numpy.typing import NDArray

from stream_app.jit.compiler import Hashes, Ints, kernel, kernel_helper
from stream_app.stories.arrays import mix, signed
from stream_app.stories.signatures.provisional import FORECAST_WORDS, INTERIM_WORDS
from stream_app.stories.signatures.signature import DATE, NAME, NEGATION, NUMBER, STEM, WORD
from stream_app.text import analysis
from stream_app.text.analysis import AnalyzedText, TextArrays
from stream_app.text.analyzer import analyze
from stream_app.text.unicode.characters import PADDING

# The rows of the table that `describe_terms` returns. A function word has no token, which is written 0.
TOKEN, SOUND, IS_PROVISIONAL = range(3)
Terms = NDArray[np.int64]

_CASED_SCRIPTS = ("Latn", "Cyrl", "Grek", "Armn")
_STEM_LETTERS = 5
_FEWEST_CONSONANTS, _MOST_CONSONANTS = 3, 4
# Consonants that transliterations of one name swap for each other.
_SOUNDS = ("pbf", "vw", "kcqgx", "td", "szj", "l", "r", "m", "n")
_SOUND_OF = np.array(
    [next((n for n, group in enumerate(_SOUNDS, 1) if chr(code) in group), 0) for code in range(128)],
    np.int32,
)
# "One" is left out, since most languages also use it as an article or a pronoun.
_SPELLED_NUMBERS = (*range(2, 21), *range(30, 100, 10))
_WEEKDAY, _MONTH, _PROVISIONAL_WORD = -1, -2, -3
_FIRST_YEAR, _LAST_YEAR = 1900, 2100
_HASH = STEM ^ DATE
_POSSIBLE_NAME, _SURE_NAME, _SHORT_TEXT_WORDS = 1, 2, 50
_DAY_MILLISECONDS = 86_400_000.0


def marks_names(script: str, language: str) -> bool:
    """Whether a capital letter tells a name from other words. In German every noun has one."""
    return script in _CASED_SCRIPTS and language != "de"


def describe_terms(text: AnalyzedText) -> Terms:
    title = np.frombuffer(text.title.encode("utf-32-le"), np.int32)
    terms = np.zeros((3, len(text.term_hashes)), np.int64)
    is_cased = text.script in _CASED_SCRIPTS
    _describe(text.arrays, title, is_cased, _latin_letters(), _listed_words(text.language), terms)
    return terms


@cache
def _latin_letters() -> Hashes:
    """For each character of the basic plane, up to eight Latin letters or digits, the first lowest."""
    characters = map(chr, range(0x10000))
    spellings = (
        "".join(filter(str.isdigit if each.isdigit() else str.isalpha, anyascii(each))).lower()
        for each in characters
    )
    return np.frombuffer(b"".join(each.encode()[:8].ljust(8, b"\0") for each in spellings), "<u8")


@cache
def _listed_words(language: str) -> tuple[Hashes, Ints]:
    """The hashes of a language's number words with their values, and its calendar and provisional words."""
    provisional = f"{FORECAST_WORDS.get(language, '')} {INTERIM_WORDS.get(language, '')}"
    words = dict.fromkeys(provisional.split(), _PROVISIONAL_WORD)
    if language:
        for pattern, kind in (("{n,date,EEEE}", _WEEKDAY), ("{n,date,MMM MMMM}", _MONTH)):
            calendar = MessageFormat(pattern, language)
            # Steps of 29 days meet every weekday and every month, in any time zone.
            dates = " ".join(calendar.format({"n": 29 * _DAY_MILLISECONDS * n}) for n in range(14))
            words |= dict.fromkeys(dates.split(), kind)
        spellout = MessageFormat("{n,spellout}", language)
        words |= {spellout.format({"n": number}): number for number in _SPELLED_NUMBERS}
    hashes = {word: analyze(word).term_hashes for word in words if word.strip()}
    listed = {
        found.item(): words[word] for word, found in hashes.items() if len(found) == 1 and not word.isdigit()
    }
    return np.array(list(listed), np.uint64), np.array(list(listed.values()), np.int32)


@kernel_helper
def _find_names(text: TextArrays) -> Ints:
    """A name is capitalized inside a sentence, and nowhere in small letters."""
    names = np.zeros(len(text.term_hashes), np.int32)
    for sentence in range(len(text.sentence_flags)):
        if not text.sentence_flags[sentence] & analysis.HEADING:
            for word in range(text.first_words[sentence], text.first_words[sentence + 1]):
                term = text.terms[word]
                if word > text.first_words[sentence] or text.word_flags[word] & analysis.IN_DATELINE:
                    names[term] = _SURE_NAME
                # A short text may name its subject only once, at the start of a sentence.
                elif len(text.terms) < _SHORT_TEXT_WORDS:
                    names[term] = max(_POSSIBLE_NAME, names[term])
    for word in range(len(text.terms)):
        if not text.word_flags[word] & analysis.CAPITALIZED:
            names[text.terms[word]] = 0
    return names


@kernel_helper
def _number_token(letters: Hashes, codes: Ints, start: int, end: int) -> int:
    """The same for 1,200 and 1200, for 7.6 and 7,6, and for 6 and 6th."""
    value = decimals = 0
    in_fraction = False
    for place in range(start, end):
        digit = signed(letters[codes[place] & 0xFFFF]) - ord("0")
        if 0 <= digit <= 9:
            value = (value * 10 + digit) & 0xFFFFFFFFFFFF
            decimals += in_fraction
        elif letters[codes[place] & 0xFFFF]:
            break
        else:
            in_fraction, decimals = True, 0
    is_year = _FIRST_YEAR <= value <= _LAST_YEAR and decimals in (0, 3)
    return mix(value, 0 if decimals == 3 else decimals) & _HASH | DATE * is_year | NUMBER


@kernel_helper
def _spell(letters: Hashes, codes: Ints, start: int, end: int) -> tuple[int, int]:
    """A word's first Latin letters, and its first consonants or 0 if it has too few."""
    stem = length = sound = consonants = 0
    for place in range(start, end):
        spelling = signed(letters[codes[place]]) if codes[place] < len(letters) else 0
        while spelling:
            letter, spelling = spelling & 127, spelling >> 8
            if length < _STEM_LETTERS:
                stem, length = stem << 7 | letter, length + 1
            if consonants < _MOST_CONSONANTS and _SOUND_OF[letter] and _SOUND_OF[letter] != sound & 15:
                sound, consonants = sound << 4 | _SOUND_OF[letter], consonants + 1
    return stem, sound if consonants >= _FEWEST_CONSONANTS else 0


@kernel
def _describe(
    text: TextArrays, title: Ints, is_cased: bool, letters: Hashes, listed: tuple[Hashes, Ints], terms: Terms
) -> None:
    body, flags, names = text.codes, text.term_flags, _find_names(text)
    codes = np.zeros(len(body) + len(PADDING) + len(title), np.int32)
    for place in range(len(body)):
        codes[place] = body[place]
    for place in range(len(title)):
        codes[len(codes) - len(title) + place] = title[place]
    for term in range(len(flags)):
        start, end, value = text.term_spans[term, 0], text.term_spans[term, 1], 0
        for entry in range(len(listed[0])):
            if listed[0][entry] == text.term_hashes[term]:
                value = listed[1][entry]
        first, terms[IS_PROVISIONAL, term] = codes[start], value == _PROVISIONAL_WORD
        if value > 0:
            terms[TOKEN, term] = mix(value, 0) & _HASH | NUMBER
        elif first < 0x10000 and ord("0") <= signed(letters[first]) <= ord("9"):
            terms[TOKEN, term] = _number_token(letters, codes, start, end)
        elif flags[term] & analysis.NEGATION:
            terms[TOKEN, term] = mix(0, 1) & _HASH | NEGATION
        elif not flags[term] & analysis.FUNCTION_WORD:
            stem, sound = _spell(letters, codes, start, end)
            # Outside the alphabets, Latin letters would run different words together.
            if not stem or not (first < 0x590 or 0x10A0 <= first < 0x1100 or 0x1E00 <= first < 0x2000):
                stem = signed(text.stem_hashes[term])
            is_name = names[term] > 0 and value not in (_WEEKDAY, _MONTH)
            terms[TOKEN, term] = (
                mix(stem, 2) & _HASH
                | DATE * (value == _MONTH)
                | (NAME if is_name and names[term] == _SURE_NAME else WORD)
            )
            if sound and (is_name or not is_cased):
                terms[SOUND, term] = mix(sound, 3)
