"""Chooses the passages that cover most of what a story's documents agree on.

The concepts are stems and pairs of stems. Each weighs the documents that have it, the later and the nearer
their start the more. Passages are taken greedily, by new weight for their length.
"""

from typing import NamedTuple

import numpy as np

from stream_app.jit.compiler import Floats, Ints, kernel, kernel_helper
from stream_app.jit.hash_table import add, new_table
from stream_app.stories.arrays import mix
from stream_app.stories.signatures.signature import (
    CHARS,
    ELIGIBLE,
    FLAGS,
    KIND,
    NEEDS,
    NUMBER,
    REACH,
    STEM,
    TITLE,
    UNFINISHED,
    WORDS,
)
from stream_app.stories.summary.outdated import Pool
from stream_app.stories.summary.passages import POSITION

# What a concept gains in a document's first sentence; what a pair weighs; and one that no other document has.
_EARLY_CONCEPT, _PAIR_WEIGHT, _UNSHARED_WEIGHT = 2.0, 0.7, 0.08
_LENGTH_POWER = 0.7
# What a passage gains as its document's first, as the summary's opening, and after the one before it.
_EARLY_PASSAGE, _OPENING_BONUS, _FOLLOWING_BONUS = 1.5, 3.0, 1.15
_TITLE_BONUS = 2.0
# A passage is told already if the summary has this share of its words, or the second share and a figure.
_TOLD_SHARE, _TOLD_SHARE_WITH_FIGURE = 0.5, 0.42
# Every lead tells the event again, often in other words, so without a new figure it takes a smaller share.
_LEAD_ALLOWANCE = 0.1
# A passage needs this share of words that others use too, unless it is among a document's first sentences
# and follows one that was chosen. This keeps out a document that is in the story by mistake.
_LEAD_SENTENCES, _SUPPORTED_SHARE = 3, 0.22
# What fills the last of the room is often a sign-off or a pointer, and those have fewer words than this.
_FEWEST_TOKENS = 6
_ATTEMPTS = 3


class Concepts(NamedTuple):
    slots: Ints  # for each token, the slots of its stem and of the pair that it ends
    weights: Floats
    holders: Ints  # how many documents have each


@kernel
def weigh_concepts(pool: Pool, recency: Floats) -> tuple[Ints, Floats, Ints]:
    table = new_table(2 * len(pool.tokens))
    # A sentence's first token ends no pair, and gets the spare slot after the table's.
    spare, size = len(table.keys), 0
    slots = np.full((len(pool.tokens), 2), spare, np.int32)
    weights, holders = np.zeros(spare + 1, np.float64), np.zeros(spare + 1, np.int32)
    counted = np.zeros(spare, np.int32)
    for document in range(len(recency)):
        for row in range(pool.first_rows[document], pool.first_rows[document + 1]):
            weight = recency[document] * (1 + _EARLY_CONCEPT / (1 + pool.table[row, POSITION]))
            for place in range(pool.first_tokens[row], pool.first_tokens[row + 1]):
                stem = pool.tokens[place] & STEM
                for is_pair in range(1 + (place > pool.first_tokens[row])):
                    key = mix(pool.tokens[place - 1] & STEM, stem) if is_pair else stem
                    slot = slots[place, is_pair] = add(table, np.uint64(key), size)
                    size += slot == size
                    if counted[slot] <= document:
                        counted[slot] = document + 1
                        weights[slot] += weight * (_PAIR_WEIGHT if is_pair else 1)
                        holders[slot] += 1
    for slot in range(size):
        weights[slot] *= _UNSHARED_WEIGHT if holders[slot] == 1 else 1
    return slots, weights, holders


@kernel
def choose_headline(pool: Pool, concepts: Concepts, recency: Floats, outdated: Ints) -> int:
    """The document whose headline has the story's main words. The latest one's is never outdated."""
    best, best_score = 0, -1.0
    for document in range(len(recency)):
        row, score = pool.first_rows[document], 0.0
        for place in range(pool.first_tokens[row], pool.first_tokens[row + 1]):
            score += concepts.weights[concepts.slots[place, 0]]
        score *= recency[document] ** 2 / np.sqrt(3 + pool.first_tokens[row + 1] - pool.first_tokens[row])
        score *= _TITLE_BONUS if pool.table[row, FLAGS] & TITLE else 1
        if not outdated[row] and score >= best_score:
            best, best_score = document, score
    return best


@kernel_helper
def _is_supported(pool: Pool, concepts: Concepts, row: int) -> bool:
    first, last = pool.first_tokens[row], pool.first_tokens[row + 1]
    shared = 0
    for place in range(first, last):
        shared += concepts.holders[concepts.slots[place, 0]] > 1
    is_alone = len(pool.first_rows) == 2
    return bool(is_alone or shared >= _SUPPORTED_SHARE * (last - first))


@kernel_helper
def _mark_slight(pool: Pool, first: int, last: int, is_slight: Ints) -> None:
    """Marks a document's short passages, and those that alone lack a stop, as a link's text does."""
    has_stops = False
    for row in range(first, last):
        has_stops |= pool.table[row, FLAGS] & UNFINISHED == 0
    for row in range(first, last):
        is_short = pool.first_tokens[row + 1] - pool.first_tokens[row] < _FEWEST_TOKENS
        is_slight[row] = is_short or (has_stops and pool.table[row, FLAGS] & UNFINISHED > 0)


@kernel_helper
def _cover(pool: Pool, concepts: Concepts, covered: Ints, row: int, change: int) -> None:
    for place in range(pool.first_tokens[row], pool.first_tokens[row + 1]):
        covered[concepts.slots[place, 0]] += change
        covered[concepts.slots[place, 1]] += change


@kernel_helper
def _gain(pool: Pool, concepts: Concepts, covered: Ints, row: int) -> float:
    """The weight that a passage adds, or -1 if the summary has told it."""
    first, last = pool.first_tokens[row], pool.first_tokens[row + 1]
    gain, told, has_told_figure, has_new_figure = 0.0, 0, False, False
    for place in range(first, last):
        stem, pair = concepts.slots[place, 0], concepts.slots[place, 1]
        gain += concepts.weights[stem] * (covered[stem] == 0) + concepts.weights[pair] * (covered[pair] == 0)
        told += covered[stem] > 0
        has_told_figure |= covered[stem] > 0 and pool.tokens[place] & KIND == NUMBER
        has_new_figure |= covered[stem] == 0 and pool.tokens[place] & KIND == NUMBER
    share = _TOLD_SHARE_WITH_FIGURE if has_told_figure else _TOLD_SHARE
    share -= _LEAD_ALLOWANCE * (pool.table[row, POSITION] == 0 and not has_new_figure)
    return -1 if told >= share * (last - first) else gain


def choose_passages(
    pool: Pool, concepts: Concepts, recency: Floats, outdated: Ints, limits: tuple[int, int, int]
) -> Ints:
    """Each row's turn in the choosing, from 1, or 0. `limits` are of words, characters and sentences."""
    excluded = outdated.copy()
    # Later choices can between them tell all that an earlier one did. Its room is then filled again.
    for _ in range(_ATTEMPTS):
        turns, covered = _choose_greedily(pool, concepts, recency, excluded, limits)
        if not _drop_retold(pool, concepts, covered, turns, excluded):
            break
    return turns


@kernel
def _drop_retold(pool: Pool, concepts: Concepts, covered: Ints, turns: Ints, excluded: Ints) -> bool:
    """Excludes the chosen passages that the others tell, oldest first. Returns whether there were any."""
    stays = np.zeros(len(turns), np.bool_)
    for row in range(len(turns)):
        stays[row] |= turns[row] == 1
        for bit in range(31 * (turns[row] > 0)):
            if bit != REACH and pool.table[row, NEEDS] >> bit & 1:
                stays[row + bit - REACH] = True
    found = False
    for row in range(len(turns)):
        if turns[row] and not stays[row]:
            _cover(pool, concepts, covered, row, -1)
            if _gain(pool, concepts, covered, row) < 0:
                turns[row], excluded[row], found = 0, 1, True
            else:
                _cover(pool, concepts, covered, row, 1)
    return found


@kernel
def _choose_greedily(
    pool: Pool, concepts: Concepts, recency: Floats, excluded: Ints, limits: tuple[int, int, int]
) -> tuple[Ints, Ints]:
    """The turns, and how often the chosen passages have each concept."""
    table, is_slight = pool.table, np.zeros(len(pool.table), np.int32)
    for document in range(len(recency)):
        _mark_slight(pool, pool.first_rows[document] + 1, pool.first_rows[document + 1], is_slight)
    # Each passage pays for a joining space, which the last does not need.
    words_left, chars_left, sentences_left = limits[0], limits[1] + 1, limits[2]
    turns, covered = np.zeros(len(table), np.int32), np.zeros(len(concepts.weights), np.int32)
    is_candidate, is_supported = np.zeros(len(table), np.bool_), np.zeros(len(table), np.bool_)
    for row in range(len(table)):
        is_supported[row] = _is_supported(pool, concepts, row)
        is_early = table[row, POSITION] < _LEAD_SENTENCES
        is_candidate[row] = table[row, FLAGS] & ELIGIBLE > 0 and (is_early or is_supported[row])
    for turn in range(1, len(table)):
        best, best_score = -1, 0.0
        for document in range(len(recency)):
            is_quoted = turn == 1
            for row in range(pool.first_rows[document] + 1, pool.first_rows[document + 1]):
                is_quoted |= turns[row] > 0
                if not (is_quoted or is_supported[row]):
                    continue
                group, member = table[row, NEEDS] | 1 << REACH, row - REACH
                gain, words, chars, sentences = 0.0, 0, 0, 0
                while group and is_candidate[row]:
                    if group & 1 and not turns[member]:
                        words, chars = words + table[member, WORDS], chars + table[member, CHARS] + 1
                        sentences += 1
                        added = _gain(pool, concepts, covered, member)
                        gain += added
                        fits = words <= words_left and chars <= chars_left and sentences <= sentences_left
                        is_unfit = excluded[member] or (turn > 1 and is_slight[member])
                        is_candidate[row] = fits and added >= 0 and not is_unfit
                    group, member = group >> 1, member + 1
                if is_candidate[row] and sentences:
                    score = gain / chars**_LENGTH_POWER * recency[document]
                    score *= 1 + _EARLY_PASSAGE / (1 + table[row, POSITION])
                    score *= _FOLLOWING_BONUS if turns[row - 1] else 1
                    # A summary opens as a report does, and with the latest state of things.
                    if turn == 1:
                        score *= recency[document] * (_OPENING_BONUS if table[row, POSITION] == 0 else 1)
                    if score > best_score:
                        best, best_score = row, score
        if best < 0:
            break
        group, member = table[best, NEEDS] | 1 << REACH, best - REACH
        while group:
            if group & 1 and not turns[member]:
                turns[member], sentences_left = turn, sentences_left - 1
                words_left, chars_left = (
                    words_left - table[member, WORDS],
                    chars_left - table[member, CHARS] - 1,
                )
                _cover(pool, concepts, covered, member, 1)
            group, member = group >> 1, member + 1
    return turns, covered
