"""Divides documents into those to train on and those to test on."""

import hashlib
from collections.abc import Sequence

from stream_app.training.corpora.example import Example

Split = tuple[list[Example], list[Example]]


def hold_out(examples: Sequence[Example], share: float, seed: int) -> Split:
    """That share of each corpus, as nearly as whole documents allow."""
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
    pairs = list(zip(examples, tested, strict=True))
    return [each for each, is_tested in pairs if not is_tested], [
        each for each, is_tested in pairs if is_tested
    ]


def _places(examples: Sequence[Example], seed: int) -> list[int]:
    """Shuffles each corpus, whatever its order in the file. A text that two corpora hold has one place."""
    digests = [hashlib.sha256(f"{seed} {example.text.source}".encode()).digest() for example in examples]
    place_of: dict[bytes, int] = {}
    for _, digest in sorted(zip((example.corpus for example in examples), digests, strict=True)):
        place_of.setdefault(digest, len(place_of))
    return [place_of[digest] for digest in digests]
