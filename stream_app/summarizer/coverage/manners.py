"""What keeps a summary readable: no fragment to fill room, and nothing said twice."""

import numpy as np

from stream_app.compiled import Ints, kernel
from stream_app.features.bags import Bags
from stream_app.summarizer.room import EXCLUDED, Room
from stream_app.text.analysis import ENDS_WITH_STOP, HEADING

# A sentence is a fragment if it has fewer words than this, and under this share of the document's mean.
SHORT_WORDS, SHORT_SHARE = 7, 0.4
# Two sentences say the same if they share this much of the shorter one's word pairs, and at least so many.
SAME_SHARE, SAME_PAIRS = 0.6, 4


@kernel
def readable_candidates(room: Room, flags: Ints, pairs: Bags, taken: Ints) -> Ints:
    """`room.originals`, with near-duplicates sharing a number, and fragments only if nothing else fits."""
    groups, faults = np.zeros(len(flags), np.int32), np.zeros(len(flags), np.int32)
    first_holders, shared = np.zeros(len(pairs.frequency), np.int32), np.zeros(len(flags), np.int32)
    short = min(SHORT_WORDS, SHORT_SHARE * room.words.sum() / len(flags))
    stops = 0
    for sentence in range(len(flags)):
        stops += flags[sentence] & ENDS_WITH_STOP != 0
    fewest_faults = 0 if len(taken) else 2
    for sentence in range(len(flags)):
        original = room.originals[sentence]
        groups[sentence] = groups[original] if 0 <= original < sentence else sentence
        first, last = pairs.starts[sentence], pairs.starts[sentence + 1]
        for entry in range(first, last):
            if holder := first_holders[pairs.items[entry]]:
                shared[holder - 1] += 1
                size = min(last - first, pairs.starts[holder] - pairs.starts[holder - 1])
                if shared[holder - 1] >= max(SAME_PAIRS, SAME_SHARE * size):
                    groups[sentence] = groups[holder - 1]
            elif original != EXCLUDED or len(taken):
                first_holders[pairs.items[entry]] = sentence + 1
        for entry in range(first, last):
            shared[first_holders[pairs.items[entry]] - 1] = 0
        is_unfinished = not flags[sentence] & ENDS_WITH_STOP and 4 * stops > 3 * len(flags)
        faults[sentence] = 3 if flags[sentence] & HEADING else room.words[sentence] < short or is_unfinished
        if original != EXCLUDED and room.words[sentence] <= room.max_words and room.chars[sentence] < room.max_chars:
            fewest_faults = min(fewest_faults, faults[sentence])
    for sentence in taken:
        shared[groups[sentence]] = 1
    for sentence in range(len(flags)):
        if room.originals[sentence] == EXCLUDED or faults[sentence] > fewest_faults or shared[groups[sentence]]:
            groups[sentence] = EXCLUDED
    return groups
