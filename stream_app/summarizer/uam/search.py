"""From a document of any size to a pool that the genetic algorithm can search, and back."""

import numpy as np

from stream_app.compiled import Floats, Ints, kernel, step
from stream_app.summarizer.greedy import take_best
from stream_app.summarizer.room import EXCLUDED, UNLIMITED, Room
from stream_app.summarizer.uam.evolution import evolve
from stream_app.summarizer.uam.pool import POOL_SIZE, build_pool
from stream_app.summarizer.uam.traits import W_C, Traits, own_terms

# In a summary with room for more sentences than this, those of the most merit go in without a search.
OPEN_PLACES = 40


@kernel
def search(traits: Traits, weights: Floats, room: Room, taken: Ints) -> Ints:
    """The sentences to add to `taken`, by falling score. If there are none yet and one fits, one at least."""
    scores, _ = own_terms(traits, weights)
    merits = _merits(scores, weights[W_C], room)
    greedy = take_best(merits, room)
    sure = max(0, len(greedy) - OPEN_PLACES)
    settled = np.empty(len(taken) + sure, np.int32)
    for place in range(len(settled)):
        settled[place] = greedy[place] if place < sure else taken[place - sure]
    rest = _after(room, greedy[:sure])
    sentences = take_best(
        merits, Room(room.words, room.chars, rest.originals, UNLIMITED, UNLIMITED, POOL_SIZE)
    )
    chosen = np.full(len(scores), EXCLUDED, np.int32)
    for sentence in greedy[:sure]:
        chosen[sentence] = sentence
    if len(greedy):
        pool = build_pool(traits, weights, scores, rest, sentences, settled)
        best = evolve(pool, traits.seed, len(settled) > 0)
        for member in range(len(sentences)):
            if best >> member & 1:
                chosen[sentences[member]] = sentences[member]
    return take_best(scores, Room(room.words, room.chars, chosen, UNLIMITED, UNLIMITED, len(scores)))


@step
def _merits(scores: Floats, coverage: float, room: Room) -> Floats:
    """The fitness that a sentence earns alone, over the share of the room that it takes."""
    merits = np.empty(len(scores))
    for sentence in range(len(scores)):
        share = max(
            room.words[sentence] / max(room.max_words, 1),
            (room.chars[sentence] + 1) / max(room.max_chars, 1),
            1 / max(room.max_sentences, 1),
        )
        merits[sentence] = (scores[sentence] + coverage) / share
    return merits


@step
def _after(room: Room, sure: Ints) -> Room:
    """The room that is left, with only the sentences that still fit."""
    words, chars = room.max_words, room.max_chars
    used, originals = np.zeros(len(room.words), np.int32), np.empty(len(room.words), np.int32)
    for sentence in sure:
        words -= room.words[sentence]
        chars -= room.chars[sentence] + 1
        used[room.originals[sentence]] = 1
    for sentence in range(len(originals)):
        fits = room.words[sentence] <= words and room.chars[sentence] < chars
        originals[sentence] = (
            room.originals[sentence] if fits and not used[room.originals[sentence]] else EXCLUDED
        )
    return Room(room.words, room.chars, originals, words, chars, room.max_sentences - len(sure))
