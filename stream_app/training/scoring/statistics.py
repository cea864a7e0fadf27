"""Confidence intervals and a paired test for a weighted mean over documents. Both are seeded."""

import numpy as np
from numpy.typing import NDArray

from stream_app.jit.compiler import Floats

RESAMPLES = 2000
SIGNIFICANT = 0.05

_BLOCK = 50


def confidence_interval(values: Floats, shares: Floats, corpora: NDArray[np.str_]) -> tuple[float, float]:
    """The middle 95% of the mean, when each corpus's documents are drawn again with replacement."""
    random, means = np.random.default_rng(0), np.zeros((RESAMPLES // _BLOCK, _BLOCK))
    for corpus in np.unique(corpora):
        parts = (values * shares)[corpora == corpus]
        draws = max(1, len(parts) - 1)  # With all n, a small corpus would seem to vary less than it does.
        for block in means:
            block += len(parts) * random.choice(parts, (_BLOCK, draws)).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5]).tolist()
    return low, high


def paired_p_value(differences: Floats, shares: Floats) -> float:
    """Two-sided: how often swapping two systems' scores at random leaves a gap at least as wide."""
    random, parts = np.random.default_rng(0), differences * shares
    gap, as_wide = abs(parts.sum()) - 1e-12, 0
    for _ in range(RESAMPLES // _BLOCK):
        swapped = np.where(random.random((_BLOCK, len(parts))) < 0.5, parts, -parts)
        as_wide += int((np.abs(swapped.sum(axis=1)) >= gap).sum())
    return (as_wide + 1) / (RESAMPLES + 1)
