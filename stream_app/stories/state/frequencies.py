"""TF-IDF vectors, with document frequencies for each language taken from the stream itself."""

from collections import Counter, deque
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from stream_app.jit.compiler import kernel, kernel_helper
from stream_app.stories.arrays import Keys, as_keys, sort_keys
from stream_app.stories.signatures.signature import FEATURE, WEIGHT
from stream_app.stories.state.records import Change, Sample, sample_change

SAMPLES = 10_000
VECTOR_SIZE = 128

_COUNTERS = 1 << 23
# At the start of a stream, a word that two documents share is not yet a common one.
_PRIOR_DOCUMENTS = 11
_LOGARITHMS = np.log(np.arange(1 << 16) + 0.5)


class DocumentFrequencies:
    """Counts the features of the latest SAMPLES documents that it was given, in a hashed table."""

    def __init__(self) -> None:
        self._counts = np.zeros(_COUNTERS, np.uint16)
        self.edge_sentences: Counter[int] = Counter()
        self._samples: deque[Sample] = deque()
        self._sizes: Counter[str] = Counter()

    def add(self, sample: Sample) -> Change:
        self._samples.append(sample)
        self._count(sample, 1)
        while self._samples[0].number <= sample.number - SAMPLES:
            self._count(self._samples.popleft(), -1)
        # With one key more than there are samples, a record overwrites only one that no longer counts.
        return sample_change(sample, sample.number % (SAMPLES + 1))

    def vector(self, features: bytes, language: str) -> bytes:
        """The heaviest features, in order, with weights that make a unit vector in steps of 1 / WEIGHT."""
        documents = self._sizes[language] + _PRIOR_DOCUMENTS
        salt = crc32(language.encode())
        return _weigh(as_keys(features), self._counts, salt, documents, _LOGARITHMS).tobytes()

    def _count(self, sample: Sample, change: int) -> None:
        self._sizes[sample.language] += change
        _count(as_keys(sample.features), self._counts, crc32(sample.language.encode()), change)
        for sentence in sample.edge_sentences:
            self.edge_sentences[sentence] += change
            if not self.edge_sentences[sentence]:
                del self.edge_sentences[sentence]


@kernel_helper
def _counter(feature: int, salt: int) -> int:
    return (feature >> 9 ^ feature << 14 & 0x400000 ^ salt) & (_COUNTERS - 1)


@kernel
def _count(features: Keys, counts: NDArray[np.uint16], salt: int, change: int) -> None:
    for feature in features:
        counts[_counter(feature, salt)] += change


@kernel
def _weigh(
    features: Keys, counts: NDArray[np.uint16], salt: int, documents: int, logarithms: NDArray[np.float64]
) -> Keys:
    # A weight above the feature's place, so that one sort ranks them.
    ranked, most = np.empty(len(features), np.uint32), np.log(documents)
    for place in range(len(features)):
        rarity = max(0.0, most - logarithms[counts[_counter(features[place], salt)]])
        ranked[place] = int(64 * rarity * (features[place] & WEIGHT)) << 12 | place
    sort_keys(ranked)
    kept = ranked[max(0, len(ranked) - VECTOR_SIZE) :]
    norm = 1.0
    for entry in kept:
        norm += float(entry >> 12) ** 2
    scale = WEIGHT / np.sqrt(norm)
    for place in range(len(kept)):
        kept[place] = features[kept[place] & 0xFFF] & FEATURE | int((kept[place] >> 12) * scale + 0.5)
    sort_keys(kept)
    return kept


@kernel
def cosine(first: Keys, second: Keys) -> float:
    total = one = other = 0
    while one < len(first) and other < len(second):
        left, right = first[one] >> 8, second[other] >> 8
        total += (left == right) * (first[one] & WEIGHT) * (second[other] & WEIGHT)
        one += left <= right
        other += right <= left
    return total / WEIGHT**2
