"""What each sentence is expected to share with a person's summary."""

import math
from typing import NamedTuple

import numpy as np

from stream_app.features.bags import Bags, sentence_count
from stream_app.jit.compiler import Floats, Ints, at, kernel_helper
from stream_app.selection.coverage.evidence import Inputs
from stream_app.selection.coverage.network import AGAIN, USED


class OverlapForecast(NamedTuple):
    """A document's items: its terms, then its word pairs. Odds are for a summary of the usual length."""

    starts: Ints  # where each sentence's entries start in `items` and `counts`
    items: Ints
    counts: Ints
    # For each item.
    spread: Ints  # how many sentences hold it
    value: Floats  # 1 for a term, and the model's pair weight for a pair
    odds: Floats  # rows USED and AGAIN


@kernel_helper
def chance(odds: float) -> float:
    return odds / (1 + odds)


@kernel_helper
def build_forecast(
    terms: Bags, term_odds: Inputs, pairs: Bags, pair_odds: Inputs, pair_value: float
) -> OverlapForecast:
    sentences, first_pair = sentence_count(terms.starts), len(terms.frequency)
    items = first_pair + len(pairs.frequency)
    starts, entries = np.zeros(sentences + 1, np.int32), len(terms.items) + len(pairs.items)
    out = OverlapForecast(
        starts,
        np.empty(entries, np.int32),
        np.empty(entries, np.int32),
        np.empty(items, np.int32),
        np.zeros(items),
        np.zeros((2, items)),
    )
    _add_items(out, terms, term_odds, 0, 1.0)
    _add_items(out, pairs, pair_odds, first_pair, pair_value)
    for sentence in range(sentences):
        middle = _add_entries(out, starts[sentence], terms, sentence, 0)
        starts[sentence + 1] = _add_entries(out, middle, pairs, sentence, first_pair)
    return out


@kernel_helper
def _add_items(out: OverlapForecast, bags: Bags, log_odds: Inputs, first: int, value: float) -> None:
    for item in range(len(bags.frequency)):
        out.spread[first + item], out.value[first + item] = bags.spread[item], value
        out.odds[USED, first + item] = math.exp(np.float64(log_odds[USED, item]))
        if bags.frequency[item] > 1:
            out.odds[AGAIN, first + item] = math.exp(np.float64(log_odds[AGAIN, item]))


@kernel_helper
def _add_entries(out: OverlapForecast, size: int, bags: Bags, sentence: int, first: int) -> int:
    for entry in range(bags.starts[sentence], bags.starts[sentence + 1]):
        out.items[size], out.counts[size] = first + bags.items[entry], bags.counts[entry]
        size += 1
    return size


@kernel_helper
def item_gain(forecast: OverlapForecast, item: int, length: float) -> float:
    """The gain from an item's first use. A longer summary, `length` above 1, is likelier to use it."""
    return chance(length * forecast.odds[USED, item]) * float(forecast.value[item])


@kernel_helper
def repeats(forecast: OverlapForecast, entry: int, length: float) -> tuple[float, float]:
    """How many times an entry earns its item's gain, and the share of that gain that then remains."""
    again = chance(length * forecast.odds[AGAIN, at(forecast.items, entry)])
    uses, left = 1.0, again
    for _ in range(forecast.counts[entry] - 1):
        uses, left = uses + left, left * again
    return uses, left
