"""Names to look for in every document, and the hits that a document has."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from os import PathLike
from typing import NamedTuple

import numpy as np

from stream_app.focus.entries import Entry, Term, as_entry
from stream_app.focus.forms.spelling import spelling_variants
from stream_app.focus.matching.index import SAME_AS, Phrase, PhraseIndex, index_phrases
from stream_app.focus.matching.readings import CASED, EXACT, FORMS
from stream_app.focus.matching.scan import TITLE, USUAL_MATCHES, find_phrases
from stream_app.focus.matching.tokens import ENDS_INSIDE, INFLECTED, PUNCTUATED, STARTS_INSIDE
from stream_app.focus.queries import TERM_RULES, Match, literal_phrases
from stream_app.jit.compiler import Ints
from stream_app.text.analysis import AnalyzedText

# Only punctuation parts the words of an entry, so a name is found where a transcript was cut through it.
_ENTRY_RULES = PUNCTUATED | STARTS_INSIDE | ENDS_INSIDE

# The columns of a match.
_PHRASE, _SENTENCE, _START, _END = range(4)
_PAST_ANY_TEXT = 2**32


class Hit(NamedTuple):
    entry: Entry | Term
    matches: list[Match]  # in order, the title's first; never empty


class Watchlist:
    """Entries of any number of lists, indexed together. A string is a plain term."""

    def __init__(self, entries: Iterable[Entry | Term | str]) -> None:
        if isinstance(entries, str | PathLike):
            raise TypeError("a watchlist takes a list of entries; load_watchlist() reads a file")
        self.entries = tuple(map(as_entry, entries))
        self.lists = {entry.list for entry in self.entries}
        self._names = _Phrases(map(_names, self.entries))
        # Few documents need these, and they are often common words, so they have a scan of their own.
        groups: list[Iterable[Phrase]] = []
        self._condition_groups: dict[
            int, int
        ] = {}  # An entry's group of `exclude`; that of `with` follows it.
        for number, entry in enumerate(self.entries):
            if isinstance(entry, Entry) and (entry.exclude or entry.with_):
                self._condition_groups[number] = len(groups)
                groups += _phrases(entry.exclude, "forms", unlimited=True), _phrases(entry.with_, "forms")
        self._conditions = _Phrases(groups)

    @property
    def indexes(self) -> tuple[PhraseIndex, PhraseIndex]:
        return self._names.index, self._conditions.index

    def find(self, text: AnalyzedText, language: str | None = None) -> list[Hit]:
        """A hit for each entry that the text or its title mentions, in the order of their first matches."""
        mentions: dict[int, list[Ints]] = defaultdict(list)
        for phrase, rows in _by_phrase(find_phrases(self._names.index, text, language).rows).items():
            for number in self._names.groups_with(phrase):
                mentions[number].append(rows)
        conditions: dict[int, Ints] = {}
        if not self._condition_groups.keys().isdisjoint(mentions):
            conditions = _by_phrase(find_phrases(self._conditions.index, text, language).rows)
        hits = []
        for number, parts in sorted(mentions.items()):
            entry, rows = self.entries[number], np.concatenate(parts)
            if (group := self._condition_groups.get(number)) is not None:
                excluded, needed = self._conditions.phrases_of(group), self._conditions.phrases_of(group + 1)
                if needed and conditions.keys().isdisjoint(needed):
                    continue
                for phrase in conditions.keys() & excluded:
                    rows = _outside(rows, conditions[phrase])
            if len(rows):
                hits.append(Hit(entry, _matches(entry.name, rows)))
        return sorted(hits, key=lambda hit: (hit.matches[0].sentence != TITLE, hit.matches[0].start))


class _Phrases:
    """An index of groups of phrases. Phrases that match alike go by the number of the first of them."""

    def __init__(self, groups: Iterable[Iterable[Phrase]]) -> None:
        phrases: list[Phrase] = []
        self._starts = [0]
        for group in groups:
            phrases += group
            self._starts.append(len(phrases))
        self.index = index_phrases(phrases)
        self._same_as = self.index.phrases[:, SAME_AS]
        self._repeats: dict[int, list[int]] = defaultdict(list)
        for phrase in np.flatnonzero(self._same_as != np.arange(len(phrases))).tolist():
            self._repeats[self._same_as.item(phrase)].append(phrase)

    def groups_with(self, phrase: int) -> set[int]:
        return {bisect_right(self._starts, each) - 1 for each in (phrase, *self._repeats.get(phrase, ()))}

    def phrases_of(self, group: int) -> list[int]:
        phrases: list[int] = self._same_as[self._starts[group] : self._starts[group + 1]].tolist()
        return phrases


def _by_phrase(rows: Ints) -> dict[int, Ints]:
    if not len(rows):
        return {}
    rows = rows[rows[:, _PHRASE].argsort(kind="stable")]
    phrases = rows[:, _PHRASE]
    firsts = [0, *(np.flatnonzero(phrases[1:] != phrases[:-1]) + 1).tolist(), len(rows)]
    return {phrases.item(first): rows[first:end] for first, end in pairwise(firsts)}


def _names(entry: Entry | Term) -> Iterable[Phrase]:
    if isinstance(entry, Term):
        return literal_phrases(entry.name, EXACT, TERM_RULES)
    # Its first matches may all be excluded, so an entry with exclusions needs every one.
    return _phrases((entry.name, *entry.aliases), entry.match, unlimited=bool(entry.exclude))


def _phrases(texts: Sequence[str], match: str, unlimited: bool = False) -> Iterator[Phrase]:
    for text in map(str.strip, texts):
        if match == "forms" and not text.endswith("*"):
            for variant in sorted(spelling_variants(text)):
                yield Phrase(variant, FORMS, _ENTRY_RULES, unlimited)
        else:
            yield from literal_phrases(
                text, CASED if match == "case" else EXACT, _ENTRY_RULES | INFLECTED, unlimited
            )


def _outside(rows: Ints, excluded: Ints) -> Ints:
    """The matches that no match of one excluded phrase covers. Those are in order, the title's last."""
    shift, excluded_shift = ((each[:, _SENTENCE] == TITLE) * _PAST_ANY_TEXT for each in (rows, excluded))
    before = np.searchsorted(excluded[:, _START] + excluded_shift, rows[:, _START] + shift, side="right")
    reaches = np.concatenate([[0], excluded[:, _END] + excluded_shift])
    outside: Ints = rows[reaches[before] < rows[:, _END] + shift]
    return outside


def _matches(name: str, rows: Ints) -> list[Match]:
    """A mention counts once, although it may hold the name and an alias too."""
    if len(rows) > USUAL_MATCHES:
        rows = rows[rows[:, _START].argsort(kind="stable")]
        in_title = rows[:, _SENTENCE] == TITLE
        rows = np.concatenate([rows[in_title][:USUAL_MATCHES], rows[~in_title][:USUAL_MATCHES]])
    # In this order the title comes first, and a longer match comes before one inside it.
    places = sorted((sentence != TITLE, start, -end, sentence) for _, sentence, start, end in rows.tolist())
    matches, reach = [], (False, 0)
    for in_text, start, end, sentence in places:
        if (in_text, -end) > reach:
            matches.append(Match(start, -end, name, sentence))
            reach = (in_text, -end)
    return matches
