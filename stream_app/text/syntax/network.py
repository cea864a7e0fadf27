"""Runs the network: two bidirectional LSTMs under the biaffine scorer of Dozat and Manning (2017)."""

import numpy as np

from stream_app.jit.compiler import Hashes, kernel_helper
from stream_app.jit.hash_table import find
from stream_app.jit.lanes import lanes
from stream_app.jit.products import COLUMNS, INPUT_SCALE, WEIGHT_SCALE, Shorts, Singles, add_product
from stream_app.text.syntax.weights import REACH, ROLE, STATE, UNIT, WIDTH, Network, Vocabulary

# The columns of the readout.
_SEEKS, _OFFERS, _BELOW, _ABOVE, _DISTANCES = range(0, 5 * ROLE, ROLE)
FIRST_TAG = _DISTANCES + 2 * REACH + 1

_ZERO, _HALF, _ONE, _UNIT, _SATURATED = np.array([0, 0.5, 1, UNIT, 4.97], np.float32)
_INPUT, _OFFER, _BIAS, _MOST = np.array([INPUT_SCALE, WEIGHT_SCALE / 4, 1 / WEIGHT_SCALE, 32767], np.float32)
_P0, _P1, _P2, _Q1, _Q2, _Q3 = np.array([135135, 17325, 378, 62370, 3150, 28], np.float32)
_SQUARINGS = 10
_LEAST_BASE = np.float32(1 - 16 / 2**_SQUARINGS)  # Smaller powers would reach slow, subnormal floats.


@kernel_helper
def embed(vocabulary: Vocabulary, keys: Hashes, vectors: Singles) -> None:
    """Adds the vectors of each word's known keys to its row."""
    for word in range(len(keys)):
        for column in range(keys.shape[1]):
            row = find(vocabulary.table, keys[word, column])
            if row >= 0:
                for i in lanes(vectors.shape[1]):
                    vectors[word, i] += np.float32(vocabulary.vectors[row, i]) * _UNIT


@kernel_helper
def _whole(x: float) -> int:
    return np.int16(np.minimum(_MOST, np.maximum(-_MOST, x)))  # type: ignore[return-value]


@kernel_helper
def apply(inputs: Singles, matrix: Shorts, out: Singles) -> None:
    """One layer, for each row of `inputs`."""
    whole = np.empty(inputs.shape, np.int16)
    biases = np.empty(out.shape[1], np.float32)
    for j in lanes(len(biases)):
        biases[j] = np.float32(matrix[len(matrix) - 1, j, 0]) * _BIAS
    for row in range(len(out)):
        for j in lanes(out.shape[1]):
            out[row, j] = biases[j]
        for i in lanes(inputs.shape[1]):
            whole[row, i] = _whole(inputs[row, i] * _INPUT)
    add_product(whole, matrix, out)


@kernel_helper
def _tanh(x: float) -> float:
    """Lambert's continued fraction, good to four digits. The library's function would not vectorize."""
    x = np.minimum(_SATURATED, np.maximum(-_SATURATED, x))
    square = x * x
    above = x * (_P0 + square * (_P1 + square * (_P2 + square)))
    return above / (_P0 + square * (_Q1 + square * (_Q2 + square * _Q3)))  # type: ignore[no-any-return]


@kernel_helper
def _sigmoid(x: float) -> float:
    return _HALF + _HALF * _tanh(_HALF * x)  # type: ignore[no-any-return]


@kernel_helper
def _run_lstm(inputs: Singles, matrices: Shorts, states: Singles) -> None:
    """Fills in the states of both directions, side by side."""
    count = len(inputs)
    gates = np.empty((count, 4 * STATE), np.float32)
    for direction in range(2):
        cell, state = np.zeros(STATE, np.float32), np.zeros((1, STATE), np.int16)
        apply(inputs, matrices[direction], gates)
        for place in range(count):
            word = count - 1 - place if direction else place
            add_product(state, matrices[direction][inputs.shape[1] // 2 :], gates[word : word + 1])
            _step(gates[word], cell, state[0], states[word][direction * STATE :])


@kernel_helper
def _step(gates: Singles, cell: Singles, state: Shorts, out: Singles) -> None:
    forget, fresh, show = gates[STATE:], gates[2 * STATE :], gates[3 * STATE :]
    for i in lanes(len(cell)):
        cell[i] = _sigmoid(forget[i]) * cell[i] + _sigmoid(gates[i]) * _tanh(fresh[i])
    for i in lanes(len(cell)):
        out[i] = _sigmoid(show[i]) * _tanh(cell[i])
        state[i] = _whole(out[i] * _INPUT)


@kernel_helper
def largest(scores: Singles) -> int:
    best, top = 0, scores[0]
    for i in range(len(scores)):
        if scores[i] > top:
            best, top = i, scores[i]
    return best


@kernel_helper
def softmax(scores: Singles, sharpness: float) -> int:
    """Turns scores into probabilities in place, and returns the likeliest."""
    best, total = largest(scores), _ZERO
    top, factor = scores[best], np.float32(sharpness / 2**_SQUARINGS)
    for i in lanes(len(scores)):
        # exp(x) is near (1 + x/n)^n, which vectorizes.
        power = np.maximum(_LEAST_BASE, _ONE + factor * (scores[i] - top))
        for _ in range(_SQUARINGS):
            power = power * power
        scores[i] = power
    for each in range(len(scores)):
        total += scores[each]
    for i in lanes(len(scores)):
        scores[i] = scores[i] / total
    return best


@kernel_helper
def read_words(network: Network, vocabulary: Vocabulary, keys: Hashes, pauses: Singles) -> Singles:
    """Each word's readout. `pauses` gets the log-odds of a pause after each word, from the words up to it."""
    count = len(keys)
    vectors, judged = np.zeros((count, WIDTH), np.float32), np.empty((count, COLUMNS), np.float32)
    lower, upper = np.empty((count, 2 * STATE), np.float32), np.empty((count, 2 * STATE), np.float32)
    readout = np.empty((count, network.readout.shape[1]), np.float32)
    embed(vocabulary, keys, vectors)
    _run_lstm(vectors, network.lower, lower)
    _run_lstm(lower, network.upper, upper)
    apply(lower, network.pause, judged)
    for word in range(count):
        pauses[word] = judged[word, 0]
        for i in lanes(upper.shape[1]):
            upper[word, i] += lower[word, i]
    apply(upper, network.readout, readout)
    return readout


@kernel_helper
def score_arcs(readout: Singles, sharpness: float, arcs: Singles) -> None:
    """Fills each word's row with the probability of each head. The root is its own head."""
    count = len(readout)
    seeks, offers = (
        np.zeros((count, ROLE), np.float32),
        np.zeros((ROLE // 2 + 1, count + COLUMNS - 1 & -COLUMNS, 2), np.int16),
    )
    scores = np.zeros((count, offers.shape[1]), np.float32)
    for word in range(count):
        for i in range(ROLE):
            seeks[word, i] = readout[word, _SEEKS + i]
            offers[i >> 1, word, i & 1] = _whole(readout[word, _OFFERS + i] * _OFFER)
    apply(seeks, offers, scores)
    for word in range(count):
        scores[word, word] = 0
        for head in range(count):
            distance = min(REACH, max(-REACH, head - word))
            arcs[word, head] = scores[word, head] + readout[word, _DISTANCES + REACH + distance]
        softmax(arcs[word], sharpness)


@kernel_helper
def join_roles(readout: Singles, word: int, head: int, pair: Singles) -> None:
    """The input from which the relation of a word to a head is scored."""
    below, above = readout[word][_BELOW:], readout[head][_ABOVE:]
    for i in lanes(len(pair)):
        pair[i] = np.maximum(_ZERO, below[i] + above[i])
