"""Finds the best pruned clause that fits, by dynamic programming over the tree."""

import math
from typing import NamedTuple

import numpy as np

from stream_app.headlines.clauses.choices import NEVER, Choices
from stream_app.headlines.clauses.clause import Clause
from stream_app.headlines.clauses.grammar import chance_of_pruning
from stream_app.headlines.clauses.opening import Opening
from stream_app.headlines.clauses.signals import chance_of, total_of
from stream_app.headlines.clauses.spelling import Room, fits, to_pieces
from stream_app.jit.compiler import Floats, Ints, kernel, kernel_helper
from stream_app.jit.lanes import lanes
from stream_app.text.syntax.labels import CC, MARK, bits
from stream_app.text.syntax.parser import Tree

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
    opening: Opening, tree: Tree, clause: Clause, choices: Choices, signals: Ints, weights: Weights,
    room: Room, limit: int, pieces: Ints,
) -> int:  # fmt: skip
    """Fills `pieces`, and returns their number: 0 if no pruning is likely to be well-formed.

    The table counts each cut's risk alone. The best pruning of each size is then scored as a whole.
    """
    count = len(signals)
    gains, costs, table = np.zeros(count), np.zeros(count), np.zeros((count + 1, limit + 1))
    kept, shown = np.zeros(count, np.int32), np.zeros(count, np.int32)
    for word in range(count):
        gains[word] = total_of(signals[word], weights.keeping) + weights.fill * choices.sizes[word] / limit
        gains[word] += weights.chance * chance_of(signals[word], weights.words)
        gains[word] *= 1 - choices.silent[word]
        cost = total_of(signals[word], weights.cutting) + weights.pause * choices.abruptness[word]
        cost += weights.bare * choices.bare[word]
        costs[word] = max(cost, weights.caution * cost) + weights.risk * choices.risks[word]
    best, found = -NEVER / 2, 0
    for top in range(count):
        is_clause = choices.tops[top]
        if is_clause < weights.confidence:
            continue
        _fill_table(clause, choices, gains, costs, top, table)
        for size in range(limit, int(limit * weights.least_fill), -1):
            score = table[clause.places[top], size]
            if score < -NEVER / 2:
                continue
            risks = _trace(clause, choices, gains, top, table, size, kept)
            chance = is_clause * chance_of_pruning(tree, choices.arcs, kept, top)
            score += weights.risk * (risks + math.log(max(chance, 1e-9)))
            if chance < weights.confidence or score <= best:
                continue
            # Articles are written if there is room for all of them.
            for omits_articles in range(2):
                _show(tree, clause, choices, kept, top, omits_articles, shown)
                if fits(
                    room, pieces[count : count + to_pieces(opening, tree, clause, shown, pieces[count:])]
                ):
                    best, found = score, to_pieces(opening, tree, clause, shown, pieces[0:])
                    break
    return found


@kernel_helper
def _show(
    tree: Tree, clause: Clause, choices: Choices, kept: Ints, top: int, omits_articles: int, shown: Ints
) -> None:
    """The words to write, which lack the "but" or "that" that tied the clause to another."""
    for word in range(len(kept)):
        shown[word] = kept[word] and not choices.silent[word] & omits_articles
    first = clause.firsts[top]
    if clause.heads[first] == top and _LINKS >> tree.relations[first] & 1:
        shown[first] = 0


@kernel_helper
def _fill_table(
    clause: Clause, choices: Choices, gains: Floats, costs: Floats, top: int, table: Floats
) -> None:
    """`table[place, size]` is the best score of the words from that place on, at just that size."""
    first, end = clause.places[top], clause.places[top] + clause.sizes[top]
    for size in range(table.shape[1]):
        table[end, size] = -NEVER if size else 0.0
    for place in range(end - 1, first - 1, -1):
        word = clause.order[place]
        row, taken, skipped = table[place], table[place + 1], table[place + clause.sizes[word]]
        cost, gain = NEVER if word == top else costs[word], gains[word]
        for size in lanes(len(row)):
            row[size] = skipped[size] - cost
        longer = row[choices.sizes[word] :]
        for size in lanes(len(longer)):
            longer[size] = np.maximum(longer[size], taken[size] + gain)


@kernel_helper
def _trace(
    clause: Clause, choices: Choices, gains: Floats, top: int, table: Floats, size: int, kept: Ints
) -> float:
    """Marks the words behind the table's score for a size. Returns the sum of the risks of its cuts."""
    for word in lanes(len(kept)):
        kept[word] = 0
    place, risks = clause.places[top], 0.0
    while place < clause.places[top] + clause.sizes[top]:
        word = clause.order[place]
        rest = size - choices.sizes[word]
        if rest >= 0 and table[place, size] == table[place + 1, rest] + gains[word]:
            kept[word], size, place = 1, rest, place + 1
        else:
            place, risks = place + clause.sizes[word], risks + choices.risks[word]
    return risks
