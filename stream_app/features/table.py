"""A document's feature matrix. Only the families asked for are computed, and each only once."""

from functools import lru_cache

import numpy as np

from stream_app.features.inputs import FeatureInputs, FeatureOptions
from stream_app.features.registry import FAMILIES, Family
from stream_app.jit.compiler import Floats, Ints, kernel
from stream_app.text.analysis import AnalyzedText

# A feature whose relative range is smaller counts as constant: the iterative ranks are no more exact.
CONSTANT_WITHIN = 1e-5


class FeatureTable:
    """Matrices have a row for each name and a column for each sentence."""

    def __init__(self, text: AnalyzedText) -> None:
        self.text = text
        self._inputs: dict[FeatureOptions, FeatureInputs] = {}
        self._computed: dict[FeatureOptions, dict[Family, Floats]] = {}

    def inputs(self, options: FeatureOptions) -> FeatureInputs:
        if (inputs := self._inputs.get(options)) is None:
            inputs = self._inputs[options] = FeatureInputs(self.text, options)
        return inputs

    def raw(self, names: tuple[str, ...], options: FeatureOptions) -> Floats:
        families, rows = _locate(names)
        inputs, computed = self.inputs(options), self._computed.setdefault(options, {})
        for family in families:
            if family not in computed:
                computed[family] = family.compute(inputs)
        blocks = [computed[family] for family in families] or [np.zeros((0, len(self.text.sentence_starts)))]
        return np.concatenate(blocks).take(rows, axis=0)

    def scaled(self, names: tuple[str, ...], options: FeatureOptions) -> Floats:
        """Each feature scaled to [0, 1] within the document. A constant one is 0."""
        return _scale_rows(self.raw(names, options))


@lru_cache(maxsize=256)
def _locate(names: tuple[str, ...]) -> tuple[tuple[Family, ...], Ints]:
    families = tuple(family for family in FAMILIES if not set(family.names.split()).isdisjoint(names))
    stacked = [name for family in families for name in family.names.split()]
    return families, np.array([stacked.index(name) for name in names], np.int32)


@kernel
def _scale_rows(matrix: Floats) -> Floats:
    for feature in range(matrix.shape[0]):
        low = high = matrix[feature, 0]
        for sentence in range(matrix.shape[1]):
            low, high = min(low, matrix[feature, sentence]), max(high, matrix[feature, sentence])
        varies = high - low > CONSTANT_WITHIN * high
        for sentence in range(matrix.shape[1]):
            matrix[feature, sentence] = (matrix[feature, sentence] - low) / (high - low) if varies else 0.0
    return matrix
