"""What keywords know of a language's words: which are too common, which tell time, and which are affixes."""

import gzip
import json
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
import regex
from icu4py.messageformat import MessageFormat

from stream_app.jit.compiler import Ints
from stream_app.jit.hash_table import HashTable
from stream_app.text.language.lexicon import index_words, read_lists
from stream_app.text.syntax.labels import TAGS, bits

# The kinds of entry.
STOP = 1  # a word of time, or another that is in no keyword
MONTH, TITLE = 2, 4
VAGUE = 8  # a number, a unit, or a noun such as "thing", which may only end a longer phrase
LINK = 16  # the "of" inside a name
STEM = 32  # a word that has no particle on it
CONSTRUCT = 64  # "house of"
POSSESSED = 128  # "his house"
PORTFOLIO = 256  # the "Foreign" of "Foreign Minister"
PLACE = 512  # a name that the tagger takes for a common noun
AFFIX = 1024
# The columns of `Lexicon.entries`.
KINDS = 0
RANK = 1  # among the language's commonest words, from 1; 0 for any other word
PARTICLE = 2  # how many characters of an affix a keyword loses; -1 for a mere part of one
# The traits of a language, in the order of their keys in languages.toml.
_TRAITS = """prefixes endings always_inflects keeps_article capitalizes_nouns writes_syllables joins_nouns
has_genitive"""
(
    HAS_PREFIXES,
    HAS_ENDINGS,
    ALWAYS_INFLECTS,
    KEEPS_ARTICLE,
    CAPITALIZES_NOUNS,
    WRITES_SYLLABLES,
    JOINS_NOUNS,
    HAS_GENITIVE,
) = (1 << bit for bit in range(len(_TRAITS.split())))

_UNITS = "year month week day hour minute second percent kilometer meter centimeter mile kilogram tonne liter"
_PLURAL_FORMS = (1, 2, 5, 11)
_SHORTEST_OWNER = 4  # letters. "Lars" is no genitive of "lar".
_DAY = 86_400_000.0  # milliseconds
_WORD = regex.compile(r"[\p{L}\p{M}\u200c]+")


class Lexicon(NamedTuple):
    table: HashTable
    entries: Ints
    traits: int
    before: int  # the parts of speech that may extend a noun phrase to the left, as bits
    after: int


@cache
def lexicon_for(language: str) -> Lexicon:
    own, lists = _settings().get(language, {}), _word_lists().get(language, {})
    common, affixes = lists.get("common", "").split(), _affixes(own)

    def listed(key: str) -> list[str]:
        return f"{_settings()[key]} {own.get(key, '')}".split()

    stems = lists.get("stems", "").split()
    if "has_genitive" in own:
        stems = [
            word for word in common if len(word) >= _SHORTEST_OWNER and not word.endswith(own["endings"])
        ]
    by_kind = {
        0: common,
        AFFIX: list(affixes),
        STEM: stems,
        CONSTRUCT: lists.get("construct", "").split(),
        POSSESSED: lists.get("possessed", "").split(),
        STOP: [*listed("times"), *listed("articles"), *_dates(language, "EEEE cccc", 1)],
        MONTH: list(_dates(language, "MMMM LLLL", 28)),
        VAGUE: [*listed("vague"), *_measures(language)],
        TITLE: listed("titles"),
        PORTFOLIO: own.get("portfolios", "").split(),
        PLACE: own.get("places", "").split(),
        LINK: listed("links"),
    }
    table, rows = index_words([word for words in by_kind.values() for word in words])
    entries = np.zeros((len(rows), 3), np.int32)
    np.bitwise_or.at(entries[:, KINDS], rows, np.repeat(list(by_kind), list(map(len, by_kind.values()))))
    entries[rows[: len(common)][::-1], RANK] = np.arange(len(common), 0, -1)
    entries[rows[len(common) :][: len(affixes)], PARTICLE] = list(affixes.values())
    traits = sum(1 << bit for bit, key in enumerate(_TRAITS.split()) if key in own)
    before, after = (bits(*map(TAGS.index, own.get(side, "").split())) for side in ("before", "after"))
    return Lexicon(table, entries, traits, before, after)


def _affixes(own: dict[str, Any]) -> dict[str, int]:
    """Each affix, and how much of it is not the article."""
    affixes = {affix: len(affix) for affix in own.get("prefixes", own.get("endings", "")).split()}
    if article := own.get("article"):
        affixes |= {prefix + article: len(prefix) for prefix in ("", *affixes)}
    # The parts of each, from the edge of the word inward, let a search stop at its first miss.
    parts = [a[:size] if "prefixes" in own else a[-size:] for a in affixes for size in range(1, len(a))]
    return dict.fromkeys(parts, -1) | affixes


def _dates(language: str, fields: str, step: int) -> Iterator[str]:
    """CLDR's names for fourteen dates, `step` days apart, in the local calendar and the Gregorian."""
    pattern = "{n,date," + fields + "}"
    for locale in (language, f"{language or 'en'}@calendar=gregorian"):
        yield from _words(pattern, locale, [day * step * _DAY for day in range(14)])


def _measures(language: str) -> Iterator[str]:
    """CLDR's units, currencies and words for numbers."""
    units = [*(f"unit/{unit}" for unit in _UNITS.split()), "currency/EUR"]
    pattern = " ".join(f"{{n,number,::{unit} unit-width-full-name}}" for unit in units)
    yield from _words(pattern, language, _PLURAL_FORMS)
    # What two countries' dollars share is the word for a dollar.
    us, canadian = (f"{{n,number,::currency/{code} unit-width-full-name}}" for code in ("USD", "CAD"))
    yield from sorted({*_words(us, language, _PLURAL_FORMS)} & {*_words(canadian, language, _PLURAL_FORMS)})
    large = [count * 1000.0**power for count in _PLURAL_FORMS for power in (1, 2, 3)]
    yield from _words("{n,number,::compact-long}", language, large)
    yield from _words("{n,spellout}", language, [*range(1, 21), *range(30, 101, 10)])


def _words(pattern: str, locale: str, numbers: Iterable[float]) -> list[str]:
    message = MessageFormat(pattern, locale or "en")
    return list(_WORD.findall(" ".join(message.format({"n": number}) for number in numbers)))


@cache
def _settings() -> dict[str, Any]:
    return read_lists(files(__package__), "languages")


@cache
def _word_lists() -> dict[str, Any]:
    return dict(json.loads(gzip.decompress((files(__package__) / "word_lists.json.gz").read_bytes())))
