"""The two features that compare every sentence with every other: SVD and ML_TR.

To stay linear, a longer document's sentences are compared with an even sample of `LANDMARKS` of them.
"""

import math
from typing import NamedTuple

import numpy as np

from stream_app.features.bags import Bags, sentence_count, share
from stream_app.features.word_graph import DAMPING, MAX_ROUNDS, TOLERANCE, scale_to_sum_one
from stream_app.jit.compiler import Floats, Ints, kernel, kernel_helper

LANDMARKS = 200


class Postings(NamedTuple):
    """For each term, the landmarks that hold it and how often."""

    starts: Ints
    landmarks: Ints
    counts: Ints
    sentences: Ints  # each landmark's sentence number


@kernel
def index_landmarks(bags: Bags) -> Postings:
    sentences, terms = sentence_count(bags.starts), len(bags.frequency)
    sample = np.zeros(min(sentences, LANDMARKS), np.int32)
    starts = np.zeros(terms + 2, np.int32)
    for landmark in range(len(sample)):
        sample[landmark] = landmark * sentences // len(sample)
        for entry in range(bags.starts[sample[landmark]], bags.starts[sample[landmark] + 1]):
            starts[bags.items[entry] + 2] += 1
    for term in range(terms):
        starts[term + 2] += starts[term + 1]
    landmarks, counts = np.empty(starts[terms + 1], np.int32), np.empty(starts[terms + 1], np.int32)
    for landmark in range(len(sample)):
        for entry in range(bags.starts[sample[landmark]], bags.starts[sample[landmark] + 1]):
            place = starts[bags.items[entry] + 1]
            landmarks[place], counts[place] = landmark, bags.counts[entry]
            starts[bags.items[entry] + 1] += 1
    return Postings(starts, landmarks, counts, sample)


@kernel
def svd_length(bags: Bags, index: Postings) -> Floats:
    """With every singular value kept, a column of Σ²Vᵀ is as long as the same row of AᵀA."""
    out = np.zeros((1, sentence_count(bags.starts)))
    products = np.zeros(len(index.sentences))
    stands_for = out.shape[1] / len(products)
    for sentence in range(out.shape[1]):
        own = others = 0.0
        for entry in range(bags.starts[sentence], bags.starts[sentence + 1]):
            term, count = bags.items[entry], float(bags.counts[entry])
            own += count * count
            for place in range(index.starts[term], index.starts[term + 1]):
                products[index.landmarks[place]] += count * index.counts[place]
        for landmark in range(len(products)):
            if index.sentences[landmark] != sentence:
                others += products[landmark] * products[landmark]
            products[landmark] = 0
        out[0, sentence] = math.sqrt(own * own + stands_for * others)
    return out


@kernel_helper
def _fill_similarities(bags: Bags, index: Postings, log_sizes: Floats, sentence: int, row: Floats) -> None:
    for entry in range(bags.starts[sentence], bags.starts[sentence + 1]):
        for place in range(index.starts[bags.items[entry]], index.starts[bags.items[entry] + 1]):
            row[index.landmarks[place]] += 1
    for landmark in range(len(row)):
        other = index.sentences[landmark]
        row[landmark] = share(row[landmark] * (other != sentence), log_sizes[sentence] + log_sizes[other])


@kernel_helper
def _rank(similarities: Floats, passed_on: Floats) -> float:
    rank = 1 - DAMPING
    for landmark in range(len(passed_on)):
        rank += similarities[landmark] * passed_on[landmark]
    return rank


@kernel
def text_rank(bags: Bags, index: Postings) -> Floats:
    """Formula 9 among the landmarks; one more iteration of it then ranks every sentence."""
    sentences, size = sentence_count(bags.starts), len(index.sentences)
    log_sizes = np.zeros(sentences)
    for sentence in range(sentences):
        log_sizes[sentence] = math.log(max(1, bags.starts[sentence + 1] - bags.starts[sentence]))
    similarities = np.zeros((size, size))
    per_weight, passed_on, ranks = np.zeros(size), np.zeros(size), np.zeros(size)
    for landmark in range(size):
        _fill_similarities(bags, index, log_sizes, int(index.sentences[landmark]), similarities[landmark])
        per_weight[landmark] = passed_on[landmark] = share(DAMPING, similarities[landmark].sum())
    for _ in range(MAX_ROUNDS):
        change = 0.0
        for landmark in range(size):
            rank = _rank(similarities[landmark], passed_on)
            change += abs(rank - ranks[landmark])
            ranks[landmark], passed_on[landmark] = rank, rank * per_weight[landmark]
        if change <= TOLERANCE * size:
            break
    if size < sentences:
        ranks = np.zeros(sentences)
        for sentence in range(sentences):
            row = np.zeros(size)
            _fill_similarities(bags, index, log_sizes, sentence, row)
            ranks[sentence] = _rank(row, passed_on)
    scale_to_sum_one(ranks)
    return ranks
