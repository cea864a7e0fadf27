"""What each sentence costs against the limits, and the order in which the search tries them."""

import math
from typing import NamedTuple

from stream_app.jit.compiler import Floats, Ints, kernel
from stream_app.selection.budget import EXCLUDED, RemainingBudget
from stream_app.selection.coverage.readability import keep_readable
from stream_app.selection.coverage.scoring import ScoredSentences
from stream_app.text.analysis import DANGLING_OPENER

# The share of a summary's gain that is left if it opens on "he" or "but" without the sentence before.
DANGLING_START = 0.8


class SentenceCosts(NamedTuple):
    """What the search needs to know about each sentence."""

    boost: Floats  # multiplies its gain
    cost: Floats  # its share of the tightest limit
    opening: Floats  # multiplies the gain of a summary that opens on it
    search_priority: Floats  # the lowest is tried first


@kernel
def measure_costs(
    budget: RemainingBudget, sentences: ScoredSentences, taken: Ints, candidates: Ints, out: SentenceCosts
) -> tuple[float, int]:
    """Fill `candidates` and `out`. Returns the summary's likely words, and the number of candidates."""
    flags, groups, scores, feature_boost = sentences
    keep_readable(budget, flags, groups, taken, candidates)
    all_words, all_chars, count = budget.words.sum(), budget.chars.sum(), 0
    by_length = min(float(budget.max_words), budget.max_chars * all_words / all_chars)
    by_count = budget.max_sentences * all_words / len(scores)
    for sentence in range(len(scores)):
        words, chars = max(1, budget.words[sentence]), budget.chars[sentence] + 1
        factor, cost = 1.0, max(words / budget.max_words, chars / budget.max_chars)
        if by_count < min(by_length, float(all_words)):
            # When only sentences are counted, words are free, and the longest sentences would always win.
            factor, cost = 1 / math.sqrt(words), 1.0
        is_candidate = candidates[sentence] != EXCLUDED
        out.boost[sentence], out.cost[sentence] = factor * feature_boost[sentence], cost
        out.opening[sentence] = DANGLING_START if sentence and flags[sentence] & DANGLING_OPENER else 1.0
        out.search_priority[sentence] = -scores[sentence] / cost**0.3 if is_candidate else 1.0
        count += is_candidate
    return min(by_length, by_count), count
