"""A network with one hidden layer, small enough to run on every term of every document."""

from typing import NamedTuple

import numpy as np

from stream_app.jit.compiler import kernel
from stream_app.selection.coverage.evidence import Inputs

# The outputs, as log odds: that a summary uses the term or pair, and that it then uses it once more.
USED, AGAIN = range(2)

_LARGEST = 20.0


class Network(NamedTuple):
    """A row for each unit: a weight for each of its inputs, then its bias."""

    hidden: Inputs
    output: Inputs


@kernel
def predict(network: Network, inputs: Inputs) -> Inputs:
    """Inner loops run along the terms, so they vectorize without changing the order of any sum."""
    size = inputs.shape[1]
    out = np.zeros((2, size), np.float32)
    sums = np.empty(size, np.float32)
    for unit in range(len(network.hidden)):
        for item in range(size):
            sums[item] = network.hidden[unit, -1]
        # Two rows at a time, which halves the passes over `sums`. Both networks have an even number.
        for row in range(0, len(inputs), 2):
            one, two = network.hidden[unit, row], network.hidden[unit, row + 1]
            for item in range(size):
                sums[item] += one * inputs[row, item] + two * inputs[row + 1, item]
        one, two = network.output[USED, unit], network.output[AGAIN, unit]
        for item in range(size):
            active = max(sums[item], np.float32(0))
            out[USED, item] += one * active
            out[AGAIN, item] += two * active
    for row in range(2):
        for item in range(size):
            out[row, item] = min(max(out[row, item] + network.output[row, -1], -_LARGEST), _LARGEST)
    return out
