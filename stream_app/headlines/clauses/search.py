"""Finds the best pruned clause that fits, by dynamic programming over the tree."""

import math
from typing import NamedTuple

import numpy as np

from stream_app.headlines.clauses.choices import NEVER
from stream_app.headlines.clauses.grammar import chance_of_pruning
from stream_app.headlines.clauses.seams import joins_up
from stream_app.headlines.clauses.signals import chance_of, total_of
from stream_app.headlines.clauses.spelling import Room, fits, to_pieces
from stream_app.headlines.clauses.table import Arcs, Words
from stream_app.jit.compiler import Floats, Ints, kernel, kernel_helper
from stream_app.jit.lanes import lanes
from stream_app.text.syntax.labels import CC, MARK, bits

_LINKS = bits(CC, MARK)


class Weights(NamedTuple):
    words: Floats  # of signals, for the chance that a word is in a person's headline
    keeping: Floats  # of signals, for the gain of keeping a word
    cutting: Floats  # of signals, for the cost of leaving out its subtree
    chance: float  # of the word's chance, in that gain
    fill: float  # of its share of the room, likewise
    pause: float  # of a cut's abruptness, in that cost
    bare: float  # of leaving a head bare, likewise
    caution: float  # a factor on costs, since a bad cut is worse than a word that is missed
    risk: float  # of the log of the chance that the headline is well-formed
    confidence: float  # the least such chance
    least_fill: float  # the least share of the room that a pruning takes


@kernel
def prune(
    words: Words, arcs: Arcs, signals: Ints, weights: Weights, room: Room, limit: int, pieces: Ints
) -> int:
    """Fills `pieces`, and returns their number: 0 if no pruning is likely to be well-formed.

    The table counts each cut's risk alone. The best pruning of each size is then scored as a whole.
    """
    count = len(words)
    table = np.empty((count + 1, limit + 1))
    for word in range(count):
        gain = total_of(signals[word], weights.keeping) + weights.fill * words[word].length / limit
        gain += weights.chance * chance_of(signals[word], weights.words)
        words[word].gain = 0.0 if words[word].silent else gain
        cost = total_of(signals[word], weights.cutting) + weights.pause * words[word].abruptness
        cost += weights.bare * words[word].bare
        words[word].cost = max(cost, weights.caution * cost) + weights.risk * words[word].risk
    best, found = -NEVER / 2, 0
    for top in range(count):
        is_clause = words[top].alone
        if is_clause < weights.confidence:
            continue
        _fill_table(words, top, table)
        for size in range(limit, int(limit * weights.least_fill), -1):
            score = table[words[top].place, size]
            if score < -NEVER / 2:
                continue
            score += weights.risk * _trace(words, top, table, size)
            if score + weights.risk * math.log(is_clause) <= best:  # Its cuts can only lower the chance.
                continue
            chance = is_clause * chance_of_pruning(words, arcs, top)
            score += weights.risk * math.log(max(chance, 1e-9))
            if chance < weights.confidence or score <= best or not joins_up(words):
                continue
            # Articles are written if there is room for all of them.
            for omits_articles in range(2):
                if not _show(words, top, omits_articles):
                    break
                if fits(room, pieces[count : count + to_pieces(words, pieces[count:])]):
                    best, found = score, to_pieces(words, pieces[0:])
                    break
    return found


@kernel_helper
def _show(words: Words, top: int, omits_articles: int) -> bool:
    """Marks the words to write, and returns whether they open a statement."""
    leader = top
    for word in range(len(words) - 1, -1, -1):
        row = words[word]
        # The "but" or "that" that tied the clause to another goes.
        is_link = word == words[top].first and row.parent == top and _LINKS >> row.relation & 1 > 0
        row.shown = row.kept > 0 and not row.silent & omits_articles and not is_link
        leader = word if row.shown else leader
    return not words[leader].inverted


@kernel_helper
def _fill_table(words: Words, top: int, table: Floats) -> None:
    """`table[place, size]` is the best score of the words from that place on, at just that size."""
    first, end = words[top].place, words[top].place + words[top].extent
    for size in range(table.shape[1]):
        table[end, size] = -NEVER if size else 0.0
    for place in range(end - 1, first - 1, -1):
        word = words[place].order
        row, taken, skipped = table[place], table[place + 1], table[place + words[word].extent]
        cost, gain = NEVER if word == top else words[word].cost, words[word].gain
        for size in lanes(len(row)):
            row[size] = skipped[size] - cost
        longer = row[words[word].length :]
        for size in lanes(len(longer)):
            longer[size] = np.maximum(longer[size], taken[size] + gain)


@kernel_helper
def _trace(words: Words, top: int, table: Floats, size: int) -> float:
    """Marks the words behind the table's score for a size. Returns the sum of the risks of its cuts."""
    for word in range(len(words)):
        words[word].kept = 0
    place, risks = words[top].place, 0.0
    while place < words[top].place + words[top].extent:
        word = words[place].order
        rest = size - words[word].length
        if rest >= 0 and table[place, size] == table[place + 1, rest] + words[word].gain:
            words[word].kept, size, place = 1, rest, place + 1
        else:
            place, risks = place + words[word].extent, risks + words[word].risk
    return risks
