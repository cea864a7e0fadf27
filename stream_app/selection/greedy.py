"""MUSE's scoring and selection: a weighted sum, and sentences by falling score while they fit."""

import math

import numpy as np

from stream_app.jit.compiler import Floats, Ints, kernel, kernel_helper
from stream_app.selection.budget import RemainingBudget, take_in_order
from stream_app.selection.duplicates import EXCLUDED


@kernel
def weigh(weights: Floats, scaled: Floats) -> Floats:
    """The weighted sum of features. A matrix product's last digits would depend on the machine's BLAS."""
    scores = np.zeros(scaled.shape[1])
    for feature in range(len(weights)):
        for sentence in range(len(scores)):
            scores[sentence] += weights[feature] * scaled[feature, sentence]
    return scores


@kernel_helper
def _sift_down(heap: Ints, size: int, place: int, scores: Floats) -> None:
    while 2 * place + 1 < size:
        best = place
        for child in range(2 * place + 1, min(2 * place + 3, size)):
            ahead = scores[heap[child]] - scores[heap[best]]
            if ahead > 0 or (ahead == 0 and heap[child] < heap[best]):
                best = child
        if best == place:
            return
        heap[place], heap[best] = heap[best], heap[place]
        place = best


@kernel
def take_best(scores: Floats, budget: RemainingBudget) -> Ints:
    """The chosen sentences, best first. One that does not fit is skipped."""
    order = best_first(scores, budget.duplicate_group)
    return take_in_order(budget, order, math.ceil(len(order) * budget.fill_share))


@kernel_helper
def best_first(scores: Floats, groups: Ints) -> Ints:
    """The sentences that are not excluded, by falling score. The earlier wins a tie."""
    heap, order, size = np.empty(len(scores), np.int32), np.empty(len(scores), np.int32), 0
    for sentence in range(len(scores)):
        if groups[sentence] != EXCLUDED:
            heap[size] = sentence
            size += 1
    for place in range(size // 2, -1, -1):
        _sift_down(heap, size, place, scores)
    for place in range(size):
        order[place], heap[0] = heap[0], heap[size - place - 1]
        _sift_down(heap, size - place - 1, 0, scores)
    return order[:size]
