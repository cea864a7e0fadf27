"""Finds a set of sentences with a high expected gain: greedy by gain per cost, from many first sentences."""

import numpy as np

from stream_app.jit.compiler import Floats, Ints, at, kernel_helper
from stream_app.selection.budget import (
    Draft,
    RemainingBudget,
    add_unit,
    new_draft,
    spend,
    unit_cost,
)
from stream_app.selection.coverage.candidate_table import CandidateTable, cover, tabulate
from stream_app.selection.coverage.gains import OverlapForecast, repeats
from stream_app.selection.coverage.network import AGAIN
from stream_app.selection.coverage.sentence_costs import BOOST, COST, GAP_PRICE, OPENING, PRICE
from stream_app.selection.duplicates import EXCLUDED

TABLE_SIZE, SEEDS = 64, 16


@kernel_helper
def search(
    forecast: OverlapForecast, factors: tuple[float, float], budget: RemainingBudget, costs: Floats,
    order: Ints, taken: Ints,
) -> Ints:  # fmt: skip
    """`order` lists the candidates, best first. A long summary is chosen from several tables in turn.

    `factors` multiply the odds of an item's first use and of another.
    """
    left, row_of = np.ones(len(forecast.value)), np.zeros(len(forecast.value), np.int32)
    chosen, member_of = np.empty(len(order), np.int32), np.empty(len(budget.words), np.int32)
    count = seen = 0
    settled, opener, budget = taken, len(budget.words), spend(budget, taken[:0])
    while seen < len(order) and budget.max_sentences > 0:
        for sentence in settled:
            opener = min(opener, sentence)
            for entry in range(forecast.starts[sentence], forecast.starts[sentence + 1]):
                left[forecast.items[entry]] *= repeats(forecast, entry, factors[AGAIN])[1]
        listed, size = new_draft(budget), 0
        while seen < len(order) and size < TABLE_SIZE:
            if budget.duplicate_group[order[seen]] != EXCLUDED:
                size = add_unit(budget, listed, order[seen], size)
            seen += 1
        members = listed.sentences[:size]
        for member in range(size):
            member_of[members[member]] = member
        table = tabulate(forecast, left, factors, members, row_of)
        seeds = 1 if count else SEEDS
        found = _best_set(table, members, member_of, budget, costs, opener, seeds, chosen[count:])
        settled = chosen[count : count + found]
        if seen < len(order):
            budget = spend(budget, settled)
        count += found
    return chosen[:count]


@kernel_helper
def _best_set(
    table: CandidateTable, members: Ints, member_of: Ints, budget: RemainingBudget, costs: Floats,
    opener: int, seeds: int, out: Ints,
) -> int:  # fmt: skip
    """Write the best set to `out`, and return its size. `opener` is the summary's first sentence so far."""
    draft, alive = new_draft(budget), np.empty(len(members), np.int32)
    item_gains, gains = np.zeros(len(table.item_gains)), np.zeros(len(table.gains))
    # A summary that has a sentence already may stay as it is.
    best, best_size = 0.0 if opener < len(budget.words) else -np.inf, 0
    for seed in range(min(len(members), seeds)):
        for row in range(len(item_gains)):
            item_gains[row] = table.item_gains[row]
        for member in range(len(members)):
            alive[member], gains[member] = members[member], table.gains[member]
        pick, living, size, total = int(members[seed]), len(members), 0, 0.0
        words_left, chars_left, first = budget.max_words, budget.max_chars, opener
        while pick >= 0:
            total -= _gap_price(budget, draft, costs, pick)
            before, size = size, add_unit(budget, draft, pick, size)
            for sentence in draft.sentences[before:size]:
                total += costs[BOOST, sentence] * gains[member_of[sentence]] - costs[PRICE, sentence]
                words_left, chars_left = (
                    words_left - budget.words[sentence],
                    chars_left - budget.chars[sentence] - 1,
                )
                first = min(first, sentence)
                cover(table, member_of[sentence], item_gains, gains)
            # Continue with the highest gain per cost. The set may also end here, on any unit that fits.
            kept, pick, densest = 0, -1, 0.0
            ending, value = -1, total * costs[OPENING, first]
            for place in range(living):
                other = at(alive, place)
                words, chars, count = unit_cost(budget, draft, other)
                if 0 < count <= budget.max_sentences - size and words <= words_left and chars <= chars_left:
                    alive[kept] = other
                    kept += 1
                    gain, cost = _unit_gain(budget, draft, costs, member_of, gains, other)
                    if gain > densest * cost:
                        pick, densest = other, gain / cost
                    ended = (total + gain) * costs[OPENING, min(first, other)]
                    if ended > value:
                        ending, value = other, ended
            living = kept
            if value > best:
                best, best_size = value, _write_set(budget, draft, size, ending, out)
        for sentence in draft.sentences[:size]:
            draft.has_sentence[sentence] = draft.has_group[budget.duplicate_group[sentence]] = 0
    return best_size


@kernel_helper
def _unit_gain(
    budget: RemainingBudget, draft: Draft, costs: Floats, member_of: Ints, gains: Floats, sentence: int
) -> tuple[float, float]:
    """The gain and the cost of what a unit would add. Words that its own sentences share count twice."""
    gain, cost = -_gap_price(budget, draft, costs, sentence), 0.0
    for place in range(budget.unit_sizes[sentence]):
        each = budget.units[sentence, place]
        if not draft.has_sentence[each]:
            gain += costs[BOOST, each] * gains[member_of[each]] - costs[PRICE, each]
            cost += costs[COST, each]
    return gain, cost


@kernel_helper
def _gap_price(budget: RemainingBudget, draft: Draft, costs: Floats, sentence: int) -> float:
    """The price of the gaps that a unit would open in the summary, less those that it would close."""
    price, size = 0.0, budget.unit_sizes[sentence]
    for place in range(size):
        each = budget.units[sentence, place]
        if not draft.has_sentence[each]:
            follows = each == 0 or draft.has_sentence[each - 1] != 0
            for other in range(size):
                follows |= budget.units[sentence, other] == each - 1
            price += 0.0 if follows else costs[GAP_PRICE, each]
            if each + 1 < len(budget.words) and draft.has_sentence[each + 1]:
                price -= costs[GAP_PRICE, each + 1]
    return price


@kernel_helper
def _write_set(budget: RemainingBudget, draft: Draft, size: int, ending: int, out: Ints) -> int:
    """Copy the draft and the unit `ending`, if there is one, to `out`. Returns the number of sentences."""
    for place in range(size):
        out[place] = draft.sentences[place]
    for place in range(budget.unit_sizes[ending] if ending >= 0 else 0):
        each = budget.units[ending, place]
        if not draft.has_sentence[each]:
            out[size] = each
            size += 1
    return size
