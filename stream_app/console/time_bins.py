"""Counts times in equal steps, for a plot."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Self

MAX_BINS = 48
_STEPS = (5, 15, 60, 300, 900, 1_800, 3_600, 4 * 3_600, 12 * 3_600, 86_400, 7 * 86_400)


class TimeBins(NamedTuple):
    """In seconds. The bins start at a round time, so that they stay the same from one request to the next."""

    start: float
    step: float
    size: int

    @classmethod
    def covering(cls, first: float, last: float) -> Self:
        least = math.ceil(max(0, last - first) / (MAX_BINS - 1))
        step = next((each for each in _STEPS if each >= least), least)
        start = min(first, last) // step * step
        return cls(start, step, int((last - start) // step) + 1)

    def tally(self, times: Iterable[float]) -> list[int]:
        """Earlier times are left out. A later one is from a clock that runs ahead, and counts as the last."""
        counts = [0] * self.size
        for time in times:
            if time >= self.start:
                counts[min(self.size - 1, int((time - self.start) // self.step))] += 1
        return counts
