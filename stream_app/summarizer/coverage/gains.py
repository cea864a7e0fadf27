"""What each sentence is expected to share with a person's summary."""

import math
from typing import NamedTuple

import numpy as np

from stream_app.compiled import Floats, Ints, kernel
from stream_app.features.bags import Bags, sentence_count
from stream_app.summarizer.coverage.network import AGAIN, USED


class Gains(NamedTuple):
    """Terms or pairs that only one sentence has are summed up front. The search follows the others."""

    own: Floats  # for each sentence
    worth: Floats  # for each shared item: the gain from its first use
    starts: Ints  # a sentence's entries in the next three
    items: Ints
    uses: Floats  # an entry gains its item's worth times this...
    decay: Floats  # ...and leaves this share of the worth to later sentences


@kernel
def expect(
    terms: Bags, term_odds: Floats, pairs: Bags, pair_odds: Floats, pair_weight: float, shift: float
) -> Gains:
    """`shift` is added to every log odds: a longer summary is likelier to use any word."""
    sentences, first_pair = sentence_count(terms.starts), len(terms.frequency)
    worth = np.zeros(first_pair + len(pairs.frequency))
    again = np.zeros(len(worth))
    for bags, odds, first, weight in (
        (terms, term_odds, 0, 1.0),
        (pairs, pair_odds, first_pair, pair_weight),
    ):
        for item in range(len(bags.frequency)):
            worth[first + item] = weight / (1 + math.exp(-odds[USED, item] - shift))
            if bags.frequency[item] > 1:
                again[first + item] = 1 / (1 + math.exp(-odds[AGAIN, item] - shift))
    room = len(terms.items) + len(pairs.items)
    own, starts = np.zeros(sentences), np.zeros(sentences + 1, np.int32)
    items, uses, decay = np.empty(room, np.int32), np.empty(room), np.empty(room)
    size = 0
    for sentence in range(sentences):
        for bags, first in ((terms, 0), (pairs, first_pair)):
            for entry in range(bags.starts[sentence], bags.starts[sentence + 1]):
                item, times, left = first + bags.items[entry], 0.0, 1.0
                for _ in range(bags.counts[entry]):
                    times, left = times + left, left * again[item]
                if bags.spread[item - first] == 1:
                    own[sentence] += worth[item] * times
                else:
                    items[size], uses[size], decay[size] = item, times, left
                    size += 1
        starts[sentence + 1] = size
    return Gains(own, worth, starts, items, uses, decay)
