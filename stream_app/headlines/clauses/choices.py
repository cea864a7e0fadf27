"""What the search may do with each word: the room that it takes, and whether its subtree can be left out."""

import math

from stream_app.headlines.clauses import cues
from stream_app.headlines.clauses.completeness import (
    completes_head,
    ends_early,
    is_inserted,
    is_tied,
    jars_with_article,
    leaves_bare,
    precedes_subject,
    splits_name,
)
from stream_app.headlines.clauses.grammar import chance_of_clause, chance_of_pruning
from stream_app.headlines.clauses.seams import find_sequels
from stream_app.headlines.clauses.spelling import Room, byte_size
from stream_app.headlines.clauses.table import Arcs, Words
from stream_app.headlines.clauses.truth import can_stand_alone, mark_needed, qualifies_main_clause
from stream_app.jit.compiler import kernel, kernel_helper
from stream_app.text.analysis import CAPITALIZED, IN_QUOTES
from stream_app.text.syntax.labels import DETERMINER
from stream_app.text.syntax.words import SPACE

NEVER = 1e6
_DOUBTS = cues.NEGATES | cues.FRAME | cues.REPORT
_LARGEST = 600  # units of room, which bounds the search's table
_USUAL_PAUSE = -1.0  # log-odds
_LEAST_CHANCE = 0.3  # below which a cut is not tried


@kernel
def find_choices(words: Words, arcs: Arcs, room: Room, subjectless: float) -> int:
    """Returns the room, in the unit of the lengths. `subjectless` is from `subjectless_chance`."""
    count = len(words)
    find_sequels(room.codes, words)
    mark_needed(words)
    for word in range(1, count):
        # The languages that need a subject are those that give the verb second place.
        words[word].inverted = not subjectless and precedes_subject(words, word)
    for place in range(count - 1, -1, -1):
        word = words[place].order
        first, after = words[word].first, words[word].last + 1
        if words[word].needed and words[word].cues & _DOUBTS:
            words[word].doubts = qualifies_main_clause(words, word)
        if not place or can_stand_alone(words, word):
            words[word].alone = chance_of_clause(words, word, subjectless)
            words[word].alone *= bool(subjectless or not is_inserted(words, word))
        words[word].risk = NEVER
        if word > words[word].parent and not words[first].pause:
            words[word].abruptness = max(0.0, _USUAL_PAUSE - float(words[first - 1].pause_odds))
        words[word].bare = leaves_bare(words, word)
        verb = words[after % count]
        words[word].needed |= verb.inverted and (words[word].head == after or words[word].head == verb.head)
        words[word].needed |= jars_with_article(room.codes, words, word)
        if words[word].needed or completes_head(words, word):
            # It also keeps the sibling that it hangs on.
            words[words[word].parent].needed |= words[word].parent != words[word].head
        elif place and after - first == words[word].extent and _can_cut(words, word):
            for other in range(count):
                words[other].kept = not first <= other < after
            chance = chance_of_pruning(words, arcs, words[0].order)
            if chance > _LEAST_CHANCE:
                words[word].risk = -math.log(chance)
    return _measure(words, room)


@kernel_helper
def _can_cut(words: Words, word: int) -> bool:
    first, after = words[word].first, words[word].last + 1
    if is_tied(words, first) or is_tied(words, after % len(words)) or splits_name(words, word):
        return False
    return not (0 < first <= words[words[word].parent].sequel < after or ends_early(words, word))


@kernel_helper
def _measure(words: Words, room: Room) -> int:
    first, last = words[0].start, words[-1].end
    in_bytes = byte_size(room.codes, first, last) / room.max_bytes > (last - first) / room.max_chars
    for word in range(len(words)):
        start, end, flags = words[word].start, words[word].end, words[word].word_flags
        is_article = words[word].cues & (cues.ARTICLE | cues.IDIOM) == cues.ARTICLE
        is_fixed = (word > 0 and flags & CAPITALIZED > 0) or flags & IN_QUOTES > 0 or words[word].bound > 0
        words[word].silent = is_article and words[word].relation == DETERMINER and not is_fixed
        if word:
            is_adjacent = words[word].number == words[word - 1].number + 1
            start = words[word - 1].end if is_adjacent else start - (words[word].gap & SPACE)
        size = byte_size(room.codes, start, end) if in_bytes else end - start
        words[word].length = 0 if words[word].silent else size
    # The first word that is kept has no space or comma before it, though its size counts them.
    return min(_LARGEST, (room.max_bytes if in_bytes else room.max_chars) + 2)
