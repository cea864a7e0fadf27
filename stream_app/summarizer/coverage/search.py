"""Finds a set of sentences with a high expected gain: greedy by gain per cost, from many first sentences."""

from typing import NamedTuple

import numpy as np

from stream_app.compiled import Floats, Ints, kernel, step
from stream_app.summarizer.coverage.gains import Gains
from stream_app.summarizer.room import Room
from stream_app.text.analysis import DANGLING_OPENER

POOL, SEEDS = 64, 16
# What is left of a summary's gain if it opens on "he" or "but" without the sentence that leads up to it.
DANGLING_START = 0.8


class Problem(NamedTuple):
    gains: Gains
    room: Room
    appeal: Floats  # multiplies a sentence's gain
    costs: Floats  # its share of the tightest limit
    flags: Ints


@step
def _gain(gains: Gains, worth: Floats, sentence: int) -> float:
    total = gains.own[sentence]
    for entry in range(gains.starts[sentence], gains.starts[sentence + 1]):
        total += worth[gains.items[entry]] * gains.uses[entry]
    return float(total)


@step
def _use(gains: Gains, worth: Floats, sentence: int) -> None:
    for entry in range(gains.starts[sentence], gains.starts[sentence + 1]):
        worth[gains.items[entry]] *= gains.decay[entry]


@kernel
def gains_alone(gains: Gains) -> Floats:
    out = np.zeros(len(gains.own))
    for sentence in range(len(out)):
        out[sentence] = _gain(gains, gains.worth, sentence)
    return out


@kernel
def search(problem: Problem, order: Ints, taken: Ints) -> Ints:
    """`order` lists the candidates, most promising first. A long summary takes several pools in turn."""
    gains, room, appeal, costs, flags = problem
    settled, worth = gains.worth.copy(), gains.worth.copy()
    chosen, pool = np.empty(len(order), np.int32), np.empty(POOL, np.int32)
    trial, alive = np.empty(POOL, np.int32), np.empty(POOL, np.int32)
    used = np.zeros(len(flags), np.int32)
    words, chars, opener = room.max_words, room.max_chars, len(flags)
    for sentence in taken:
        _use(gains, settled, sentence + 0)
        opener = min(opener, sentence)
    count = read = 0
    while read < len(order) and count < room.max_sentences:
        size = 0
        while read < len(order) and size < POOL:
            sentence = order[read] + 0
            read += 1
            if (
                room.words[sentence] <= words
                and room.chars[sentence] < chars
                and not used[room.originals[sentence]]
            ):
                pool[size] = sentence
                size += 1
        best, best_size = -1.0, 0
        for seed in range(min(size, 1 if count else SEEDS)):
            for place in range(size):
                alive[place] = pool[place]
                for entry in range(gains.starts[pool[place]], gains.starts[pool[place] + 1]):
                    worth[gains.items[entry]] = settled[gains.items[entry]]
            pick, living, depth, total = pool[seed] + 0, size, 0, 0.0
            words_left, chars_left, first = words, chars, opener
            while pick >= 0:
                trial[depth] = pick
                depth += 1
                total += appeal[pick] * _gain(gains, worth, pick)
                _use(gains, worth, pick)
                words_left, chars_left = words_left - room.words[pick], chars_left - room.chars[pick] - 1
                first = min(first, pick)
                # The densest sentence carries on. The set may also end here, on any sentence that fits.
                group, kept, pick, densest = room.originals[pick], 0, -1, -1.0
                ending, value = -1, total * _opening(flags, first)
                for place in range(living if count + depth < room.max_sentences else 0):
                    other = alive[place] + 0
                    fits = room.words[other] <= words_left and room.chars[other] < chars_left
                    if fits and room.originals[other] != group:
                        alive[kept] = other
                        kept += 1
                        gain = appeal[other] * _gain(gains, worth, other)
                        if gain > densest * costs[other]:
                            pick, densest = other, gain / costs[other]
                        if (total + gain) * _opening(flags, min(first, other)) > value:
                            ending, value = other, (total + gain) * _opening(flags, min(first, other))
                living = kept
                if value > best:
                    best, best_size = value, depth + (ending >= 0)
                    for place in range(best_size):
                        chosen[count + place] = trial[place] if place < depth else ending
        for place in range(count, count + best_size):
            sentence = chosen[place] + 0
            _use(gains, settled, sentence)
            words, chars = words - room.words[sentence], chars - room.chars[sentence] - 1
            used[room.originals[sentence]], opener = 1, min(opener, sentence)
        count += best_size
    return chosen[:count]


@step
def _opening(flags: Ints, first: int) -> float:
    return DANGLING_START if first > 0 and flags[first] & DANGLING_OPENER else 1.0
