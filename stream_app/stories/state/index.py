"""Finds the stored documents that are most like a new one.

What a search returns depends only on which documents are stored and on their order, so a restored index
answers as the original did.
"""

from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from stream_app.jit.compiler import Ints, kernel, kernel_helper
from stream_app.jit.hash_table import add, new_table
from stream_app.stories.arrays import Keys
from stream_app.stories.signatures.signature import FEATURE, WEIGHT
from stream_app.stories.state.records import StoredDocument

_BUCKETS = 1 << 22
# A search reads only the newest postings of each key, which keeps its cost flat as the index grows.
_POSTINGS_READ = 24
_KEY, _OLDER, _NEWER = range(3)


class _Slots:
    """Numbers documents from 1, and uses a number again once it is free."""

    def __init__(self) -> None:
        self.documents: list[StoredDocument | None] = [None]
        self.numbers: dict[StoredDocument, int] = {}
        self._free: list[int] = []

    def take(self, document: StoredDocument) -> int:
        if not self._free:
            self._free.append(len(self.documents))
            self.documents.append(None)
        slot = self.numbers[document] = self._free.pop()
        self.documents[slot] = document
        return slot

    def release(self, document: StoredDocument) -> int:
        """The number that the document had, or 0."""
        if slot := self.numbers.pop(document, 0):
            self.documents[slot] = None
            self._free.append(slot)
        return slot

    def find(self, slots: list[int]) -> list[StoredDocument]:
        return [document for slot in slots if (document := self.documents[slot]) is not None]


def _with_room(rows: NDArray[np.generic], size: int) -> None:
    """Grows an array in place, by a sixteenth, which spares a second copy of it."""
    if len(rows) < size:
        rows.resize((size + size // 16, *rows.shape[1:]), refcheck=False)


def _salt(scope: str) -> int:
    """Gives each scope keys of its own, so that a busy one does not crowd the others out of the postings."""
    return crc32(scope.encode()) & FEATURE


class InvertedIndex:
    """Lists each document under `width` weighted keys. A key's postings are a doubly linked list."""

    def __init__(self, width: int) -> None:
        self.width = width
        self._slots = _Slots()
        self._newest = np.zeros(_BUCKETS, np.uint32)
        self._postings = np.zeros((width, 3), np.uint32)

    def add(self, document: StoredDocument, keys: Keys) -> None:
        first = self._slots.take(document) * self.width
        _with_room(self._postings, first + self.width)
        _link(self._newest, self._postings, first, keys[: self.width], _salt(document.scope))

    def remove(self, document: StoredDocument) -> None:
        if slot := self._slots.release(document):
            _unlink(self._newest, self._postings, slot * self.width, self.width)

    def search(self, scope: str, keys: Keys, count: int, least: int) -> list[StoredDocument]:
        """The documents with the largest sums of products of weights, best first, from `least` up."""
        slots = _search(self._newest, self._postings, self.width, keys, _salt(scope), count, least)
        return [document for document in self._slots.find(slots.tolist()) if document.scope == scope]


class EmbeddingIndex:
    """Compares with every embedding, which costs less than the encoder took to make one."""

    def __init__(self, dimensions: int) -> None:
        self._slots = _Slots()
        self._rows = np.zeros((1, dimensions), np.int8)

    def add(self, document: StoredDocument, embedding: bytes) -> None:
        slot = self._slots.take(document)
        _with_room(self._rows, slot + 1)
        self._rows[slot] = np.frombuffer(embedding, np.int8)

    def __bool__(self) -> bool:
        return bool(self._slots.numbers)

    def remove(self, document: StoredDocument) -> None:
        self._rows[self._slots.release(document)] = 0

    def search(self, embedding: bytes, count: int) -> list[StoredDocument]:
        scores = np.einsum("ij,j->i", self._rows, np.frombuffer(embedding, np.int8), dtype=np.int32)
        lowest = np.partition(scores, -count)[-count] if len(scores) > count else 0
        found = self._slots.find(np.flatnonzero(scores >= max(lowest, 1)).tolist())
        return sorted(found, key=lambda document: -document.progress.sequence)[:count]


@kernel_helper
def _bucket(key: int) -> int:
    return key >> 9 & (_BUCKETS - 1)


@kernel
def _link(newest: Keys, postings: Keys, first: int, keys: Keys, salt: int) -> None:
    for place in range(len(keys)):
        key, posting = keys[place] ^ salt, first + place
        if key:
            older = newest[_bucket(key)]
            postings[posting, _KEY], postings[posting, _OLDER], postings[posting, _NEWER] = key, older, 0
            postings[older, _NEWER] = newest[_bucket(key)] = posting


@kernel
def _unlink(newest: Keys, postings: Keys, first: int, width: int) -> None:
    for posting in range(first, first + width):
        key, older, newer = postings[posting, _KEY], postings[posting, _OLDER], postings[posting, _NEWER]
        if key:
            postings[posting, _KEY], postings[older, _NEWER] = 0, newer
            if newer:
                postings[newer, _OLDER] = older
            else:
                newest[_bucket(key)] = older


@kernel
def _search(newest: Keys, postings: Keys, width: int, keys: Keys, salt: int, count: int, least: int) -> Ints:
    table = new_table(len(keys) * _POSTINGS_READ)
    scores, cursors, size = np.zeros(len(table.keys), np.int64), np.empty(len(keys), np.int64), 0
    for place in range(len(keys)):
        cursors[place] = newest[_bucket(keys[place] ^ salt)]
    # The lists are read side by side, so that their cache misses overlap.
    for _ in range(_POSTINGS_READ):
        for place in range(len(keys)):
            posting = cursors[place]
            if posting:
                key, cursors[place] = postings[posting, _KEY], postings[posting, _OLDER]
                if (key ^ salt) >> 8 == keys[place] >> 8:
                    row = add(table, np.uint64(posting // width), size)
                    size += row == size
                    scores[row] += (key & WEIGHT) * (keys[place] & WEIGHT)
    best = np.empty(min(count, size), np.int32)
    for rank in range(len(best)):
        top = 0
        for other in range(size):
            if scores[other] > scores[top]:
                top = other
        if scores[top] < least:
            return best[:rank]
        best[rank], scores[top] = table.keys[top], -1
    return best
