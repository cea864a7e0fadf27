"""A steady-state genetic algorithm over sets of sentences. Every set that it makes keeps the limits."""

import numpy as np

from stream_app.jit.compiler import Floats, kernel_helper
from stream_app.selection.uam.candidate_table import (
    CHARS,
    NEIGHBOURS,
    OVERLAPS,
    TABLE_SIZE,
    UNIT,
    WORDS,
    CandidateTable,
    Sets,
    lowest,
    size_of,
)

POPULATION = 16
# The search stops after this many children per candidate have brought no better set.
PATIENCE = 20
MAX_CHILDREN = 3000

_FULL_TABLE = 2**TABLE_SIZE - 1


@kernel_helper
def evolve(table: CandidateTable, seed: int, may_be_empty: bool) -> int:
    """The fittest set that was found."""
    size = len(table.gains)
    everything = _FULL_TABLE >> (TABLE_SIZE - size)
    sets, fitness = np.zeros(POPULATION, np.int64), np.full(POPULATION, -np.inf)
    best, best_fitness, best_born, state = 0, -np.inf, 0, seed
    if may_be_empty:
        best_fitness = -_penalty(table, table.max_words, table.max_chars, table.max_sentences)
    for born in range(MAX_CHILDREN):
        state, dice = _random(state)
        state, mask = _random(state)
        mother, father = _tournament(sets, fitness, dice), _tournament(sets, fitness, dice >> 8)
        inherited = (mother & father) | ((mother ^ father) & mask)
        # Candidates are sorted by fitness per cost, so the first child is the greedy set.
        mutant, turn = (_draw(dice >> 16, size), _draw(dice >> 32, size)) if born else (0, 0)
        # Mutation: one gene is gained, and a half or a quarter are lost, so that others can fit.
        state, spared = _random(state)
        inherited &= spared | (spared >> 1 if dice >> 48 & 1 else 0)
        child, child_fitness = _grow(table, 1 << mutant, inherited, everything, turn)
        _replace_weakest(sets, fitness, child, child_fitness)
        if child_fitness > best_fitness:
            best, best_fitness, best_born = child, child_fitness, born + 1
        if born - best_born > PATIENCE * size + POPULATION:
            break
    return best


@kernel_helper
def _grow(
    table: CandidateTable, mutant: int, inherited: int, everything: int, turn: int
) -> tuple[int, float]:
    """The mutant gene, the inherited ones that fit beside it, then any that fit and raise the fitness.

    Members are tried from `turn` on, wrapping round to the first.
    """
    chosen, total, later = 0, 0.0, -1 << turn
    words, chars, count = table.max_words, table.max_chars, table.max_sentences
    rounds = (mutant, inherited & later, inherited & ~later, everything & later, everything & ~later)
    for number in range(len(rounds)):
        rest = rounds[number] & ~chosen
        while rest and count:
            missing = table.members[lowest(rest), UNIT] & ~chosen
            rest &= rest - 1
            grown, gain, words_left, chars_left, places = chosen, 0.0, words, chars, count
            while missing:
                member = lowest(missing)
                missing &= missing - 1
                words_left -= table.members[member, WORDS]
                chars_left -= table.members[member, CHARS]
                if words_left < 0 or chars_left < 0:
                    break
                overlaps = size_of(grown & table.members[member, OVERLAPS])
                gain += table.gains[member] - table.overlap_weight * overlaps
                if not grown & table.members[member, NEIGHBOURS]:
                    gain += table.coverage[member]
                grown, places = grown | 1 << member, places - 1
            if words_left < 0 or chars_left < 0 or places < 0:
                continue
            relief = _penalty(table, words, chars, count) - _penalty(table, words_left, chars_left, places)
            is_gene = number < 3
            if is_gene or gain + relief >= 0:
                chosen, total, words, chars, count = grown, total + gain, words_left, chars_left, places
    return chosen, total - _penalty(table, words, chars, count)


@kernel_helper
def _penalty(table: CandidateTable, words: int, chars: int, sentences: int) -> float:
    """The last term of formula 1, from the budget that is left under the tightest limit, in sentences."""
    shortfall = min(words * table.word_share, chars * table.char_share, float(sentences))
    return shortfall * shortfall


@kernel_helper
def _tournament(sets: Sets, fitness: Floats, dice: int) -> int:
    one, other = dice % POPULATION, dice // POPULATION % POPULATION
    return sets[one if fitness[one] >= fitness[other] else other]  # type: ignore[no-any-return]


@kernel_helper
def _replace_weakest(sets: Sets, fitness: Floats, child: int, child_fitness: float) -> None:
    """A set that is already in the population is not added again, which keeps the population varied."""
    weakest = 0
    for place in range(POPULATION):
        if sets[place] == child:
            return
        if fitness[place] < fitness[weakest]:
            weakest = place
    if child_fitness > fitness[weakest]:
        sets[weakest], fitness[weakest] = child, child_fitness


@kernel_helper
def _random(state: int) -> tuple[int, int]:
    """SplitMix64's next state and 63 bits. A library's generator could change with its next release."""
    bits = following = np.uint64(state) + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(following), np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(1))  # type: ignore[return-value]


@kernel_helper
def _draw(dice: int, size: int) -> int:
    """A number below `size`, from the lowest 16 bits."""
    return (dice & 0xFFFF) * size >> 16
