"""Divides documents into those to train on and those to test on."""

import hashlib
from collections.abc import Sequence
from itertools import compress

from stream_app.training.corpora.example import Example

Split = tuple[list[Example], list[Example]]


def hold_out(examples: Sequence[Example], share: float, seed: int) -> Split:
    """Set aside that share of each corpus for testing, rounded to whole documents."""
    places = _places(examples, seed)
    return _split(examples, [int((place + 1) * share) > int(place * share) for place in places])


def folds(examples: Sequence[Example], count: int, seed: int) -> list[Split]:
    """Each document is tested once, and each corpus is spread evenly over the folds."""
    places = _places(examples, seed)
    return [_split(examples, [place % count == fold for place in places]) for fold in range(count)]


def by_language(examples: Sequence[Example]) -> dict[str, Split]:
    """For each language, the documents in all the others, and its own."""
    languages = [example.language for example in examples]
    return {one: _split(examples, [each == one for each in languages]) for one in sorted(set(languages))}


def _split(examples: Sequence[Example], tested: Sequence[bool]) -> Split:
    return list(compress(examples, (not each for each in tested))), list(compress(examples, tested))


def _places(examples: Sequence[Example], seed: int) -> list[int]:
    """Each document's position after a shuffle within its corpus. Equal texts get the same position."""
    digests = [hashlib.sha256(f"{seed} {example.text.source}".encode()).digest() for example in examples]
    place_of: dict[bytes, int] = {}
    for _, digest in sorted(zip((example.corpus for example in examples), digests, strict=True)):
        place_of.setdefault(digest, len(place_of))
    return [place_of[digest] for digest in digests]
