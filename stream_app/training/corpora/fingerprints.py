"""Records which documents a model was trained on, so that it is not tested on them unnoticed."""

import hashlib
from base64 import urlsafe_b64encode
from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ValidationError

from stream_app.models.model_file import MAX_MODEL_BYTES, ModelFile
from stream_app.training.corpora.example import Example
from stream_app.training.scoring.tokens import tokenize

_WIDTH = 8  # characters of base 64, which hold 48 bits
_MOST_FINGERPRINTS = 20_000
# Left free in the model file, for its name and description.
_SPARE_BYTES = 10_000


class _Corpus(BaseModel):
    name: str
    documents: int
    held_out: float = 0


class _Seen(BaseModel):
    """The `seen` entry of a model file's `training` section. It covers the start models too."""

    format: Literal[1] = 1
    fingerprints: str = ""  # sorted and joined
    complete: bool = True  # False if only the lowest fingerprints fitted
    corpora: list[_Corpus] = []  # those known only by name and size, from a model that had no fingerprints

    def split(self) -> list[str]:
        return [self.fingerprints[at : at + _WIDTH] for at in range(0, len(self.fingerprints), _WIDTH)]


class Overlap(NamedTuple):
    documents: set[Example]
    is_certain: bool

    @property
    def verb(self) -> str:
        return "was trained" if self.is_certain else "was probably trained"

    def describe(self, total: int) -> str:
        count = len(self.documents)
        return f"{self.verb} on {'these' if count == total else f'{count} of these {total}'} documents"


def fingerprint(example: Example) -> str:
    """A hash of the words alone, so that case, spacing and punctuation do not matter."""
    digest = hashlib.sha256(" ".join(tokenize(example.text.source)).encode()).digest()
    return urlsafe_b64encode(digest).decode()[:_WIDTH]


def record_seen(model: ModelFile, examples: Sequence[Example], start: ModelFile | None) -> dict[str, Any]:
    """The `seen` entry for a model that was fitted to these documents, beginning at `start`."""
    earlier = _read_seen(start) if start else _Seen()
    hashes = sorted({*earlier.split(), *map(fingerprint, examples)})
    if not earlier.complete:
        hashes = [each for each in hashes if each <= earlier.fingerprints[-_WIDTH:]]
    free_bytes = (
        MAX_MODEL_BYTES
        - _SPARE_BYTES
        - len(model.canonical)
        - len(earlier.model_dump_json(include={"corpora"}))
    )
    kept = hashes[: max(0, min(_MOST_FINGERPRINTS, free_bytes // _WIDTH))]
    complete = earlier.complete and len(kept) == len(hashes)
    return _Seen(fingerprints="".join(kept), complete=complete, corpora=earlier.corpora).model_dump()


def training_overlap(model: ModelFile, examples: Sequence[Example]) -> Overlap:
    """The documents that the model was trained on, as far as its file tells."""
    seen = _read_seen(model)
    known = set(seen.split())
    hashes = {each: fingerprint(each) for each in examples} if known else {}
    certain = {each for each, own in hashes.items() if own in known}
    likely = _in_same_corpora(seen.corpora, examples)
    if certain and not seen.complete:
        # Some documents match the sample that was kept, so those beyond its end may well have been seen too.
        likely |= {each for each, own in hashes.items() if own > seen.fingerprints[-_WIDTH:]}
    return Overlap(certain | likely, likely <= certain)


def _read_seen(model: ModelFile) -> _Seen:
    training: dict[str, Any] = model.training
    try:
        if "seen" in training:
            return _Seen.model_validate(training["seen"])
        share = training.get("held_out", {}).get("share", 0)
        return _Seen(corpora=[_Corpus(**each, held_out=share) for each in training.get("corpora", [])])
    except (ValidationError, TypeError, AttributeError):
        return _Seen()  # The section is free-form, so a file may hold anything there.


def _in_same_corpora(recorded: Sequence[_Corpus], examples: Sequence[Example]) -> set[Example]:
    """The documents of corpora that have a recorded name and size.

    A test set often has the same names as its training set, and one of its sizes may agree by chance. So a
    folder counts only if most of its corpora with a recorded name have the recorded size.
    """
    agrees: dict[str, dict[str, bool]] = {}
    for path, size in Counter(each.corpus for each in examples).items():
        folder, _, name = path.rpartition("/")
        if namesakes := [each for each in recorded if each.name.rpartition("/")[2] == name]:
            gaps = (abs(size * (1 - each.held_out) - each.documents) for each in namesakes)
            agrees.setdefault(folder, {})[path] = min(gaps) < 1
    same = {
        path for each in agrees.values() if 2 * sum(each.values()) > len(each) for path in each if each[path]
    }
    return {each for each in examples if each.corpus in same}
