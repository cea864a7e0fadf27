"""Finds a set of sentences with a high expected gain: greedy by gain per cost, from many first sentences."""

import numpy as np

from stream_app.jit.compiler import Floats, Ints, at, kernel, kernel_helper
from stream_app.selection.budget import RemainingBudget
from stream_app.selection.coverage.candidate_table import CandidateTable, tabulate, take
from stream_app.selection.coverage.gains import OverlapForecast, repeats
from stream_app.selection.coverage.sentence_costs import BOOST, COST
from stream_app.text.analysis import DANGLING_OPENER

POOL, SEEDS = 64, 16
# What is left of a summary's gain if it opens on "he" or "but" without the sentence that leads up to it.
DANGLING_START = 0.8


@kernel
def search(
    forecast: OverlapForecast,
    length: float,
    budget: RemainingBudget,
    costs: Floats,
    flags: Ints,
    order: Ints,
    taken: Ints,
) -> Ints:
    """`order` lists the candidates, most promising first. A long summary takes several pools in turn."""
    left, row_of = np.ones(len(forecast.value)), np.zeros(len(forecast.value), np.int32)
    chosen, members = np.empty(len(order), np.int32), np.empty(POOL, np.int32)
    used = np.zeros(len(budget.words), np.int32)
    words, chars, opener = budget.max_words, budget.max_chars, len(budget.words)
    count = read = 0
    settled = taken
    while read < len(order) and count < budget.max_sentences:
        for sentence in settled:
            opener = min(opener, sentence)
            for entry in range(forecast.starts[sentence], forecast.starts[sentence + 1]):
                left[forecast.items[entry]] *= repeats(forecast, entry, length)[1]
        size = 0
        while read < len(order) and size < POOL:
            members[size] = sentence = order[read]
            read += 1
            fits = budget.words[sentence] <= words and budget.chars[sentence] < chars
            size += fits and not used[budget.duplicate_group[sentence]]
        table = tabulate(forecast, left, length, members[:size], row_of)
        rest = RemainingBudget(
            budget.words, budget.chars, budget.duplicate_group, words, chars, budget.max_sentences - count
        )
        found = _best_set(
            table, members[:size], rest, costs, flags, opener, 1 if count else SEEDS, chosen[count:]
        )
        settled = chosen[count : count + found]
        for sentence in settled:
            words, chars = words - budget.words[sentence], chars - budget.chars[sentence] - 1
            used[budget.duplicate_group[sentence]] = 1
        count += found
    return chosen[:count]


@kernel_helper
def _best_set(
    table: CandidateTable,
    members: Ints,
    budget: RemainingBudget,
    costs: Floats,
    flags: Ints,
    opener: int,
    seeds: int,
    out: Ints,
) -> int:
    """Writes the set to `out`, and returns its size."""
    trial, alive = np.empty(len(members), np.int32), np.empty(len(members), np.int32)
    item_gains, gains = np.zeros(len(table.item_gains)), np.zeros(len(table.gains))
    best, best_size = -1.0, 0
    for seed in range(min(len(members), seeds)):
        for row in range(len(item_gains)):
            item_gains[row] = table.item_gains[row]
        for member in range(len(members)):
            alive[member], gains[member] = member, table.gains[member]
        pick, living, depth, total = seed, len(members), 0, 0.0
        words, chars, first = budget.max_words, budget.max_chars, opener
        while pick >= 0:
            trial[depth] = sentence = members[pick]
            depth, total = depth + 1, total + costs[BOOST, sentence] * gains[pick]
            words, chars = words - budget.words[sentence], chars - budget.chars[sentence] - 1
            take(table, pick, item_gains, gains)
            first, group = min(first, sentence), budget.duplicate_group[sentence]
            # The densest sentence carries on. The set may also end here, on any sentence that fits.
            kept, pick, densest = 0, -1, -1.0
            ending, value = -1, total * _opening(flags, first)
            for place in range(living if depth < budget.max_sentences else 0):
                member = at(alive, place)
                other = at(members, member)
                if (
                    budget.words[other] <= words
                    and budget.chars[other] < chars
                    and budget.duplicate_group[other] != group
                ):
                    alive[kept] = member
                    kept += 1
                    gain = costs[BOOST, other] * gains[member]
                    if gain > densest * costs[COST, other]:
                        pick, densest = member, gain / costs[COST, other]
                    ended = (total + gain) * _opening(flags, min(first, other))
                    if ended > value:
                        ending, value = other, ended
            living = kept
            if value > best:
                best, best_size = value, depth + (ending >= 0)
                for place in range(best_size):
                    out[place] = trial[place] if place < depth else ending
    return best_size


@kernel_helper
def _opening(flags: Ints, first: int) -> float:
    return DANGLING_START if first > 0 and flags[first] & DANGLING_OPENER else 1.0
