"""Finds, among the names that documents use, those that sound like an entry and that it does not find yet."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stream_app.focus.entries import MAX_TERM_CHARS, Entry, Term
from stream_app.focus.forms.sounds import Romanized, join_consonants, romanize, sound_distance
from stream_app.focus.watchlist import Watchlist
from stream_app.text.analysis import AFTER_PAUSE, CAPITALIZED, FUNCTION_WORD, GLUED, HAS_DIGIT, AnalyzedText
from stream_app.text.analyzer import analyze

MAX_WORDS = 6
MOST_IN_A_SCRIPT = 4
CONTEXT_CHARS = 40
# The largest distance in sound for each letter. In one script, or in Chinese,
# a small difference is more often another name.
_OTHER_SCRIPT, _SAME_SCRIPT = 0.13, 0.085
# A script's further suggestions may be only this much further off than its best.
_BEHIND_THE_BEST = 0.1


class Suggestion(NamedTuple):
    alias: str
    documents: int
    example: str


class AliasFinder:
    """Give it texts with `read`, and then ask for `suggestions`."""

    def __init__(self, entries: Sequence[Entry | Term]) -> None:
        self._entries = entries
        self._wanted: dict[str, list[tuple[int, Romanized]]] = defaultdict(list)
        for number, entry in enumerate(entries):
            for name in (entry.name, *(entry.aliases if isinstance(entry, Entry) else ())):
                # An acronym is translated, not transliterated.
                if (sound := romanize(name)).consonants and not name.isupper():
                    self._wanted[sound.consonants].append((number, sound))
        self._beginnings = {each[:size] for each in self._wanted for size in range(len(each) + 1)}
        self._documents: Counter[str] = Counter()
        self._examples: dict[str, str] = {}
        self._lowercase: set[str] = set()

    def read(self, text: AnalyzedText) -> None:
        names = set()
        for start, end in self._candidates(text):
            names.add(name := " ".join(text.source[start:end].split()))
            if name not in self._examples:
                self._examples[name] = context(text.source, start, end)
        self._documents.update(names)

    def suggestions(self) -> Iterator[tuple[Entry | Term, list[Suggestion]]]:
        near: dict[int, list[tuple[float, int, str, str]]] = defaultdict(list)
        for name, documents in self._documents.items():
            # An ordinary word has a capital too, where it opens a sentence.
            if name.lower() in self._lowercase:
                continue
            sound = romanize(name)
            for number, wanted in self._wanted.get(sound.consonants, ()):
                distance = sound_distance(wanted, sound)
                if distance <= (_SAME_SCRIPT if sound.script in (wanted.script, "CJK") else _OTHER_SCRIPT):
                    near[number].append((distance, -documents, name, sound.script))
        for number in sorted(near):
            if chosen := self._choose(self._entries[number], sorted(near[number])):
                yield self._entries[number], chosen

    def _choose(self, entry: Entry | Term, near: list[tuple[float, int, str, str]]) -> list[Suggestion]:
        """Leave out what the entry finds already, and the inflected forms of a better suggestion."""
        chosen: list[Suggestion] = []
        names = [entry.name, *(entry.aliases if isinstance(entry, Entry) else ())]
        distances: dict[str, list[float]] = defaultdict(list)
        for distance, _, name, script in near:
            earlier = distances[script]
            if len(earlier) == MOST_IN_A_SCRIPT or (earlier and distance > earlier[0] + _BEHIND_THE_BEST):
                continue
            hits = Watchlist(map(Entry, names)).find(analyze(name))
            if not any(each.end - each.start > len(name) / 2 for hit in hits for each in hit.matches):
                earlier.append(distance)
                names.append(name)
                chosen.append(Suggestion(name, self._documents[name], self._examples[name]))
        return sorted(chosen, key=lambda each: -each.documents)

    def _candidates(self, text: AnalyzedText) -> Iterator[tuple[int, int]]:
        """The runs of words that could be a name, and that have the consonants of one that is wanted."""
        starts, ends, flags = text.word_starts.tolist(), text.word_ends.tolist(), text.word_flags.tolist()
        is_common = (text.term_flags[text.terms] & FUNCTION_WORD).tolist()
        words = [text.source[start:end] for start, end in zip(starts, ends, strict=True)]
        openers = set(text.first_words.tolist())
        for first, word in enumerate(words):
            if word.islower():
                if romanize(word).consonants in self._wanted:
                    self._lowercase.add(word)
                continue
            consonants = ""
            for last in range(first, min(first + MAX_WORDS, len(words))):
                is_apart = last > first and (last in openers or flags[last] & AFTER_PAUSE)
                consonants = join_consonants(consonants, romanize(words[last]).consonants)
                if is_apart or flags[last] & HAS_DIGIT or consonants not in self._beginnings:
                    break
                is_edge = flags[last] & (CAPITALIZED | GLUED) or not (
                    words[last].islower() or is_common[last]
                )
                is_name = is_edge and not words[last].islower() and (last > first or not is_common[first])
                if is_name and consonants in self._wanted and ends[last] - starts[first] <= MAX_TERM_CHARS:
                    yield starts[first], ends[last]


def context(source: str, start: int, end: int) -> str:
    """A match in square brackets, with some of the text on each side, on one line."""
    before, after = source[max(0, start - CONTEXT_CHARS) : start], source[end : end + CONTEXT_CHARS]
    opening, closing = "…" * (start > CONTEXT_CHARS), "…" * (end + CONTEXT_CHARS < len(source))
    return " ".join(f"{opening}{before}[{source[start:end]}]{after}{closing}".split())
