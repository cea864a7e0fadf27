"""Names to look for in every document, and the hits that a document has."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from os import PathLike
from typing import NamedTuple

from stream_app.focus.entries import Entry, Term, as_entry
from stream_app.focus.forms.spelling import spelling_variants
from stream_app.focus.matching.index import SAME_AS, Phrase, index_phrases
from stream_app.focus.matching.readings import CASED, EXACT, FORMS
from stream_app.focus.matching.scan import TITLE, find_phrases
from stream_app.focus.matching.tokens import ENDS_INSIDE, INFLECTED, PUNCTUATED, STARTS_INSIDE
from stream_app.focus.queries import TERM_RULES, Match, literal_phrases
from stream_app.text.analysis import AnalyzedText

# Only punctuation parts the words of an entry, so a name is found where a transcript was cut through it.
_ENTRY_RULES = PUNCTUATED | STARTS_INSIDE | ENDS_INSIDE

# Whether a match is in the text, then its start, its end with the sign changed, and its sentence.
# In this order the title comes first, and a longer match comes before one inside it.
_Place = tuple[bool, int, int, int]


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
        phrases: list[Phrase] = []
        owners: list[int] = []
        # For the few entries that have them, the numbers of the phrases of `exclude` and of `with`.
        conditions: dict[int, tuple[range, range]] = {}
        for number, entry in enumerate(self.entries):
            phrases += _names(entry)
            owners += [number] * (len(phrases) - len(owners))
            if isinstance(entry, Entry) and (entry.exclude or entry.with_):
                first = len(phrases)
                phrases += _phrases(entry.exclude, "forms", unlimited=True)
                middle = len(phrases)
                phrases += _phrases(entry.with_, "forms")
                conditions[number] = range(first, middle), range(middle, len(phrases))
                owners += [-1] * (len(phrases) - len(owners))
        self.index = index_phrases(phrases)
        same_as: list[int] = self.index.phrases[:, SAME_AS].tolist()
        self._owners = owners
        self._more_owners: dict[int, list[int]] = defaultdict(list)
        for phrase, (first, owner) in enumerate(zip(same_as, owners, strict=True)):
            if first != phrase and owner not in (-1, owners[first]):
                self._more_owners[first].append(owner)
        self._conditions = {
            number: ({same_as[each] for each in excluded}, {same_as[each] for each in needed})
            for number, (excluded, needed) in conditions.items()
        }

    def find(self, text: AnalyzedText, language: str | None = None) -> list[Hit]:
        """A hit for each entry that the text or its title mentions, in the order of their first matches."""
        places: dict[int, list[_Place]] = defaultdict(list)
        for phrase, sentence, start, end in find_phrases(self.index, text, language).rows.tolist():
            places[phrase].append((sentence != TITLE, start, -end, sentence))
        mentions: dict[int, list[_Place]] = defaultdict(list)
        for phrase, found in places.items():
            for owner in (self._owners[phrase], *self._more_owners.get(phrase, ())):
                mentions[owner] += found
        mentions.pop(-1, None)
        hits = []
        for number, found in mentions.items():
            if number in self._conditions:
                excluded, needed = self._conditions[number]
                if needed and needed.isdisjoint(places):
                    continue
                found = _outside(found, [place for each in excluded for place in places.get(each, ())])
            if found:
                found.sort()
                hits.append((found[0][:2], number, _matches(self.entries[number].name, found)))
        return [Hit(self.entries[number], matches) for _, number, matches in sorted(hits)]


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


def _outside(found: list[_Place], excluded: list[_Place]) -> list[_Place]:
    """The matches that no excluded phrase covers."""
    excluded.sort()
    starts = [place[:2] for place in excluded]
    reaches = list(accumulate(((in_text, -end) for in_text, _, end, _ in excluded), max))
    return [
        place
        for place in found
        if not (before := bisect_right(starts, place[:2])) or reaches[before - 1] < (place[0], -place[2])
    ]


def _matches(name: str, found: list[_Place]) -> list[Match]:
    """A mention counts once, although it may hold the name and an alias too."""
    matches, reach = [], (False, 0)
    for in_text, start, end, sentence in found:
        if (in_text, -end) > reach:
            matches.append(Match(start, -end, name, sentence))
            reach = (in_text, -end)
    return matches
