"""Fits a coverage network by gradient descent (Adam) on the log loss."""

from typing import NamedTuple

import numpy as np

from stream_app.selection.coverage.evidence import Inputs
from stream_app.selection.coverage.network import Network

_STEPS, _PASSES, _BATCH = 8000, 30, 512
_RATE, _DECAY = 0.01, 1e-4
# How many rows a start model is worth: a small corpus moves it a little, and a large one freely.
_START_ROWS = 500
_DIGITS = 4


class Rows(NamedTuple):
    """One row for each term or pair. `trials` and `hits` have a column for each output."""

    inputs: Inputs
    trials: Inputs
    hits: Inputs
    shift: Inputs  # a known part of the log odds


def fit_network(rows: Rows, units: int, start: Network | None, chance: np.random.Generator) -> Network:
    # Standardized while it learns, through a matrix that the result then absorbs.
    size = rows.inputs.shape[1]
    mean, spread = rows.inputs.mean(axis=0), np.maximum(rows.inputs.std(axis=0), 0.2)
    standardize = np.eye(size + 1, dtype=np.float32)
    standardize[:size, :size], standardize[:size, size] = np.diag(1 / spread), -mean / spread
    inputs = _with_bias((rows.inputs - mean) / spread)
    if start is None:
        layers = [chance.normal(0, size**-0.5, (units, size + 1)), chance.normal(0, 0.1, (2, units + 1))]
    else:
        layers = [start.hidden @ np.linalg.inv(standardize), start.output]
    hidden, output = layers = [layer.astype(np.float32) for layer in layers]
    anchors = [layer * (start is not None) for layer in layers]
    pull = _DECAY + (_START_ROWS / len(inputs) if start else 0)
    means, squares = [0 * layer for layer in layers], [0 * layer for layer in layers]
    steps = min(_STEPS, max(100, _PASSES * len(inputs) // _BATCH))
    for step in range(1, steps + 1):
        batch = chance.integers(len(inputs), size=_BATCH)
        active = _with_bias(np.maximum(inputs[batch] @ hidden.T, 0))
        predicted = (1 + np.tanh((active @ output.T + rows.shift[batch]) / 2)) / 2
        error = (predicted * rows.trials[batch] - rows.hits[batch]) / _BATCH
        slopes = ((error @ output * (active > 0))[:, :-1].T @ inputs[batch], error.T @ active)
        for layer, slope, anchor, moving, square in zip(layers, slopes, anchors, means, squares, strict=True):
            slope += pull * (layer - anchor)
            moving += 0.1 * (slope - moving)
            square += 0.01 * (slope * slope - square)
            layer -= _RATE * (1 - step / steps) * moving / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return Network((hidden @ standardize).round(_DIGITS), output.round(_DIGITS))


def as_json(network: Network) -> dict[str, list[list[float]]]:
    return {name: layer.astype(float).round(_DIGITS).tolist() for name, layer in network._asdict().items()}


def _with_bias(values: Inputs) -> Inputs:
    return np.concatenate([values, np.ones((len(values), 1), np.float32)], axis=1)
