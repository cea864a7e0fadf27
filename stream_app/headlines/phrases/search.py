"""A beam search for the runs of one sentence that say most, for the least cost in cuts, at each length."""

import numpy as np

from stream_app.headlines.phrases.clauses import BEFORE_VERB, MAIN_VERB
from stream_app.headlines.phrases.cuts import END, LEAVE, NEVER, RESUME, START
from stream_app.headlines.phrases.totals import HEADS, LEFT, NEEDED, NEGATIONS, RIGHT, SOLID, WALL, WORTH
from stream_app.headlines.phrases.words import (
    ASIDE,
    ATTACHED,
    FLAGS,
    GAP,
    NEGATED_LATER,
    PAUSE,
    RANK,
    ROLE,
    STAGE,
    STRONG,
    TIGHT,
)
from stream_app.jit.compiler import Floats, Ints, kernel_helper
from stream_app.text.analysis import IN_QUOTES
from stream_app.text.language.grammar import (
    CLAUSE,
    CONJUNCTION,
    EDGE,
    NEGATING,
    POSTPOSITION,
    SUBJECT,
    VERB_LAST,
)

MOST_RUNS = 3
LENGTHS = 8  # partial headlines compete only with those of about their length

# A node is a partial headline: it has just opened a run at an odd depth, and closed one at an even depth.
# Its size is a share of the limit.
COLUMN, DEPTH, PARENT, SIZE, SCORE = range(5)
NODES_PER_COLUMN = 2 * LENGTHS + 1

_DEAREST = 1.35  # no run starts at a dearer cut, which keeps the search small
_WORST = -10.0
_PER_JUMP = 0.1
_LATER_SENTENCE = 2.2  # it often leans on the first


@kernel_helper
def _skipping(totals: Floats, start: int, end: int) -> float:
    negations = totals[NEGATIONS, end] - totals[NEGATIONS, start]
    return float(totals[NEEDED, end] - totals[NEEDED, start] + NEVER * negations)


@kernel_helper
def _jump(table: Ints, costs: Floats, totals: Floats, leave: int, resume: int, edge: int) -> float:
    if totals[SOLID, resume] == totals[SOLID, leave]:
        is_whole = (
            totals[SOLID, leave] > totals[SOLID, leave - 1]
            and totals[SOLID, resume + 1] > totals[SOLID, resume]
        )
        is_bound = (table[GAP, leave] | table[GAP, resume]) & (TIGHT | ATTACHED | STRONG) > 0
        loses_comma = table[GAP, leave] & PAUSE > 0 and not table[ASIDE, leave]
        is_free = is_whole and not (is_bound or loses_comma or table[ROLE, resume] >= POSTPOSITION)
        return _PER_JUMP / 2 if is_free else NEVER
    heads = totals[HEADS, resume] - totals[HEADS, leave]
    reaches_verb = costs[RESUME, resume] < 0.2 and table[ROLE, leave] != CONJUNCTION
    is_last_topic = table[ROLE, leave - 1] == SUBJECT and totals[HEADS, edge] - totals[HEADS, leave] < WALL
    is_insertion = reaches_verb or is_last_topic or table[GAP, leave] & table[GAP, resume] & PAUSE > 0
    changes_speaker = (table[FLAGS, leave - 1] ^ table[FLAGS, resume]) & IN_QUOTES > 0
    if heads >= WALL or (heads > 0 and not is_insertion) or changes_speaker:
        return NEVER
    return float(_PER_JUMP + costs[LEAVE, leave] + costs[RESUME, resume] + _skipping(totals, leave, resume))


@kernel_helper
def _ending(table: Ints, costs: Floats, totals: Floats, end: int, edge: int, order: int) -> float:
    """Never before a negation that could bear on what is kept: one in its clause, or on a last verb."""
    stop = end
    while stop < edge and totals[NEGATIONS, edge] > totals[NEGATIONS, stop]:
        is_new_clause = table[GAP, stop] & PAUSE or table[ROLE, stop] == CLAUSE
        if (
            is_new_clause
            and order != VERB_LAST
            and not table[STAGE, stop] & (BEFORE_VERB | MAIN_VERB)
            and table[ROLE, stop] != NEGATING
        ):
            break
        stop += 1
    if totals[NEGATIONS, stop] > totals[NEGATIONS, end] or (
        table[GAP, edge] & NEGATED_LATER and order == VERB_LAST
    ):
        return NEVER
    return float(costs[END, end] + _LATER_SENTENCE * table[RANK, end])


@kernel_helper
def _put(nodes: Floats, node: int, column: int, depth: int, parent: int, size: float, score: float) -> None:
    nodes[node, COLUMN], nodes[node, DEPTH], nodes[node, PARENT] = column, depth, parent
    nodes[node, SIZE], nodes[node, SCORE] = size, score


@kernel_helper
def find_runs(table: Ints, costs: Floats, totals: Floats, order: int, room: int, nodes: Floats) -> None:
    """The first LENGTHS nodes become the best whole headline of each length, or get column 0."""
    for length in range(LENGTHS):
        _put(nodes, length, 0, 0, 0, 0.0, _WORST)
    slots = np.zeros(2 * LENGTHS, np.int32)  # this column's node for each length, opening and closing
    count = oldest = LENGTHS
    first = edge = 0
    best = _WORST
    for column in range(1, table.shape[1]):
        if column > edge:
            first, edge, oldest = column, column, count
            while table[ROLE, edge] != EDGE:
                edge += 1
            if best > (totals[WORTH, edge] - totals[WORTH, first]) / 2 - _LATER_SENTENCE:
                return  # this sentence could hardly do better
        ending = _ending(table, costs, totals, column, edge, order)
        is_solid = column == edge or totals[SOLID, column + 1] > totals[SOLID, column]
        may_leave = column < edge and (costs[LEAVE, column] < _DEAREST or not is_solid)
        may_resume = column < edge and (
            costs[RESUME, column] < _DEAREST or totals[SOLID, column] == totals[SOLID, column - 1]
        )
        for slot in range(2 * LENGTHS):
            slots[slot] = 0
        for node in range(oldest, count if may_leave or may_resume or ending < NEVER else oldest):
            source, depth = int(nodes[node, COLUMN]), int(nodes[node, DEPTH])
            size, score = nodes[node, SIZE], nodes[node, SCORE]
            if depth & 1:
                size += (totals[RIGHT, column - 1] - totals[LEFT, source]) / room
                score += totals[WORTH, column] - totals[WORTH, source]
                if size > 1 + 1e-12:
                    continue
                best, length = max(best, score - ending), min(LENGTHS - 1, int(size * size * LENGTHS))
                if score - ending - size / 3 > nodes[length, SCORE] - nodes[length, SIZE] / 3:
                    _put(nodes, length, column, depth + 1, node, size, score - ending)
                if not may_leave or depth + 1 == 2 * MOST_RUNS:
                    continue
            elif may_resume:
                size += (totals[LEFT, column] - totals[RIGHT, column - 1]) / room
                jump = _jump(table, costs, totals, source, column, edge)
                score -= jump
                if jump > 2 * _DEAREST or size > 1:
                    continue
            else:
                continue
            slot = 2 * min(LENGTHS - 1, int(size * LENGTHS)) + (depth & 1)
            if not slots[slot]:
                slots[slot] = count
                count += 1
            elif nodes[slots[slot], SCORE] - 2 * nodes[slots[slot], SIZE] >= score - 2 * size:
                continue
            _put(nodes, slots[slot], column, depth + 1, node, size, score)
        opening = costs[START, column]
        if opening < _DEAREST and totals[NEGATIONS, column] == totals[NEGATIONS, first]:
            _put(nodes, count, column, 1, 0, 0.0, -opening - _skipping(totals, first, column))
            count += 1
