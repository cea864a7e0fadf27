"""The constraints of a `standalone` model: which sentences may be chosen, and what each must come with."""

from typing import NamedTuple

import numpy as np

from stream_app.features.bags import Bags
from stream_app.features.inputs import EVERY_WORD
from stream_app.features.table import FeatureTable
from stream_app.jit.compiler import Ints, kernel, kernel_helper
from stream_app.selection.duplicates import EXCLUDED, group_equal, group_near_duplicates, merge_paraphrases
from stream_app.selection.lead import find_lead, is_news
from stream_app.text.analysis import (
    ENDS_WITH_STOP,
    HAS_DIGIT,
    LIST_ITEM,
    NOT_STORY,
    QUESTION,
    REPEATS_TITLE,
    TextArrays,
)
from stream_app.text.discourse.cues import CueList, cue_list
from stream_app.text.discourse.dependencies import (
    Dependencies,
    find_dependencies,
)
from stream_app.text.discourse.mentions import MAX_MENTIONS
from stream_app.text.discourse.reasons import (
    FOR_SUBJECT,
    FRAGMENT,
    IS_FURNITURE,
    IS_QUESTION,
    IS_TITLE,
    NEEDS_TOO_MUCH,
    NEEDS_UNUSABLE,
    UNUSABLE,
    WEAK,
)
from stream_app.text.unicode.characters import SPACE

LARGEST_UNIT = 8  # sentences
# A sentence is a fragment if it has fewer words than this, and under this share of the document's mean.
SHORT_WORDS, SHORT_SHARE = 7, 0.4

_FEWEST_WORDS = 3


class Units(NamedTuple):
    """A unit is a sentence with all those that it needs. Each array has an entry for each sentence."""

    words: Ints  # its length from `story_starts`
    chars: Ints
    groups: Ints  # shared by sentences that say the same; EXCLUDED if it may not be chosen
    rows: Ints  # the sentence itself, then those that it needs
    sizes: Ints  # how much of its row is in use
    reasons: Ints  # why it needs them, or is excluded
    lead: int  # the sentence that says what happened, or -1 if the text is not told that way

    def members(self, sentence: int) -> list[int]:
        """The unit's sentences, in document order."""
        return sorted(self.rows[sentence, : self.sizes[sentence]].tolist())


def find_units(table: FeatureTable, lead_first: bool = True) -> Units | None:
    """None if no sentence can stand alone, as in a text that is all captions."""
    text, pairs = table.text, table.inputs(EVERY_WORD).edge_bags
    lengths, language = (text.budget_words, text.budget_chars), cue_list(text.script, text.language)
    arrays, lead, count = _find(text.arrays, text.cues, text.story_starts, lengths, language, pairs)
    return Units(*arrays, lead if lead_first else -1) if count else None


@kernel
def _find(
    text: TextArrays, cues: Ints, story_starts: Ints, lengths: tuple[Ints, Ints], language: CueList,
    pairs: Bags,
) -> tuple[tuple[Ints, Ints, Ints, Ints, Ints, Ints], int, int]:  # fmt: skip
    """Returns the arrays of `Units`, the lead and the number of candidates."""
    size = len(story_starts)
    groups, rows = np.empty(size, np.int32), np.empty((size, LARGEST_UNIT), np.int32)
    sizes, reasons = np.zeros(size, np.int32), np.empty(size, np.int32)
    units = Units(lengths[0].copy(), lengths[1].copy(), groups, rows, sizes, reasons, -1)
    found = find_dependencies(text, cues, story_starts, language, is_news(text))
    equal, near = group_equal(text), group_near_duplicates(text.sentence_flags, pairs)
    merge_paraphrases(text, near)
    for sentence in range(size):
        units.groups[sentence], units.reasons[sentence] = near[equal[sentence]], found.reasons[sentence]
        for i in range(text.sentence_starts[sentence], story_starts[sentence]):
            is_space = text.kinds[i] & SPACE != 0
            if not (is_space and text.kinds[i + 1] & SPACE):
                units.words[sentence] -= is_space
                units.chars[sentence] -= 1
    _mark_weak(text, found, units)
    # A weak sentence is tied to the first strong one that needs it, so that it never comes alone.
    ties, count = np.full(size, -1, np.int32), 0
    for sentence in range(size):
        if not units.reasons[sentence] & (WEAK | UNUSABLE) and not _close(found, ties, units, sentence):
            for member in units.rows[sentence, : units.sizes[sentence]]:
                if units.reasons[member] & WEAK and ties[member] < 0:
                    ties[member] = sentence
    for sentence in range(size):
        if not units.reasons[sentence] & UNUSABLE:
            units.reasons[sentence] |= _close(found, ties, units, sentence)
    for sentence in range(size):
        why = units.reasons[sentence]
        if why & (UNUSABLE | NEEDS_TOO_MUCH | NEEDS_UNUSABLE) or (why & WEAK and ties[sentence] < 0):
            units.groups[sentence] = EXCLUDED
        else:
            count += 1
    return units[:-1], find_lead(text, units.groups, ties) if is_news(text) else -1, count


@kernel_helper
def _mark_weak(text: TextArrays, found: Dependencies, units: Units) -> None:
    words = count = 0
    for sentence in range(len(units.words)):
        if not text.sentence_flags[sentence] & NOT_STORY:
            words, count = words + units.words[sentence], count + 1
    mean = words / max(count, 1)
    shortest = max(min(SHORT_WORDS, SHORT_SHARE * mean), min(_FEWEST_WORDS, mean))
    is_first = True
    for sentence in range(len(units.words)):
        flags = text.sentence_flags[sentence]
        # A short first sentence can still be the news.
        is_short = units.words[sentence] < (min(shortest, _FEWEST_WORDS + 1) if is_first else shortest)
        if is_short and not is_first and _adds_a_figure(text, sentence):
            is_short, found.firsts[sentence] = False, min(found.firsts[sentence], sentence - 1)
            units.reasons[sentence] |= FOR_SUBJECT
        is_first &= flags & NOT_STORY != 0
        units.reasons[sentence] |= (
            IS_FURNITURE * (flags & NOT_STORY != 0)
            | FRAGMENT * is_short
            | IS_QUESTION * (flags & QUESTION != 0)
            | IS_TITLE * (flags & REPEATS_TITLE != 0)
        )


@kernel_helper
def _adds_a_figure(text: TextArrays, sentence: int) -> bool:
    """Such as "He was 94.", which is short but completes the sentence before it."""
    flags = 0
    for word in range(text.first_words[sentence], text.first_words[sentence + 1]):
        flags |= text.word_flags[word]
    is_prose = text.sentence_flags[sentence] & (ENDS_WITH_STOP | LIST_ITEM) == ENDS_WITH_STOP
    return bool(flags & HAS_DIGIT and is_prose and not text.sentence_flags[sentence - 1] & NOT_STORY)


@kernel_helper
def _close(found: Dependencies, ties: Ints, units: Units, sentence: int) -> int:
    """Fill a sentence's row with what it needs, and what those need. Returns a reason if that fails."""
    units.rows[sentence, 0], units.sizes[sentence], done = sentence, 1, 0
    while done < units.sizes[sentence]:
        member = units.rows[sentence, done]
        is_unusable = units.reasons[member] & UNUSABLE != 0
        for earlier in range(done):
            is_unusable |= units.groups[member] == units.groups[units.rows[sentence, earlier]]
        if is_unusable:
            return NEEDS_UNUSABLE
        fits = ties[member] < 0 or _include(units, sentence, ties[member])
        for needed in range(found.firsts[member], found.lasts[member] + 1):
            fits &= needed == member or _include(units, sentence, needed)
        for place in range(MAX_MENTIONS):
            needed = found.mentions[member, place]
            fits &= needed < 0 or _include(units, sentence, needed)
        if not fits:
            return NEEDS_TOO_MUCH
        done += 1
    return 0


@kernel_helper
def _include(units: Units, sentence: int, needed: int) -> bool:
    """Add to a sentence's row, unless it is full. Furniture that lies between two sentences is left out."""
    size, is_new = units.sizes[sentence], needed >= 0 and not units.reasons[needed] & IS_FURNITURE
    for place in range(size):
        is_new &= units.rows[sentence, place] != needed
    if is_new and size < LARGEST_UNIT:
        units.rows[sentence, size], units.sizes[sentence] = needed, size + 1
    return bool(size < LARGEST_UNIT or not is_new)
