"""Works out which other sentences each sentence needs if a reader is to understand it."""

from typing import NamedTuple

import numpy as np

from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.analysis import (
    CLOSED_CLASS,
    HAS_DIGIT,
    IN_BRACKETS,
    LIST_ITEM,
    NOT_STORY,
    TextArrays,
)
from stream_app.text.discourse.cues import (
    OPENER,
    PERSONAL,
    SPEECH,
    CueList,
)
from stream_app.text.discourse.furniture import ends_with_colon, runs_on
from stream_app.text.discourse.mentions import (
    MAX_MENTIONS,
    find_mentions,
    has_subject,
    link_mentions,
)
from stream_app.text.discourse.names import PERSON, find_names
from stream_app.text.discourse.quotations import CONTINUES, UNMATCHED, find_quotations
from stream_app.text.discourse.reasons import (
    BROKEN_QUOTATION,
    FOR_COLON,
    FOR_NAME,
    FOR_QUOTATION,
    FOR_SPEAKER,
    FOR_SUBJECT,
    NO_CONTEXT,
    NO_SPEAKER,
)
from stream_app.text.discourse.references import WordRoles, find_references, is_content

_ANTECEDENT_WITHIN = 4  # sentences


class Dependencies(NamedTuple):
    """Sentence i needs the story's sentences from `firsts[i]` to `lasts[i]`, and those in `mentions[i]`."""

    firsts: Ints
    lasts: Ints
    mentions: Ints  # the sentences that introduce who or what it speaks of, then -1
    reasons: Ints


@kernel_helper
def find_dependencies(
    text: TextArrays, cues: Ints, story_starts: Ints, language: CueList, is_news: bool
) -> Dependencies:
    total = len(text.sentence_flags)
    quotations, quoted = find_quotations(text, cues)
    names, full_names = find_names(text, cues)
    words, mentions = WordRoles(cues, quoted, names), find_mentions(text)
    firsts, lasts, reasons = np.empty(total, np.int32), np.empty(total, np.int32), np.zeros(total, np.int32)
    found = Dependencies(firsts, lasts, np.full((total, MAX_MENTIONS), -1, np.int32), reasons)
    # The latest sentence of the story, the latest that names a person, and the start of the open quotation.
    previous, person, quotation = -1, -1, 0
    author_says_i = False
    for sentence in range(total):
        first, end = text.first_words[sentence], text.first_words[sentence + 1]
        firsts[sentence] = lasts[sentence] = sentence
        if not (sentence and quotations[sentence - 1] & CONTINUES):
            quotation = sentence
        if text.sentence_flags[sentence] & NOT_STORY:
            continue
        while text.word_ends[first] <= story_starts[sentence]:
            first += 1
        why, needs_person, says_i = find_references(text, words, first, end)
        author_says_i |= says_i and sentence <= mentions.opening + 2
        if previous < 0:
            # A text that opens on "And" or "He" carries on from its title.
            is_word = (
                text.term_flags[text.terms[first]] & CLOSED_CLASS
                and cues[first] != cues[min(first + 1, end - 1)]
            )
            is_conjunction = cues[first] & OPENER and is_word and not language.drops_subjects
            why = NO_CONTEXT if is_conjunction or (cues[first] & PERSONAL and len(text.title_terms)) else 0
        else:
            why |= FOR_SPEAKER * (says_i and not author_says_i) | FOR_COLON * runs_on(text, previous)
            if language.drops_subjects or not language.is_listed:
                why |= FOR_SUBJECT * (not has_subject(text, words, mentions, language.is_listed, first, end))
            if why:
                # Everything in between comes too, or the pronoun could seem to mean someone else.
                is_near = needs_person and person >= max(0, sentence - _ANTECEDENT_WITHIN)
                firsts[sentence] = person if is_near else previous
            why |= BROKEN_QUOTATION * (quotations[sentence] & UNMATCHED != 0)
        if quotation < sentence:
            why, firsts[sentence] = why | FOR_QUOTATION, min(firsts[sentence], sentence - 1)
        if quotations[sentence] & CONTINUES:
            why, lasts[sentence] = why | FOR_QUOTATION, sentence + 1
        elif sentence + 1 < total and runs_on(text, sentence):
            why, lasts[sentence] = why | FOR_COLON, sentence + 1
        link_mentions(text, words, mentions, full_names, sentence, is_news, found.mentions[sentence])
        reasons[sentence] = why | FOR_NAME * (found.mentions[sentence, 0] >= 0)
        if not quotations[sentence] & CONTINUES:
            _find_speaker(text, words, language, quotation, sentence, found)
        for word in range(first, end):
            person = sentence if names[word] & PERSON and not quoted[word] else person
        previous = sentence
    return found


@kernel_helper
def _find_speaker(
    text: TextArrays, words: WordRoles, language: CueList, first: int, last: int, found: Dependencies
) -> None:
    """If the sentences `first` to `last` report speech and do not say whose, link them to one that does."""
    inside = speaker = speech = 0
    for word in range(text.first_words[first], text.first_words[last + 1]):
        if words.quoted[word]:
            inside += 1
        elif words.cues[word] & SPEECH:
            speech += 1
        else:
            speaker += is_content(text, word) and not text.word_flags[word] & (IN_BRACKETS | HAS_DIGIT)
            if speaker > (0 if language.is_listed else 1):
                return
    if not (inside or speech):
        return
    before, after = first - 1, last + 1
    is_bullet = text.sentence_flags[first] & LIST_ITEM and not speech
    if before >= 0 and (
        speech or is_bullet or not language.is_listed or _reports_speech(text, words, before)
    ):
        found.firsts[first] = min(found.firsts[first], before)
        found.reasons[first] |= FOR_SPEAKER
    elif after < len(found.firsts) and _reports_speech(text, words, after):
        found.lasts[last] = after
        found.reasons[last] |= FOR_SPEAKER
    else:
        found.reasons[first] |= NO_SPEAKER


@kernel_helper
def _reports_speech(text: TextArrays, words: WordRoles, sentence: int) -> bool:
    reports = ends_with_colon(text, sentence)
    for word in range(text.first_words[sentence], text.first_words[sentence + 1]):
        reports |= words.cues[word] & SPEECH != 0 or words.quoted[word] != 0
    return reports and not text.sentence_flags[sentence] & NOT_STORY
