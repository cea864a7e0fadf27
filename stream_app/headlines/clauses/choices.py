"""What the search may do with each word: the room that it takes, and whether its subtree can be left out."""

import math
from typing import NamedTuple

import numpy as np

from stream_app.headlines.clauses import cues
from stream_app.headlines.clauses.clause import Clause, is_under
from stream_app.headlines.clauses.completeness import (
    completes_head,
    holds_first_place,
    is_tied,
    jars_with_article,
    leaves_bare,
    splits_name,
)
from stream_app.headlines.clauses.grammar import (
    chance_of_clause,
    chance_of_pruning,
    subjectless_chance,
    weigh_arcs,
)
from stream_app.headlines.clauses.opening import Opening
from stream_app.headlines.clauses.spelling import Room, byte_size
from stream_app.headlines.clauses.truth import can_stand_alone, mark_needed, qualifies_main_clause
from stream_app.jit.compiler import Floats, Ints, kernel, kernel_helper
from stream_app.text.analysis import CAPITALIZED, IN_QUOTES
from stream_app.text.syntax.labels import DETERMINER
from stream_app.text.syntax.parser import OPTIONS, Tree
from stream_app.text.syntax.words import SPACE

NEVER = 1e6
_DOUBTS = cues.NEGATES | cues.FRAME | cues.REPORT
_LARGEST = 600  # units of room, which bounds the search's table
_USUAL_PAUSE = -1.0  # log-odds
_LEAST_CHANCE = 0.3  # below which a cut is not tried


class Choices(NamedTuple):
    """One item for each word."""

    sizes: Ints  # in characters or in bytes, whichever limit is tighter
    silent: Ints  # 1 for an article that is written only if there is room
    bare: Ints  # 1 if its head says little without it
    doubts: Ints  # 1 if it denies the main clause, or makes it a claim or a condition
    tops: Floats  # the chance that its subtree is a main clause, if that can be the whole headline
    risks: Floats  # minus the log of the chance that the rest is well-formed without its subtree, or NEVER
    abruptness: Floats  # how unlikely a phrase is to end on the word before its subtree, in log-odds
    arcs: Floats  # from `weigh_arcs`


def find_choices(
    opening: Opening, tree: Tree, clause: Clause, room: Room, language: str
) -> tuple[Choices, int]:
    """Also returns the room, in the unit of the sizes."""
    count = len(opening.words)
    choices = Choices(*np.zeros((4, count), np.int32), *np.zeros((3, count)), np.zeros((count, OPTIONS, 2)))
    return choices, _find(opening, tree, clause, room, subjectless_chance(language), choices)


@kernel
def _find(
    opening: Opening, tree: Tree, clause: Clause, room: Room, subjectless: float, choices: Choices
) -> int:
    count = len(choices.sizes)
    needed, kept = np.zeros(count, np.int32), np.zeros(count, np.int32)
    weigh_arcs(tree, choices.arcs)
    mark_needed(opening, tree, clause, needed)
    for place in range(count - 1, -1, -1):
        word = clause.order[place]
        first, after = clause.firsts[word], clause.lasts[word] + 1
        if needed[word] and clause.cues[word] & _DOUBTS:
            choices.doubts[word] = qualifies_main_clause(tree, clause, needed, word)
        if not place or can_stand_alone(opening, tree, clause, word):
            choices.tops[word] = chance_of_clause(tree, word, subjectless)
        choices.risks[word] = NEVER
        if word > clause.heads[word] and not opening.pauses[first]:
            choices.abruptness[word] = max(0.0, _USUAL_PAUSE - float(tree.pauses[first - 1]))
        choices.bare[word] = leaves_bare(opening, tree, clause, word)
        # The languages that need a subject are those that give the verb second place.
        needed[word] |= not subjectless and holds_first_place(tree, clause, word)
        needed[word] |= jars_with_article(room.codes, opening, tree, clause, word)
        if needed[word] or completes_head(opening, tree, clause, word):
            # It also keeps the sibling that it hangs on.
            needed[clause.heads[word]] |= clause.heads[word] != tree.heads[word, 0]
        elif place and after - first == clause.sizes[word] and not splits_name(opening, tree, clause, word):
            for other in range(count):
                kept[other] = not is_under(clause, other, word)
            chance = chance_of_pruning(tree, choices.arcs, kept, clause.order[0])
            if chance > _LEAST_CHANCE and not is_tied(opening, clause, first) | is_tied(
                opening, clause, after % count
            ):
                choices.risks[word] = -math.log(chance)
    return _measure(opening, tree, clause, room, choices)


@kernel_helper
def _measure(opening: Opening, tree: Tree, clause: Clause, room: Room, choices: Choices) -> int:
    first, last = opening.starts[0], opening.ends[-1]
    in_bytes = byte_size(room.codes, first, last) / room.max_bytes > (last - first) / room.max_chars
    for word in range(len(choices.sizes)):
        start, end, flags = opening.starts[word], opening.ends[word], opening.flags[word]
        is_article = clause.cues[word] & (cues.ARTICLE | cues.IDIOM) == cues.ARTICLE
        is_fixed = (word > 0 and flags & CAPITALIZED > 0) or flags & IN_QUOTES > 0 or opening.bound[word] > 0
        choices.silent[word] = is_article and tree.relations[word] == DETERMINER and not is_fixed
        if word:
            is_adjacent = opening.words[word] == opening.words[word - 1] + 1
            start = opening.ends[word - 1] if is_adjacent else start - (opening.gaps[word] & SPACE)
        size = byte_size(room.codes, start, end) if in_bytes else end - start
        choices.sizes[word] = 0 if choices.silent[word] else size
    # The first word that is kept has no space or comma before it, though its size counts them.
    return min(_LARGEST, (room.max_bytes if in_bytes else room.max_chars) + 2)
