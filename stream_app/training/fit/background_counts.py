"""Counts a collection's words and collocations. The χ² weights compare a document with these counts."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from stream_app.errors import UserError
from stream_app.features.topic.background import background_key
from stream_app.models.model_file import ModelFile, read_model_file
from stream_app.text.analysis import FUNCTION_WORD, HAS_DIGIT, AnalyzedText
from stream_app.text.words.terms import spellings
from stream_app.training.corpora.example import Example
from stream_app.training.fit.starting_model import starting_content
from stream_app.training.optimizers.search import Progress
from stream_app.training.settings import Settings

# This leaves a third of the model file's size limit for its other sections.
MAX_BYTES = 600_000
# With fewer words most would look rare, and estimating frequency from word length does better.
FEWEST_WORDS = 5_000

_LONGEST_WORD = 40
_PAIR_SHARE = 0.15  # of a language's bytes
_FEWEST_DOCUMENTS = 3  # that hold a collocation
_LEAST_DICE = 0.1


@dataclass
class _LanguageCounts:
    size: int = 0
    words: Counter[str] = field(default_factory=Counter)
    pairs: Counter[tuple[str, str]] = field(default_factory=Counter)
    pair_documents: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, text: AnalyzedText) -> None:
        """Function words have no weight, so they need no count."""
        spelt = [
            "" if flags & FUNCTION_WORD or len(word) > _LONGEST_WORD or len(word.split()) != 1 else word
            for word, flags in zip(spellings(text), text.term_flags.tolist(), strict=True)
        ]
        words = [spelt[term] for term in text.terms.tolist()]
        pairs = list(_neighbours(text, words))
        self.size += len(words)
        self.words.update(filter(None, words))
        self.pairs.update(pairs)
        self.pair_documents.update(set(pairs))

    def collocations(self) -> Iterator[str]:
        """Pairs with a high Dice coefficient that occur in several documents, commonest first."""
        for (first, second), count in _by_falling_count(self.pairs):
            is_close = 2 * count >= _LEAST_DICE * (self.words[first] + self.words[second])
            if is_close and self.pair_documents[first, second] >= _FEWEST_DOCUMENTS:
                yield f"{first} {second}"

    def section(self, max_bytes: int) -> dict[str, Any]:
        collocations = _while_they_fit(self.collocations(), int(max_bytes * _PAIR_SHARE), 3)
        max_bytes -= sum(len(pair.encode()) + 3 for pair in collocations)
        repeated = (word for word, count in _by_falling_count(self.words) if count > 1)
        by_count = defaultdict(list)
        for word in _while_they_fit(repeated, max_bytes, 2):
            by_count[str(self.words[word])].append(word)
        counts = {count: " ".join(words) for count, words in by_count.items()}
        return {"words": self.size, "counts": counts, "collocations": collocations}


def count_background(texts: Iterable[AnalyzedText], max_bytes: int = MAX_BYTES) -> dict[str, Any]:
    """A model file's `background`. A language gets bytes in proportion to the root of its size."""
    by_language: defaultdict[str, _LanguageCounts] = defaultdict(_LanguageCounts)
    for text in texts:
        by_language[background_key(text)].add(text)
    kept = {key: counts for key, counts in sorted(by_language.items()) if counts.size >= FEWEST_WORDS}
    if not kept:
        raise UserError(f"a background needs {FEWEST_WORDS:,} words or more in one language")
    total = sum(math.sqrt(counts.size) for counts in kept.values())
    return {key: each.section(int(max_bytes * math.sqrt(each.size) / total)) for key, each in kept.items()}


def fit_background(
    examples: Sequence[Example], settings: Settings, start: ModelFile | None, progress: Progress
) -> dict[str, Any]:
    """Only the background changes."""
    progress(f"counting the words of {len(examples)} documents")
    content = starting_content(settings, start or read_model_file("default"))
    return {**content, "background": count_background(example.text for example in examples)}


def _neighbours(text: AnalyzedText, words: list[str]) -> Iterator[tuple[str, str]]:
    starts, ends, flags = text.word_starts.tolist(), text.word_ends.tolist(), text.word_flags.tolist()
    for word in range(1, len(words)):
        is_adjacent = text.source[ends[word - 1] : starts[word]] in ("", " ")
        has_digit = (flags[word - 1] | flags[word]) & HAS_DIGIT
        if is_adjacent and words[word - 1] and words[word] and not has_digit:
            yield words[word - 1], words[word]


def _by_falling_count(counter: Counter[Any]) -> list[tuple[Any, int]]:
    return sorted(counter.items(), key=lambda item: (-item[1], item[0]))


def _while_they_fit(entries: Iterable[str], max_bytes: int, overhead: int) -> list[str]:
    kept = []
    for entry in entries:
        max_bytes -= len(entry.encode()) + overhead
        if max_bytes < 0:
            break
        kept.append(entry)
    return kept
