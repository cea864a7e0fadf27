"""What each sentence costs against the limits, and how promising that makes it."""

import math

from stream_app.compiled import Floats, Ints, kernel
from stream_app.summarizer.coverage.manners import keep_readable
from stream_app.summarizer.room import EXCLUDED, Room

# The rows of the prices. Appeal multiplies a sentence's gain; cost is its share of the tightest limit.
APPEAL, COST, PROMISE = range(3)


@kernel
def price(
    room: Room,
    flags: Ints,
    groups: Ints,
    scores: Floats,
    appeal: Floats,
    taken: Ints,
    candidates: Ints,
    prices: Floats,
) -> tuple[float, int]:
    """Fills `candidates` and `prices`, promise lowest first. Returns the likely words and the candidates."""
    keep_readable(room, flags, groups, taken, candidates)
    all_words = all_chars = count = 0
    for sentence in range(len(scores)):
        all_words, all_chars = all_words + room.words[sentence], all_chars + room.chars[sentence]
    by_length = min(float(room.max_words), room.max_chars * all_words / all_chars)
    by_count = room.max_sentences * all_words / len(scores)
    for sentence in range(len(scores)):
        words, chars = max(1, room.words[sentence]), room.chars[sentence] + 1
        factor, cost = 1.0, max(words / room.max_words, chars / room.max_chars)
        if by_count < min(by_length, float(all_words)):
            # When only sentences are counted, words are free, and the longest sentences would always win.
            factor, cost = 1 / math.sqrt(words), 1.0
        is_candidate = candidates[sentence] != EXCLUDED
        prices[APPEAL, sentence], prices[COST, sentence] = factor * appeal[sentence], cost
        prices[PROMISE, sentence] = -scores[sentence] / cost**0.3 if is_candidate else 1.0
        count += is_candidate
    return min(by_length, by_count), count
