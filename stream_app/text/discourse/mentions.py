"""Follows who and what a text speaks of, for the dependencies that no pronoun or connective shows."""

from typing import NamedTuple

import numpy as np

from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.analysis import NOT_STORY, REPEATS_TITLE, TextArrays
from stream_app.text.discourse.cues import SPEECH
from stream_app.text.discourse.names import PERSON
from stream_app.text.discourse.references import SUBJECT_WITHIN, WordRoles, has_capitals, is_content

MAX_MENTIONS = 3

_RECENT = 10  # sentences
_FREQUENT = 3  # uses of a stem


class Mentions(NamedTuple):
    # For each stem.
    firsts: Ints  # the first sentence of the story that has it, or -1
    counts: Ints
    is_topic: Ints  # It is in the title or the opening sentence.
    opening: int


@kernel_helper
def find_mentions(text: TextArrays) -> Mentions:
    stems = text.stems
    firsts = np.full(len(stems), -1, np.int32)
    counts, is_topic = np.zeros(len(stems), np.int32), np.zeros(len(stems), np.int32)
    opening = -1
    for term in text.title_terms:
        is_topic[stems[term]] = 1
    for sentence in range(len(text.sentence_flags)):
        if not text.sentence_flags[sentence] & (NOT_STORY | REPEATS_TITLE):
            opening = sentence if opening < 0 else opening
            for word in range(text.first_words[sentence], text.first_words[sentence + 1]):
                stem = stems[text.terms[word]]
                firsts[stem] = sentence if firsts[stem] < 0 else firsts[stem]
                counts[stem] += 1
                is_topic[stem] |= sentence == opening
    return Mentions(firsts, counts, is_topic, opening)


@kernel_helper
def link_mentions(
    text: TextArrays, words: WordRoles, mentions: Mentions, full_names: Ints, sentence: int, is_news: bool,
    out: Ints,
) -> None:  # fmt: skip
    """List in `out` the earlier sentences that introduce its people, or a subject such as "the car"."""
    first, count, is_subject = text.first_words[sentence], 0, True
    for word in range(first, text.first_words[sentence + 1]):
        needed, earliest = full_names[word], mentions.firsts[text.stems[text.terms[word]]]
        if is_content(text, word) and not (words.quoted[word] or words.cues[word] & SPEECH):
            is_definite = (
                is_subject and not words.names[word] and (word > first or not has_capitals(text, word))
            )
            is_person = is_news and words.names[word] & PERSON and earliest > mentions.opening
            if needed < 0 and (is_person or (is_definite and earliest >= sentence - _RECENT)):
                needed = earliest
            is_subject = False
        is_new = 0 <= needed < sentence and count < MAX_MENTIONS
        for place in range(count):
            is_new &= out[place] != needed
        if is_new:
            out[count], count = needed, count + 1


@kernel_helper
def has_subject(
    text: TextArrays, words: WordRoles, mentions: Mentions, is_listed: bool, first: int, end: int
) -> bool:
    """With no pronoun to go by, a sentence stands alone only if it starts with a name or a topic.

    In a language with no list, a short first word is taken for a pronoun or a connective.
    """
    if not is_listed and text.word_ends[first] - text.word_starts[first] <= 3 and not words.names[first]:
        return False
    content = 0
    for word in range(first, end):
        if is_content(text, word) and not words.quoted[word] and not words.cues[word] & SPEECH:
            stem = text.stems[text.terms[word]]
            if words.names[word] & PERSON or mentions.is_topic[stem] or mentions.counts[stem] >= _FREQUENT:
                return True
            content += 1
            if content == SUBJECT_WITHIN:
                return False
    return content == 0
