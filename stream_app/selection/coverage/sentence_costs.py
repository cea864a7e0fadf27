"""What each sentence costs against the limits, and how promising that makes it."""

import math

from stream_app.jit.compiler import Floats, Ints, kernel
from stream_app.selection.budget import EXCLUDED, RemainingBudget
from stream_app.selection.coverage.readability import keep_readable

# The rows of the prices. Appeal multiplies a sentence's gain; cost is its share of the tightest limit.
BOOST, COST, SEARCH_PRIORITY = range(3)


@kernel
def measure_costs(
    budget: RemainingBudget,
    flags: Ints,
    groups: Ints,
    scores: Floats,
    feature_boost: Floats,
    taken: Ints,
    candidates: Ints,
    costs: Floats,
) -> tuple[float, int]:
    """Fills `candidates` and `costs`, promise lowest first. Returns the likely words and the candidates."""
    keep_readable(budget, flags, groups, taken, candidates)
    all_words = all_chars = count = 0
    for sentence in range(len(scores)):
        all_words, all_chars = all_words + budget.words[sentence], all_chars + budget.chars[sentence]
    by_length = min(float(budget.max_words), budget.max_chars * all_words / all_chars)
    by_count = budget.max_sentences * all_words / len(scores)
    for sentence in range(len(scores)):
        words, chars = max(1, budget.words[sentence]), budget.chars[sentence] + 1
        factor, cost = 1.0, max(words / budget.max_words, chars / budget.max_chars)
        if by_count < min(by_length, float(all_words)):
            # When only sentences are counted, words are free, and the longest sentences would always win.
            factor, cost = 1 / math.sqrt(words), 1.0
        is_candidate = candidates[sentence] != EXCLUDED
        costs[BOOST, sentence], costs[COST, sentence] = factor * feature_boost[sentence], cost
        costs[SEARCH_PRIORITY, sentence] = -scores[sentence] / cost**0.3 if is_candidate else 1.0
        count += is_candidate
    return min(by_length, by_count), count
