"""MUSE's scoring and selection: a weighted sum, and sentences by falling score while they fit."""

import numpy as np

from stream_app.compiled import Floats, Ints, kernel, step
from stream_app.summarizer.room import EXCLUDED, Room


@kernel
def weigh(weights: Floats, scaled: Floats) -> Floats:
    """Not a matrix product, whose last digits would depend on the machine's BLAS."""
    scores = np.zeros(scaled.shape[1])
    for feature in range(len(weights)):
        for sentence in range(len(scores)):
            scores[sentence] += weights[feature] * scaled[feature, sentence]
    return scores


@step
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
def take_best(scores: Floats, room: Room) -> Ints:
    """The chosen sentences, best first. One that does not fit is passed over; a tie goes to the earlier."""
    heap, chosen = np.empty(len(scores), np.int32), np.empty(len(scores), np.int32)
    used = np.zeros(len(scores), np.int32)
    words, chars = room.max_words, room.max_chars
    size = count = 0
    for sentence in range(len(scores)):
        if room.originals[sentence] != EXCLUDED:
            heap[size] = sentence
            size += 1
    for place in range(size // 2, -1, -1):
        _sift_down(heap, size, place, scores)
    while size and count < room.max_sentences:
        best = heap[0]
        size -= 1
        heap[0] = heap[size]
        _sift_down(heap, size, 0, scores)
        if room.words[best] <= words and room.chars[best] < chars and not used[room.originals[best]]:
            words -= room.words[best]
            chars -= room.chars[best] + 1
            used[room.originals[best]] = 1
            chosen[count] = best
            count += 1
    return chosen[:count]
