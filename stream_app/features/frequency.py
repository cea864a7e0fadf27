"""Features that weigh a sentence's terms: by frequency, or by their rank in the word graph."""

import math

import numpy as np

from stream_app.features.bags import Bags, Sequences, sentence_count, share
from stream_app.jit.compiler import Floats, kernel, kernel_helper

LUHN_GAP = 4
# PageRank is found by iteration, so a term that is level with the mean can come out slightly above it.
KEYWORD_MARGIN = 1.0001


@kernel_helper
def _best_cluster(terms: Sequences, sentence: int, weights: Floats, threshold: float) -> float:
    best = 0.0
    keywords = first = last = 0
    for position in range(terms.starts[sentence], terms.starts[sentence + 1]):
        if weights[terms.items[position]] > threshold:
            if keywords and position - last - 1 > LUHN_GAP:
                best = max(best, keywords * keywords / (last - first + 1))
                keywords = 0
            if keywords == 0:
                first = position
            keywords += 1
            last = position
    return max(best, keywords * keywords / (last - first + 1))


@kernel
def keyword_features(terms: Sequences, bags: Bags, weights: Floats) -> Floats:
    """LUHN, KEY, COV and TF (formulas 1 to 4), or their graph forms (14 to 18) when given node ranks.

    A keyword is a term that weighs more than the document's mean.
    """
    threshold = KEYWORD_MARGIN * share(weights.sum(), float(len(weights)))
    keywords = 0
    for weight in weights:
        keywords += weight > threshold
    out = np.zeros((4, sentence_count(bags.starts)))
    for sentence in range(out.shape[1]):
        keyword_weight = found = total = words = 0.0
        for entry in range(bags.starts[sentence], bags.starts[sentence + 1]):
            weight = weights[bags.items[entry]]
            total += weight * bags.counts[entry]
            words += bags.counts[entry]
            if weight > threshold:
                keyword_weight += weight
                found += 1
        out[0, sentence] = _best_cluster(terms, sentence, weights, threshold)
        out[1, sentence] = keyword_weight
        out[2, sentence] = share(found, float(keywords))
        out[3, sentence] = share(total, words)
    return out


@kernel
def inverse_sentence_frequency(bags: Bags) -> Floats:
    """TFISF (formula 5, averaged over the words), and CENTROID: the same weights summed over the terms."""
    sentences = sentence_count(bags.starts)
    weights = np.zeros(len(bags.frequency))
    for term in range(len(weights)):
        common = math.log(bags.spread[term]) / math.log(sentences) if bags.spread[term] > 1 else 0.0
        weights[term] = bags.frequency[term] * (1 - common)
    out = np.zeros((2, sentences))
    for sentence in range(sentences):
        total = words = 0.0
        for entry in range(bags.starts[sentence], bags.starts[sentence + 1]):
            total += weights[bags.items[entry]] * bags.counts[entry]
            words += bags.counts[entry]
            out[1, sentence] += weights[bags.items[entry]]
        out[0, sentence] = share(total, words)
    return out
