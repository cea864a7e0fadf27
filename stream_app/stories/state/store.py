"""The live stories: which documents each has, how they are found, and when they are forgotten."""

import sys
from collections import Counter, OrderedDict
from collections.abc import Iterable

import numpy as np

from stream_app.jit.compiler import kernel
from stream_app.stories.arrays import Keys, as_keys, sort_keys
from stream_app.stories.signatures.features import SKETCH_SIZE
from stream_app.stories.signatures.signature import PAIR, WEIGHT
from stream_app.stories.state.index import EmbeddingIndex, InvertedIndex
from stream_app.stories.state.records import (
    Change,
    Content,
    StoredDocument,
    document_change,
    document_key,
    scoped_id,
)

# A story is matched and summarized by this many documents at most, so a large one costs no more.
MAX_REPRESENTATIVES = 12

_TOPIC_KEYS, _SKETCH_KEYS, _SEARCH_KEYS = 24, 14, 48
# How many documents each index proposes.
_BY_TOPIC, _BY_SKETCH, _BY_EMBEDDING = 8, 4, 16
# What Python's objects and the indexes take for a document, and for its content. benchmarks/ checks these.
_DOCUMENT_BYTES, _CONTENT_BYTES = 1_000, 800


class Story:
    __slots__ = ("documents", "facts", "first_time", "id", "last_time", "representatives")

    def __init__(self, story_id: str) -> None:
        self.id = story_id
        self.documents: list[StoredDocument] = []  # as they arrived
        self.representatives: list[StoredDocument] = []  # those with content, oldest first
        self.facts = b""
        self.first_time: float | None = None
        self.last_time: float | None = None

    def gap(self, time: float | None) -> float:
        """The seconds between a time and the story's own span."""
        if time is None or self.first_time is None or self.last_time is None:
            return 0
        return max(0, self.first_time - time, time - self.last_time)

    def include(self, documents: list[StoredDocument], facts: bytes) -> None:
        self.documents += documents
        self.facts = union(self.facts, facts)
        for document in documents:
            self._extend_span(document.time)
            if document.content:
                self.representatives.append(document)
        self.representatives.sort(key=time_order)

    def exclude(self, document: StoredDocument) -> None:
        """The document's facts stay, since its next version takes them over."""
        self.documents.remove(document)
        if document.content:
            self.representatives.remove(document)
        times = [each.time for each in self.documents if each.time is not None]
        self.first_time, self.last_time = min(times, default=None), max(times, default=None)

    def _extend_span(self, time: float | None) -> None:
        if time is not None:
            self.first_time = time if self.first_time is None else min(self.first_time, time)
            self.last_time = time if self.last_time is None else max(self.last_time, time)


def time_order(document: StoredDocument) -> tuple[float, int]:
    return document.time or 0, document.progress.sequence


class StoryStore:
    """`language` is one that a story keeps a representative in, if it has any."""

    def __init__(self, language: str | None) -> None:
        self.stories: OrderedDict[str, Story] = OrderedDict()  # the longest without a document first
        self.documents: dict[bytes, StoredDocument] = {}  # by scoped id
        self.memory = 0  # an estimate, in bytes
        self._topics = InvertedIndex(_TOPIC_KEYS)
        self._sketches = InvertedIndex(_SKETCH_KEYS)
        self._embeddings: dict[tuple[str, int], EmbeddingIndex] = {}  # by scope and dimensions
        self._language = language

    def find(self, scope: str, document_id: bytes) -> StoredDocument | None:
        return self.documents.get(scoped_id(scope, document_id))

    def similar_stories(self, scope: str, content: Content, least_cosine: float) -> list[Story]:
        """`least_cosine` is what the heaviest words alone must reach."""
        keys = _topic_keys(as_keys(content.vector))[:_SEARCH_KEYS]
        found = self._topics.search(scope, keys, _BY_TOPIC, int(least_cosine * WEIGHT**2))
        if index := self._embeddings.get((scope, len(content.embedding))):
            found += index.search(content.embedding, _BY_EMBEDDING)
        return [self.stories[story] for story in dict.fromkeys(document.story for document in found)]

    def overlapping_documents(self, scope: str, sketch: Keys) -> list[StoredDocument]:
        # Long texts often share one phrase by chance.
        return self._sketches.search(scope, sketch, _BY_SKETCH, 2 if len(sketch) == SKETCH_SIZE else 1)

    def add(self, document: StoredDocument) -> Story:
        """Adds a document to its story, in place of any earlier version."""
        if (story := self.stories.get(document.story)) is None:
            story = self.stories[document.story] = Story(document.story)
        self.stories.move_to_end(story.id)
        if earlier := self.find(document.scope, document.id):
            story.exclude(earlier)
            self._forget(earlier)
        # Each decoded record has strings of its own, which many documents can share.
        document.story, document.language = story.id, sys.intern(document.language)
        document.source = document.source and sys.intern(document.source)
        story.include([document], document.facts)
        self.documents[scoped_id(document.scope, document.id)] = document
        self.memory += _memory(document)
        if document.sketch:
            self._sketches.add(document, as_keys(document.sketch))
        if content := document.content:
            self._topics.add(document, _topic_keys(as_keys(content.vector)))
            if dimensions := len(content.embedding):
                index = self._embeddings.setdefault((document.scope, dimensions), EmbeddingIndex(dimensions))
                index.add(document, content.embedding)
        return story

    def merge(self, story: Story, other: Story) -> None:
        del self.stories[other.id]
        for document in other.documents:
            document.story = story.id
        story.include(other.documents, other.facts)
        story.documents.sort(key=lambda document: document.progress.sequence)

    def trim(self, story: Story) -> list[Change]:
        """Drops the content of old documents in the commonest language. The first stays, against drift."""
        changes = []
        while len(story.representatives) > MAX_REPRESENTATIVES:
            counts = Counter(document.language for document in story.representatives)
            dropped = max(
                story.representatives[1:],
                key=lambda document: (counts[document.language], document.language != self._language),
            )
            story.representatives.remove(dropped)
            self.memory -= _memory(dropped)
            self._unlist_content(dropped)
            dropped.content = None
            self.memory += _memory(dropped)
            changes.append(document_change(dropped))
        return changes

    def remove(self, story: Story) -> list[Change]:
        del self.stories[story.id]
        for document in story.documents:
            self._forget(document)
        return [(document_key(document), None) for document in story.documents]

    def restore(self, documents: Iterable[StoredDocument]) -> None:
        ordered = sorted(documents, key=lambda document: document.progress.sequence)
        survivors = surviving_stories(ordered)
        for document in ordered:
            document.story = survivors.get(document.story, document.story)
            self.add(document)
        for story in self.stories.values():
            self.trim(story)

    def _forget(self, document: StoredDocument) -> None:
        del self.documents[scoped_id(document.scope, document.id)]
        self.memory -= _memory(document)
        self._sketches.remove(document)
        self._unlist_content(document)

    def _unlist_content(self, document: StoredDocument) -> None:
        self._topics.remove(document)
        if document.content and document.content.embedding:
            key = document.scope, len(document.content.embedding)
            self._embeddings[key].remove(document)
            if not self._embeddings[key]:
                del self._embeddings[key]


def surviving_stories(documents: list[StoredDocument]) -> dict[str, str]:
    """For each story that was merged, the one that it is part of now."""
    import networkx  # It is slow to import, and a new stream does not need it.

    merges = networkx.DiGraph(
        [(merged, each.story) for each in documents for merged in each.merged_before + each.merged]
    )
    survivors: dict[str, str] = {}
    for story in reversed(list(networkx.topological_sort(merges))):
        survivors[story] = next((survivors[later] for later in merges.successors(story)), story)
    return survivors


def _memory(document: StoredDocument) -> int:
    # Facts count twice, because the story has its own sorted copy.
    size = (
        _DOCUMENT_BYTES
        + len(document.id)
        + len(document.scope)
        + 2 * len(document.facts)
        + len(document.sketch)
    )
    size += len(document.subject) + len(document.new) + len(document.url or "") + len(document.source or "")
    size += sum(64 + len(name) for name in document.watchlist + document.lists)
    if content := document.content:
        size += _CONTENT_BYTES + len(content.vector) + 2 * len(content.embedding)
        size += len(content.passages) + len(content.tokens) + len(content.text)
    return size


def union(first: bytes, second: bytes) -> bytes:
    """Of two sorted sets of keys."""
    return _union(as_keys(first), as_keys(second)).tobytes() if first and second else first or second


@kernel
def _union(first: Keys, second: Keys) -> Keys:
    keys = np.empty(len(first) + len(second), np.uint32)
    one = other = count = 0
    while one < len(first) or other < len(second):
        left = first[one] if one < len(first) else 1 << 32
        right = second[other] if other < len(second) else 1 << 32
        keys[count] = min(left, right)
        one, other, count = one + (left <= right), other + (right <= left), count + 1
    return keys[:count]


@kernel
def _topic_keys(vector: Keys) -> Keys:
    """A vector's features, heaviest first. Pairs are left out: a text with a pair has both its words."""
    keys, count = np.empty(len(vector), np.uint32), 0
    for feature in vector:
        if not feature & PAIR:
            keys[count] = (WEIGHT - (feature & WEIGHT)) << 24 | feature >> 8
            count += 1
    sort_keys(keys[:count])
    for place in range(count):
        keys[place] = (keys[place] & 0xFFFFFF) << 8 | WEIGHT - (keys[place] >> 24)
    return keys[:count]
