"""The story stage: signatures in, story events and state changes out."""

import json
import math
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from stream_app.messages.story import StoryEvent
from stream_app.stories import novelty
from stream_app.stories.arrays import as_keys, as_table
from stream_app.stories.clustering import is_open, matching_stories, reports
from stream_app.stories.copies import is_copy, near_copies
from stream_app.stories.settings import StorySettings
from stream_app.stories.signatures.signature import COLUMNS, END, START, TOKENS_END, Signature
from stream_app.stories.state.boilerplate import edge_sentences, without_boilerplate
from stream_app.stories.state.expiry import advance, has_expired, latest_time
from stream_app.stories.state.frequencies import SAMPLES, DocumentFrequencies
from stream_app.stories.state.records import (
    Change,
    Content,
    Progress,
    Sample,
    SavedState,
    StoredDocument,
    document_change,
    scoped_id,
)
from stream_app.stories.state.store import Story, StoryStore, union
from stream_app.stories.summary.passages import make_content
from stream_app.stories.summary.writer import summarize_story

_VERSIONS_REMEMBERED = 16


class Outcome(NamedTuple):
    """`changes` must reach the changelog in this order."""

    event: StoryEvent
    changes: list[Change]


@dataclass(slots=True)
class _Placement:
    """Where a document goes, and what it brings."""

    story: str
    original: StoredDocument | None = None
    merged: list[str] = field(default_factory=list)
    new: bytes = b""
    facts: bytes = b""
    content: Content | None = None
    is_sample: bool = False


class StoryEngine:
    """The same signatures in the same order give the same events, with or without a restore between."""

    def __init__(self, settings: StorySettings, saved: SavedState | None = None) -> None:
        self.settings = settings
        self.store = StoryStore(settings.language)
        # Stories that this engine has dropped: after their window, and for memory.
        self.expired = self.evicted = 0
        self._frequencies = DocumentFrequencies()
        self._progress = Progress()
        if saved and saved.documents:
            self.store.restore(saved.documents.values())
            self._progress = next(reversed(self.store.stories.values())).documents[-1].progress
            for sample in sorted(saved.samples.values(), key=lambda sample: sample.number):
                if 0 <= self._progress.samples - sample.number < SAMPLES:
                    self._frequencies.add(sample)

    def add(self, signature: Signature) -> Outcome:
        changes = self.apply(signature)
        document = self.store.documents[scoped_id(signature.scope, signature.id)]
        # A replay gives the event again, since it may have been lost. A document sent again tells nothing.
        is_replay = signature.received is not None and signature.received == document.received
        is_news = bool(changes) or (is_replay and signature.digest == document.digests[0])
        new, merged = (document.new, document.merged) if is_news else (b"", ())
        return Outcome(self._event(signature, document, new, list(merged)), changes)

    def apply(self, signature: Signature, story_id: str | None = None) -> list[Change]:
        """Changes the state as `add` does, with no event. `story_id` takes the place of clustering."""
        earlier = self.store.find(signature.scope, signature.id)
        if earlier and _was_applied(signature, earlier):
            return []
        changes = self._make_room()
        earlier = self.store.find(signature.scope, signature.id)
        signature = without_boilerplate(signature, self._frequencies.edge_sentences)
        if story_id and signature.scope:
            story_id = f"{signature.scope}/{story_id}"
        placement = self._place(signature, earlier, earlier.story if earlier else story_id)
        time = latest_time(self._progress) if signature.time is None else signature.time
        self._progress = advance(self._progress, signature.time, placement.is_sample)
        if placement.is_sample:
            sample = Sample(
                self._progress.samples, signature.language, signature.features, edge_sentences(signature)
            )
            changes.append(self._frequencies.add(sample))
        document = _stored(signature, earlier, placement, self._progress, time)
        story = self.store.add(document)
        return [*changes, document_change(document), *self.store.trim(story)]

    def _make_room(self) -> list[Change]:
        """The latest story always stays, because its record says where the stream stands."""
        changes, store, settings = [], self.store, self.settings
        while len(store.stories) > 1 and settings.forgets:
            story = next(iter(store.stories.values()))
            if has_expired(story, self._progress, settings.window):
                self.expired += 1
            elif store.memory > settings.max_bytes:
                self.evicted += 1
            else:
                break
            changes += store.remove(story)
        return changes

    def _place(
        self, signature: Signature, earlier: StoredDocument | None, story_id: str | None
    ) -> _Placement:
        """Decides on the document's story, and merges those that it joins."""
        store, settings = self.store, self.settings
        window = settings.window if story_id is None else math.inf
        is_version = earlier is not None
        # An original that is sent again is the original still, whatever it now resembles.
        was_original = earlier is not None and earlier.copy_of is None
        for original in () if was_original else near_copies(store, signature):
            story = store.stories[original.story]
            if story_id in (None, story.id) and is_open(story, signature.time, window):
                if is_copy(signature, original, story):
                    return _Placement(story.id, original)
                is_version |= signature.source is not None and signature.source == original.source

        vector = self._frequencies.vector(signature.features, signature.language)
        stories = [store.stories[story_id]] if story_id and story_id in store.stories else []
        alone = novelty.find_novelty(signature, b"", novelty.ANY_WORD)
        if story_id is None:
            stories = matching_stories(store, signature, vector, as_keys(alone.facts), settings)
        if not stories:
            founder = scoped_id(signature.scope, signature.id) + signature.digest.to_bytes(8)
            name = blake2b(founder, digest_size=8).hexdigest()
            content = make_content(signature, vector, np.zeros(0, np.int32))
            new = alone.rows.tobytes()
            return _Placement(story_id or name, None, [], new, alone.facts, content, is_sample=True)

        # The largest story keeps its id, so that the fewest documents change theirs.
        story, *others = sorted(stories, key=lambda each: (-len(each.documents), each.id))
        for other in others:
            store.merge(story, other)
        languages = {document.language for document in story.representatives}
        rule = novelty.ANY_WORD if is_version else novelty.usual_rule(signature)
        if not is_version and not _shares_language(signature, story):
            rule = novelty.NOTHING_ELSE
        found = novelty.find_novelty(signature, story.facts, rule)
        rows = found.rows
        content = make_content(signature, vector, rows)
        # A story counts once for each language, so that its own names stay rare however large it grows.
        is_sample = signature.language not in languages
        merged = [other.id for other in others]
        return _Placement(story.id, None, merged, rows.tobytes(), found.facts, content, is_sample)

    def _event(
        self, signature: Signature, document: StoredDocument, new: bytes, merged: list[str]
    ) -> StoryEvent:
        story = self.store.stories[document.story]
        summary = summarize_story(story.representatives, self.settings.budget, self.settings.language)
        spans = as_table(signature.sentences, COLUMNS)[as_keys(new), START : END + 1].tolist()
        event: StoryEvent = {
            "schema": 1,
            "id": json.loads(document.id),
            "story": story.id,
            "copy_of": json.loads(document.copy_of) if document.copy_of else None,
            "merged": merged,
            "size": len(story.documents),
            "new": [{"start": start, "end": end, "text": signature.text[start:end]} for start, end in spans],
            "headline": summary.headline,
            "summary": summary.text,
        }
        if document.scope:
            event["scope"] = document.scope
        return event


def _shares_language(signature: Signature, story: Story) -> bool:
    """A text too short to show its language is taken to be in any language of its script."""
    return any(
        content.script == signature.script and len({language, signature.language} - {content.script}) <= 1
        for language, content in reports(story)
    )


def _was_applied(signature: Signature, stored: StoredDocument) -> bool:
    """Whether this is the stored version, or a replay of one that it has replaced."""
    if signature.digest == stored.digests[0]:
        return True
    if signature.received is None or stored.received is None:
        return False
    return signature.digest in stored.digests and signature.received <= stored.received


def _stored(
    signature: Signature,
    earlier: StoredDocument | None,
    placement: _Placement,
    progress: Progress,
    time: float | None,
) -> StoredDocument:
    original = placement.original
    headline_tokens = as_table(signature.sentences, COLUMNS).item(0, TOKENS_END)
    return StoredDocument(
        id=signature.id,
        scope=signature.scope,
        story=placement.story,
        progress=progress,
        digests=(signature.digest, *(earlier.digests if earlier else ()))[:_VERSIONS_REMEMBERED],
        time=time,
        is_dated=signature.time is not None,
        received=signature.received,
        language=signature.language,
        source=signature.source,
        url=signature.url,
        watchlist=signature.watchlist,
        lists=signature.lists,
        copy_of=original.id if original else None,
        merged=tuple(placement.merged),
        merged_before=earlier.merged_before + earlier.merged if earlier else (),
        new=placement.new,
        facts=union(earlier.facts, placement.facts) if earlier else placement.facts,
        subject=b"" if original else signature.tokens[: 4 * headline_tokens],
        sketch=b"" if original else signature.sketch,
        content=placement.content,
    )
