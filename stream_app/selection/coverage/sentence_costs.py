"""What each sentence costs against the limits, and the order in which the search tries them."""

import math

from stream_app.jit.compiler import Floats, Ints, kernel
from stream_app.selection.budget import EXCLUDED, RemainingBudget
from stream_app.selection.coverage.readability import keep_readable
from stream_app.selection.coverage.scoring import ScoredSentences
from stream_app.text.analysis import DANGLING_OPENER

# The share of a summary's gain that is left if it opens on "he" or "but" without the sentence before.
DANGLING_START = 0.8
# The rows of the costs: a factor on a sentence's gain, its share of the tightest limit, a factor on the gain
# of a summary that opens on it, and its priority in the search, where the lowest is tried first.
BOOST, COST, OPENING, SEARCH_PRIORITY = range(4)


@kernel
def measure_costs(
    budget: RemainingBudget, sentences: ScoredSentences, taken: Ints, candidates: Ints, out: Floats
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
        out[BOOST, sentence], out[COST, sentence] = factor * feature_boost[sentence], cost
        out[OPENING, sentence] = DANGLING_START if sentence and flags[sentence] & DANGLING_OPENER else 1.0
        out[SEARCH_PRIORITY, sentence] = -scores[sentence] / cost**0.3 if is_candidate else 1.0
        count += is_candidate
    return min(by_length, by_count), count
