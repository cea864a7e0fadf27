"""Finds a set of sentences with a high expected gain: greedy by gain per cost, from many first sentences."""

import numpy as np

from stream_app.compiled import Floats, Ints, at, kernel, step
from stream_app.summarizer.coverage.gains import Forecast, repeats
from stream_app.summarizer.coverage.pool import Pool, tabulate, take
from stream_app.summarizer.coverage.pricing import APPEAL, COST
from stream_app.summarizer.room import Room
from stream_app.text.analysis import DANGLING_OPENER

POOL, SEEDS = 64, 16
# What is left of a summary's gain if it opens on "he" or "but" without the sentence that leads up to it.
DANGLING_START = 0.8


@kernel
def search(
    known: Forecast, length: float, room: Room, prices: Floats, flags: Ints, order: Ints, taken: Ints
) -> Ints:
    """`order` lists the candidates, most promising first. A long summary takes several pools in turn."""
    left, row_of = np.ones(len(known.value)), np.zeros(len(known.value), np.int32)
    chosen, members = np.empty(len(order), np.int32), np.empty(POOL, np.int32)
    used = np.zeros(len(room.words), np.int32)
    words, chars, opener = room.max_words, room.max_chars, len(room.words)
    count = read = 0
    settled = taken
    while read < len(order) and count < room.max_sentences:
        for sentence in settled:
            opener = min(opener, sentence)
            for entry in range(known.starts[sentence], known.starts[sentence + 1]):
                left[known.items[entry]] *= repeats(known, entry, length)[1]
        size = 0
        while read < len(order) and size < POOL:
            members[size] = sentence = order[read]
            read += 1
            fits = room.words[sentence] <= words and room.chars[sentence] < chars
            size += fits and not used[room.originals[sentence]]
        pool = tabulate(known, left, length, members[:size], row_of)
        rest = Room(room.words, room.chars, room.originals, words, chars, room.max_sentences - count)
        found = _best_set(
            pool, members[:size], rest, prices, flags, opener, 1 if count else SEEDS, chosen[count:]
        )
        settled = chosen[count : count + found]
        for sentence in settled:
            words, chars = words - room.words[sentence], chars - room.chars[sentence] - 1
            used[room.originals[sentence]] = 1
        count += found
    return chosen[:count]


@step
def _best_set(
    pool: Pool, members: Ints, room: Room, prices: Floats, flags: Ints, opener: int, seeds: int, out: Ints
) -> int:
    """Writes the set to `out`, and returns its size."""
    trial, alive = np.empty(len(members), np.int32), np.empty(len(members), np.int32)
    worth, gains = np.zeros(len(pool.worth)), np.zeros(len(pool.gains))
    best, best_size = -1.0, 0
    for seed in range(min(len(members), seeds)):
        for row in range(len(worth)):
            worth[row] = pool.worth[row]
        for member in range(len(members)):
            alive[member], gains[member] = member, pool.gains[member]
        pick, living, depth, total = seed, len(members), 0, 0.0
        words, chars, first = room.max_words, room.max_chars, opener
        while pick >= 0:
            trial[depth] = sentence = members[pick]
            depth, total = depth + 1, total + prices[APPEAL, sentence] * gains[pick]
            words, chars = words - room.words[sentence], chars - room.chars[sentence] - 1
            take(pool, pick, worth, gains)
            first, group = min(first, sentence), room.originals[sentence]
            # The densest sentence carries on. The set may also end here, on any sentence that fits.
            kept, pick, densest = 0, -1, -1.0
            ending, value = -1, total * _opening(flags, first)
            for place in range(living if depth < room.max_sentences else 0):
                member = at(alive, place)
                other = at(members, member)
                if (
                    room.words[other] <= words
                    and room.chars[other] < chars
                    and room.originals[other] != group
                ):
                    alive[kept] = member
                    kept += 1
                    gain = prices[APPEAL, other] * gains[member]
                    if gain > densest * prices[COST, other]:
                        pick, densest = member, gain / prices[COST, other]
                    ended = (total + gain) * _opening(flags, min(first, other))
                    if ended > value:
                        ending, value = other, ended
            living = kept
            if value > best:
                best, best_size = value, depth + (ending >= 0)
                for place in range(best_size):
                    out[place] = trial[place] if place < depth else ending
    return best_size


@step
def _opening(flags: Ints, first: int) -> float:
    return DANGLING_START if first > 0 and flags[first] & DANGLING_OPENER else 1.0
