"""What each sentence costs against the limits, and the order in which the search tries them."""

import math

import numpy as np

from stream_app.jit.compiler import Floats, Ints, kernel_helper
from stream_app.selection.budget import RemainingBudget, is_standalone
from stream_app.selection.lead import find_asides
from stream_app.text.analysis import DANGLING_OPENER, NOT_STORY, TextArrays

# The share of a summary's gain that is left if it opens on "he" or "but" without the sentence before.
DANGLING_START = 0.8
# A standalone summary pays this share of an average word's gain for each of its words,
# so it stops when what still fits is not worth reading.
_WORD_PRICE = 0.4
# News tells what matters first. A sentence's gain is raised by this much at the top, and half as much here.
_EARLY_BOOST, _EARLY_SENTENCES = 0.7, 4
# The sentence after the lead mostly has the toll or the main figure, though its words do not recur.
_SECOND_BOOST = 3.0
# A jump in a news story can lose context that no rule detects, so it costs this share of an average sentence.
_GAP_PRICE = 0.2
_ASIDE_PRICE = 3.0  # for a jump to a sentence that does not show what it is about
# The rows of the costs, which have a column for each sentence.
BOOST = 0  # multiplies its gain
COST = 1  # its share of the tightest limit
PRICE = 2  # the gain that it must exceed to be worth reading
GAP_PRICE = 3  # and more, if the sentence before it is not in the summary
OPENING = 4  # multiplies the gain of a summary that opens on it
SEARCH_PRIORITY = 5  # the highest is tried first


@kernel_helper
def measure_costs(
    text: TextArrays, budget: RemainingBudget, scores: Floats, feature_boost: Floats, taken: Ints, out: Floats
) -> float:
    """Fill `out`. Returns the summary's likely words."""
    flags = text.sentence_flags
    all_words, all_chars, open_scores = 0, 0, 0.0
    for sentence in range(len(scores)):
        all_words, all_chars = (
            all_words + int(budget.words[sentence]),
            all_chars + int(budget.chars[sentence]),
        )
        open_scores += scores[sentence]
    by_length = min(float(budget.max_words), float(budget.max_chars) * all_words / all_chars)
    by_count = float(budget.max_sentences) * all_words / len(scores)
    mean_words = all_words / len(scores)
    # What an average word gains, outside the sentences that are taken already.
    for sentence in taken:
        open_scores -= scores[sentence]
    word_gain = open_scores / max(1, len(scores) - len(taken)) / math.sqrt(mean_words)
    # Only news, which has a lead, pays for jumps.
    asides = find_asides(text, budget.lead) if budget.lead >= 0 else np.empty(0, np.int32)
    second = budget.lead + 1
    while second < len(flags) and flags[second] & NOT_STORY:
        second += 1
    for sentence in range(len(scores)):
        words, chars = max(1, budget.words[sentence]), budget.chars[sentence] + 1
        factor, cost = 1.0, max(words / budget.max_words, chars / budget.max_chars)
        if by_count < min(by_length, float(all_words)):
            # When only sentences are counted, words are free, and the longest sentences would always win.
            factor, cost = 1 / math.sqrt(words), 1.0
        out[BOOST, sentence], out[COST, sentence] = factor * feature_boost[sentence], cost
        out[PRICE, sentence], out[GAP_PRICE, sentence], out[OPENING, sentence] = 0.0, 0.0, 1.0
        if is_standalone(budget):
            out[PRICE, sentence] = factor * word_gain * _WORD_PRICE * words
            if budget.lead >= 0:
                jump = _ASIDE_PRICE if asides[sentence] and sentence != second else _GAP_PRICE
                out[GAP_PRICE, sentence] = factor * word_gain * jump * mean_words
                out[BOOST, sentence] *= 1 + _EARLY_BOOST / (1 + sentence / _EARLY_SENTENCES)
                out[BOOST, sentence] *= _SECOND_BOOST if sentence == second else 1.0
        elif sentence and flags[sentence] & DANGLING_OPENER:
            out[OPENING, sentence] = DANGLING_START
        out[SEARCH_PRIORITY, sentence] = scores[sentence] / cost**0.3
    return min(by_length, by_count)
