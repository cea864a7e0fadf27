"""What a document says about each pair of neighbouring terms."""

import math

import numpy as np

from stream_app.features.bags import Bags, Edges
from stream_app.jit.compiler import at, kernel
from stream_app.selection.coverage.evidence import NOT_PROSE, Inputs, capped_log
from stream_app.text.analysis import AFTER_PAUSE, CAPITALIZED, FUNCTION_WORD, HAS_DIGIT, IN_QUOTES, TextArrays

# Stored networks depend on this order.
FREQUENCY = 0
EARLINESS = 1
FIRST_WORD = 2
IN_LEAD = 3
IN_TITLE = 4
CONTEXT = 5
PAUSE = 6
QUOTED = 7
DIGIT = 8
FIRST_ODDS = 9
SECOND_ODDS = 10
LOWER_ODDS = 11
FIRST_FREQUENCY = 12
SECOND_FREQUENCY = 13
FIRST_FUNCTION = 14
SECOND_FUNCTION = 15
BOTH_CAPITALIZED = 16
DOCUMENT_LENGTH = 17
PAIR_INPUTS = 18


@kernel
def pair_evidence(text: TextArrays, bags: Bags, edges: Edges, log_odds: Inputs) -> Inputs:
    """`log_odds` holds the term network's prediction for each term."""
    sentences, (starts, pairs) = len(text.sentence_flags), edges.sequences
    out = np.zeros((PAIR_INPUTS, len(edges.sources)), np.float32)
    prose = 0
    for sentence in range(sentences):
        first, last = text.first_words[sentence], text.first_words[sentence + 1]
        context = np.float64(0)
        for word in range(first, last):
            context += log_odds[at(text.terms, word)]
        for word in range(first + 1, last):
            pair = at(pairs, starts[sentence] + word - first - 1)
            before, flags = text.word_flags[word - 1], text.word_flags[word]
            if out[FREQUENCY, pair] == 0:
                out[FIRST_WORD, pair] = capped_log(10 + word)
                out[IN_LEAD, pair] = prose == 0
                out[CONTEXT, pair] = context / (last - first)
                out[PAUSE, pair], out[QUOTED, pair] = flags & AFTER_PAUSE != 0, flags & IN_QUOTES != 0
                out[DIGIT, pair] = (before | flags) & HAS_DIGIT != 0
                out[BOTH_CAPITALIZED, pair] = before & flags & CAPITALIZED != 0
            out[FREQUENCY, pair] += 1
            out[EARLINESS, pair] += 1 / (2 + prose)
        prose += text.sentence_flags[sentence] & NOT_PROSE == 0
    for place in range(starts[sentences], starts[sentences + 1]):
        if len(text.title_terms) and pairs[place] < out.shape[1]:
            out[IN_TITLE, pairs[place]] = 1
    for pair in range(out.shape[1]):
        one, two = at(edges.sources, pair), at(edges.targets, pair)
        out[FREQUENCY, pair] = capped_log(int(out[FREQUENCY, pair]))
        out[EARLINESS, pair] = math.sqrt(out[EARLINESS, pair])
        out[FIRST_ODDS, pair], out[SECOND_ODDS, pair] = log_odds[one], log_odds[two]
        out[LOWER_ODDS, pair] = min(log_odds[one], log_odds[two])
        out[FIRST_FREQUENCY, pair] = capped_log(bags.frequency[one])
        out[SECOND_FREQUENCY, pair] = capped_log(bags.frequency[two])
        out[FIRST_FUNCTION, pair] = text.term_flags[one] & FUNCTION_WORD != 0
        out[SECOND_FUNCTION, pair] = text.term_flags[two] & FUNCTION_WORD != 0
        out[DOCUMENT_LENGTH, pair] = capped_log(max(len(text.terms), 100))
    return out
