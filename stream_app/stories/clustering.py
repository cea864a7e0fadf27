"""Decides which story a document belongs to, and which stories it shows to be one.

A story's score is the mean similarity of its representatives. Similarity to a centroid would grow with the
story, until one story took every document.
"""

import math
from statistics import fmean
from typing import NamedTuple

import numpy as np

from stream_app.jit.compiler import kernel
from stream_app.stories.arrays import Keys, as_keys, contains
from stream_app.stories.settings import StorySettings
from stream_app.stories.signatures.signature import EMBEDDING_SCALE, Signature
from stream_app.stories.signatures.terms import marks_names
from stream_app.stories.state.frequencies import VECTOR_SIZE, cosine
from stream_app.stories.state.records import Content
from stream_app.stories.state.store import Story, StoryStore

# A story of this size takes no more documents, so that it can expire.
MAX_STORY_SIZE = 10_000

# A story is scored only if its heaviest words alone give this share of the threshold.
_CANDIDATE_SHARE = 0.2
_HALF_LIFE, _LEAST_DECAY = 7 * 86_400, 0.5
# Two languages share only names and numbers, so the same cosine means more.
_ACROSS_LANGUAGES = 1.3
# With embeddings: what the cosine of words weighs, and what theirs does above that of unrelated texts.
_WORDS_WEIGHT, _EMBEDDING_WEIGHT, _UNRELATED, _LARGEST_PENALTY = 0.8, 0.8, 0.5, -0.1
# Whole articles on one subject have close embeddings, and enough words to tell their events apart.
_UNRELATED_ARTICLES = 0.7
# In two texts with fewer features than this, one chance word in common gives a high cosine.
_FULL_SIZE = 64
_COMPARED_REPORTS = 3


class Report(NamedTuple):
    """A document, as clustering sees it."""

    language: str
    content: Content


def reports(story: Story) -> list[Report]:
    return [Report(each.language, each.content) for each in story.representatives if each.content]


def is_open(story: Story, time: float | None, window: float) -> bool:
    return story.gap(time) <= window and len(story.documents) < MAX_STORY_SIZE


def matching_stories(
    store: StoryStore, signature: Signature, vector: bytes, stems: Keys, settings: StorySettings
) -> list[Story]:
    """The document's story, then those that should be merged with it. `stems` are sorted."""
    content = Content(signature.script, vector, signature.embedding, signature.main_names)
    report, time, threshold = Report(signature.language, content), signature.time, settings.threshold
    scored = []
    for story in store.similar_stories(signature.scope, content, _CANDIDATE_SHARE * threshold):
        if is_open(story, time, settings.window):
            members, decay = reports(story), max(_LEAST_DECAY, 0.5 ** (story.gap(time) / _HALF_LIFE))
            score = decay * mean_similarity([report], members)
            if score >= threshold and not _names_differ([report], stems, members, as_keys(story.facts)):
                scored.append((score, decay, story, members))
    if not scored:
        return []
    scored.sort(key=lambda entry: -entry[0])
    _, _, best, group = scored[0]
    found = [best]
    for _, decay, story, members in scored[1:3]:
        if decay * mean_similarity([report, *group], members) < threshold:
            continue
        # Stories that only their names keep apart are events of one kind, and this is a roundup of them.
        is_same_kind = mean_similarity(group, members) >= threshold
        if not (is_same_kind and _names_differ(group, as_keys(best.facts), members, as_keys(story.facts))):
            found.append(story)
    return found


def mean_similarity(first: list[Report], second: list[Report]) -> float:
    return fmean([_similarity(one, other) for one in first for other in second] or [0])


def relatedness(one: Story, other: Story, threshold: float) -> float:
    """The similarity of two stories' latest reports. 0 if it is too low, or they share no main name."""
    first, second = reports(one)[-_COMPARED_REPORTS:], reports(other)[-_COMPARED_REPORTS:]
    if (similarity := mean_similarity(first, second)) < threshold:
        return 0
    return 0 if _names_differ(first, as_keys(one.facts), second, as_keys(other.facts)) else similarity


def _similarity(first: Report, second: Report) -> float:
    vectors = as_keys(first.content.vector), as_keys(second.content.vector)
    words = cosine(*vectors) * math.sqrt(min(1, max(map(len, vectors)) / _FULL_SIZE))
    if first.language == second.language:
        return words
    one, other = first.content.embedding, second.content.embedding
    if not one or len(one) != len(other):
        return _ACROSS_LANGUAGES * words
    product = np.frombuffer(one, np.int8).astype(np.int32) @ np.frombuffer(other, np.int8)
    unrelated = _UNRELATED_ARTICLES if min(map(len, vectors)) == VECTOR_SIZE else _UNRELATED
    meaning = max(_LARGEST_PENALTY, int(product) / EMBEDDING_SCALE**2 - unrelated)
    return _WORDS_WEIGHT * words + _EMBEDDING_WEIGHT * meaning


def _names_differ(first: list[Report], first_stems: Keys, second: list[Report], second_stems: Keys) -> bool:
    """Whether neither side mentions what the other is about, as with two floods in different towns."""
    languages = {each.language for each in first} & {each.language for each in second}

    def misses(side: list[Report], stems: Keys) -> bool:
        names = b"".join(
            content.main_names
            for language, content in side
            if language in languages and marks_names(content.script, language)
        )
        return bool(names) and not _any_in(as_keys(names), stems)

    return misses(first, second_stems) and misses(second, first_stems)


@kernel
def _any_in(names: Keys, stems: Keys) -> bool:
    found = False
    for name in names:
        found |= contains(stems, name)
    return found
