"""What keeps a summary readable: no fragment to use up the budget, and nothing said twice."""

import numpy as np

from stream_app.features.bags import Bags
from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.selection.budget import EXCLUDED, RemainingBudget
from stream_app.text.analysis import BOILERPLATE, ENDS_WITH_STOP, HEADING, REPEATS_TITLE

# A sentence is a fragment if it has fewer words than this, and under this share of the document's mean.
SHORT_WORDS, SHORT_SHARE = 7, 0.4
# Two sentences say the same if they share this much of the shorter one's word pairs, and at least so many.
SAME_SHARE, SAME_PAIRS = 0.6, 4

_WHOLE, _FRAGMENT, _HEADING = range(3)


@kernel_helper
def group_near_duplicates(flags: Ints, pairs: Bags) -> Ints:
    """A pair counts only towards the first sentence that holds it, which keeps this linear."""
    groups, shared = np.zeros(len(flags), np.int32), np.zeros(len(flags) + 1, np.int32)
    holders = np.zeros(len(pairs.frequency), np.int32)  # a sentence's number plus one
    for sentence in range(len(flags)):
        groups[sentence] = sentence
        first, last = pairs.starts[sentence], pairs.starts[sentence + 1]
        for entry in range(first, last):
            holder = holders[pairs.items[entry]]
            if holder:
                shared[holder] += 1
                size = min(last - first, pairs.starts[holder] - pairs.starts[holder - 1])
                if shared[holder] >= max(SAME_PAIRS, SAME_SHARE * size):
                    groups[sentence] = groups[holder - 1]
            elif not flags[sentence] & (BOILERPLATE | REPEATS_TITLE):
                holders[pairs.items[entry]] = sentence + 1
        for entry in range(first, last):
            shared[holders[pairs.items[entry]]] = 0
    return groups


@kernel_helper
def keep_readable(budget: RemainingBudget, flags: Ints, groups: Ints, taken: Ints, candidates: Ints) -> None:
    """Fills `candidates`: each sentence's group, unless it is a fragment and something else fits."""
    faults, is_said = np.zeros(len(flags), np.int32), np.zeros(len(flags), np.int32)
    words = stops = 0
    for sentence in range(len(flags)):
        words += budget.words[sentence]
        stops += flags[sentence] & ENDS_WITH_STOP != 0
    short, stops_are_usual = min(SHORT_WORDS, SHORT_SHARE * words / len(flags)), 4 * stops > 3 * len(flags)
    allowed = _WHOLE if len(taken) else _HEADING
    for sentence in range(len(flags)):
        if flags[sentence] & HEADING:
            faults[sentence] = _HEADING
        elif budget.words[sentence] < short or (stops_are_usual and not flags[sentence] & ENDS_WITH_STOP):
            faults[sentence] = _FRAGMENT
        if budget.duplicate_group[sentence] != EXCLUDED and faults[sentence] < _HEADING:
            # Prose that must be cut is still better than a heading.
            fits = budget.words[sentence] <= budget.max_words and budget.chars[sentence] < budget.max_chars
            allowed = min(allowed, faults[sentence] if fits else _FRAGMENT)
    for sentence in taken:
        is_said[groups[sentence]] = 1
    for sentence in range(len(flags)):
        duplicate = budget.duplicate_group[sentence]
        is_out = duplicate == EXCLUDED or faults[sentence] > allowed or is_said[groups[duplicate]]
        candidates[sentence] = EXCLUDED if is_out else groups[duplicate]
