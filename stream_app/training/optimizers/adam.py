"""Fits a coverage network by gradient descent (Adam) on the log loss."""

from typing import NamedTuple

import numpy as np

from stream_app.selection.coverage.evidence import Inputs
from stream_app.selection.coverage.network import Network

_STEPS, _PASSES, _BATCH = 8000, 30, 512
_RATE, _DECAY = 0.01, 1e-4
# A start model weighs as much as this many rows, so a small corpus changes it only a little.
_START_ROWS = 500
_DIGITS = 4


class Rows(NamedTuple):
    """One row for each term or pair. `trials` and `hits` have a column for each output."""

    inputs: Inputs
    trials: Inputs
    hits: Inputs
    shift: Inputs  # a fixed offset that is added to the log odds


def fit_network(rows: Rows, units: int, start: Network | None, random: np.random.Generator) -> Network:
    # Inputs are standardized for training. That scaling is folded into the hidden layer at the end.
    size = rows.inputs.shape[1]
    mean, spread = rows.inputs.mean(axis=0), np.maximum(rows.inputs.std(axis=0), 0.2)
    standardize = np.eye(size + 1, dtype=np.float32)
    standardize[:size, :size], standardize[:size, size] = np.diag(1 / spread), -mean / spread
    inputs = _with_bias((rows.inputs - mean) / spread)
    if start is None:
        layers = [random.normal(0, size**-0.5, (units, size + 1)), random.normal(0, 0.1, (2, units + 1))]
    else:
        layers = [start.hidden @ np.linalg.inv(standardize), start.output]
    hidden, output = layers = [layer.astype(np.float32) for layer in layers]
    anchors = [layer * (start is not None) for layer in layers]
    weight_decay = _DECAY + (_START_ROWS / len(inputs) if start else 0)
    means, squares = [0 * layer for layer in layers], [0 * layer for layer in layers]
    steps = min(_STEPS, max(100, _PASSES * len(inputs) // _BATCH))
    for step in range(1, steps + 1):
        batch = random.integers(len(inputs), size=_BATCH)
        active = _with_bias(np.maximum(inputs[batch] @ hidden.T, 0))
        predicted = (1 + np.tanh((active @ output.T + rows.shift[batch]) / 2)) / 2
        error = (predicted * rows.trials[batch] - rows.hits[batch]) / _BATCH
        grads = ((error @ output * (active > 0))[:, :-1].T @ inputs[batch], error.T @ active)
        for layer, grad, anchor, moving, square in zip(layers, grads, anchors, means, squares, strict=True):
            grad += weight_decay * (layer - anchor)
            moving += 0.1 * (grad - moving)
            square += 0.01 * (grad * grad - square)
            layer -= _RATE * (1 - step / steps) * moving / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return Network((hidden @ standardize).round(_DIGITS), output.round(_DIGITS))


def as_json(network: Network) -> dict[str, list[list[float]]]:
    return {name: layer.astype(float).round(_DIGITS).tolist() for name, layer in network._asdict().items()}


def _with_bias(values: Inputs) -> Inputs:
    return np.concatenate([values, np.ones((len(values), 1), np.float32)], axis=1)
