"""Keeps fragments and repeats out of the summaries of a coverage model that is not `standalone`."""

import numpy as np

from stream_app.features.bags import Bags
from stream_app.jit.compiler import Ints, kernel
from stream_app.selection.budget import RemainingBudget
from stream_app.selection.duplicates import EXCLUDED, group_near_duplicates
from stream_app.selection.units import SHORT_SHARE, SHORT_WORDS
from stream_app.text.analysis import ENDS_WITH_STOP, HEADING

_WHOLE, _FRAGMENT, _HEADING = range(3)


@kernel
def readable_groups(budget: RemainingBudget, flags: Ints, pairs: Bags, taken: Ints) -> Ints:
    """Each sentence's group of near-duplicates. A fragment is excluded if something else fits."""
    groups, candidates = group_near_duplicates(flags, pairs), np.empty(len(flags), np.int32)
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
    return candidates
