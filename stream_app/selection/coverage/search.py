"""Finds a set of sentences with a high expected gain: greedy by gain per cost, from many first sentences."""

import numpy as np

from stream_app.jit.compiler import Floats, Ints, at, kernel, kernel_helper
from stream_app.selection.budget import EXCLUDED, RemainingBudget, spend
from stream_app.selection.coverage.candidate_table import CandidateTable, cover, tabulate
from stream_app.selection.coverage.gains import OverlapForecast, repeats
from stream_app.selection.coverage.sentence_costs import BOOST, COST, OPENING

TABLE_SIZE, SEEDS = 64, 16


@kernel
def search(
    forecast: OverlapForecast, length: float, budget: RemainingBudget, costs: Floats, order: Ints, taken: Ints
) -> Ints:
    """`order` lists the candidates, best first. A long summary is chosen from several tables in turn."""
    left, row_of = np.ones(len(forecast.value)), np.zeros(len(forecast.value), np.int32)
    chosen, members = np.empty(len(order), np.int32), np.empty(TABLE_SIZE, np.int32)
    count = seen = 0
    settled, opener, budget = taken, len(budget.words), spend(budget, taken[:0])
    while seen < len(order) and budget.max_sentences > 0:
        for sentence in settled:
            opener = min(opener, sentence)
            for entry in range(forecast.starts[sentence], forecast.starts[sentence + 1]):
                left[forecast.items[entry]] *= repeats(forecast, entry, length)[1]
        size = 0
        while seen < len(order) and size < TABLE_SIZE:
            members[size] = order[seen]
            size += budget.duplicate_group[order[seen]] != EXCLUDED
            seen += 1
        table = tabulate(forecast, left, length, members[:size], row_of)
        found = _best_set(table, members[:size], budget, costs, opener, 1 if count else SEEDS, chosen[count:])
        settled = chosen[count : count + found]
        budget, count = spend(budget, settled), count + found
    return chosen[:count]


@kernel_helper
def _best_set(
    table: CandidateTable, members: Ints, budget: RemainingBudget, costs: Floats, opener: int,
    seeds: int, out: Ints,
) -> int:  # fmt: skip
    """Write the best set to `out`, and return its size. `opener` is the summary's first sentence so far."""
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
            cover(table, pick, item_gains, gains)
            first, group = min(first, sentence), budget.duplicate_group[sentence]
            # Continue with the highest gain per cost. The set may also end here, on any sentence that fits.
            kept, pick, densest = 0, -1, -1.0
            ending, value = -1, total * costs[OPENING, first]
            for place in range(living if depth < budget.max_sentences else 0):
                member = at(alive, place)
                other = at(members, member)
                fits = budget.words[other] <= words and budget.chars[other] < chars
                if fits and budget.duplicate_group[other] != group:
                    alive[kept] = member
                    kept += 1
                    gain = costs[BOOST, other] * gains[member]
                    if gain > densest * costs[COST, other]:
                        pick, densest = member, gain / costs[COST, other]
                    ended = (total + gain) * costs[OPENING, min(first, other)]
                    if ended > value:
                        ending, value = other, ended
            living = kept
            if value > best:
                best, best_size = value, depth + (ending >= 0)
                for place in range(best_size):
                    out[place] = trial[place] if place < depth else ending
    return best_size
