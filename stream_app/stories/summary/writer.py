"""A story's headline and summary, in one language."""

import math
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from stream_app.jit.compiler import Floats
from stream_app.limits import DEFAULT_WORDS, UNLIMITED, Budget
from stream_app.stories.arrays import as_keys, as_table
from stream_app.stories.signatures.signature import CHARS, CHOSEN, ELIGIBLE, END, FLAGS, START, WORDS
from stream_app.stories.state.records import Content, StoredDocument
from stream_app.stories.summary.coverage import Concepts, choose_headline, choose_passages, weigh_concepts
from stream_app.stories.summary.outdated import Pool, find_outdated, locate_tokens
from stream_app.stories.summary.passages import PASSAGE_COLUMNS, POSITION, TEXT_END
from stream_app.text.analyzer import analyze
from stream_app.text.truncation import cut, join_sentences

# How much less the first document weighs than the latest, if they are at least so many seconds apart.
_DECAY, _UNDATED_DECAY, _SHORTEST_SPAN = 0.45, 0.3, 6 * 3_600
_PROVISIONAL_SECONDS = 6 * 3_600


class SourcedSentence(NamedTuple):
    document: StoredDocument
    start: int
    end: int
    text: str


class StorySummary(NamedTuple):
    language: str
    script: str
    headline: str
    sentences: list[SourcedSentence]

    @property
    def text(self) -> str:
        return join_sentences([sentence.text for sentence in self.sentences], self.script)


class _Limits(NamedTuple):
    words: int
    chars: int
    sentences: int


class _Passages:
    """Reads a document's table of passages cell by cell, which is quicker than making an array of it."""

    def __init__(self, document: StoredDocument, content: Content) -> None:
        self._document, self._text = document, content.text
        self._cells = memoryview(content.passages).cast("i")

    def column(self, column: int) -> list[int]:
        return self._cells[column::PASSAGE_COLUMNS].tolist()

    def sentence(self, row: int) -> SourcedSentence:
        cells, first = self._cells, row * PASSAGE_COLUMNS
        text = self._text[cells[first - PASSAGE_COLUMNS + TEXT_END] if row else 0 : cells[first + TEXT_END]]
        return SourcedSentence(self._document, cells[first + START], cells[first + END], text.decode())


def summarize_story(
    representatives: list[StoredDocument], budget: Budget, language: str | None
) -> StorySummary:
    """In `language` if the story has it, and otherwise in its commonest one, or the first of those."""
    languages = [document.language for document in representatives]
    if language is None or language not in languages:
        language = max(languages, key=languages.count)
    documents = [document for document in representatives if document.language == language]
    contents = [document.content for document in documents if document.content]
    limits = _limits(budget, max(content.sentence_count for content in contents))
    texts = [_Passages(*pair) for pair in zip(documents, contents, strict=True)]
    chosen, headline = _own_summary(texts[0], limits) if len(texts) == 1 else [], 0
    if not chosen:
        chosen, headline = _shared_summary(documents, contents, limits)
    sentences = [texts[number].sentence(row) for number, row in chosen] or [
        _shortened_lead(texts[-1], limits)
    ]
    return StorySummary(language, contents[-1].script, texts[headline].sentence(0).text, sentences)


def _limits(budget: Budget, sentence_count: int) -> _Limits:
    by_ratio = max(1, math.ceil(round(sentence_count * budget.ratio, 9))) if budget.ratio else UNLIMITED
    return _Limits(
        budget.max_words or (UNLIMITED if any(budget) else DEFAULT_WORDS),
        budget.max_chars or UNLIMITED,
        min(budget.max_sentences or UNLIMITED, by_ratio),
    )


def _own_summary(passages: _Passages, limits: _Limits) -> list[tuple[int, int]]:
    """The summary that the model made of a single document, if it fits."""
    rows = [row for row, flags in enumerate(passages.column(FLAGS)) if flags & CHOSEN]
    words = sum(map(passages.column(WORDS).__getitem__, rows))
    chars = sum(map(passages.column(CHARS).__getitem__, rows)) + len(rows) - 1
    fits = words <= limits.words and chars <= limits.chars and len(rows) <= limits.sentences
    return [(0, row) for row in rows] if fits else []


def _recency(documents: list[StoredDocument]) -> Floats:
    """1 for the latest document, and less for each earlier one: by time, or by order where there is none."""
    times = [document.time or 0 for document in documents]
    if not all(document.is_dated for document in documents):
        return 1 - _UNDATED_DECAY * np.arange(len(times))[::-1] / max(1, len(times) - 1)
    span = max(times[-1] - times[0], _SHORTEST_SPAN)
    return np.array([1 - _DECAY * (times[-1] - time) / span for time in times])


def _count_old(documents: list[StoredDocument]) -> int:
    """How many of the documents are too old for provisional sentences. Without dates, the first half."""
    if not all(document.is_dated for document in documents):
        return len(documents) // 2
    times = [document.time or 0 for document in documents]
    return sum(times[-1] - time >= _PROVISIONAL_SECONDS for time in times)


def _shared_summary(
    documents: list[StoredDocument], contents: list[Content], limits: _Limits
) -> tuple[list[tuple[int, int]], int]:
    """The chosen passages as (document, row), in reading order; and the document that gives the headline."""
    table = as_table(b"".join([content.passages for content in contents]), PASSAGE_COLUMNS)
    firsts = [0, *accumulate(len(content.passages) // (4 * PASSAGE_COLUMNS) for content in contents)]
    first_rows = np.array(firsts, np.int32)
    tokens = as_keys(b"".join([content.tokens for content in contents]))
    pool = Pool(table, tokens, first_rows, locate_tokens(table, first_rows))
    recency = _recency(documents)
    concepts = Concepts(*weigh_concepts(pool, recency))
    outdated = find_outdated(pool, recency, _count_old(documents))
    turns = choose_passages(pool, concepts, recency, outdated, (limits.words, limits.chars, limits.sentences))
    headline = choose_headline(pool, concepts, recency, outdated)
    rows = np.flatnonzero(turns)
    owners = first_rows.searchsorted(rows, "right") - 1
    # A document's sentences stay together and in order, so that each follows what it refers to.
    places: dict[int, tuple[bool, int, int]] = {}
    chosen = list(zip(owners.tolist(), rows.tolist(), strict=True))
    for owner, row in chosen:
        place = turns.item(row) > 1, table.item(row, POSITION), turns.item(row)
        places[owner] = min(place, places.get(owner, place))
    chosen.sort(key=lambda pair: places[pair[0]])
    return [(owner, row - firsts[owner]) for owner, row in chosen], headline


def _shortened_lead(passages: _Passages, limits: _Limits) -> SourcedSentence:
    """When no whole passage will do, the start of the latest document's first."""
    lead = passages.sentence(
        next((row for row, flags in enumerate(passages.column(FLAGS)) if flags & ELIGIBLE), 1)
    )
    text = lead.text[: cut(analyze(lead.text), 0, limits.words, limits.chars)]
    return lead._replace(end=lead.start + len(text), text=text)
