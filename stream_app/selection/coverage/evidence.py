"""What the inputs of the term network and of the pair network have in common."""

import numpy as np
from numpy.typing import NDArray

from stream_app.jit.compiler import kernel_helper
from stream_app.text.analysis import BOILERPLATE, HEADING, REPEATS_TITLE

Inputs = NDArray[np.float32]  # a row for each input, a column for each term or pair

NOT_PROSE = HEADING | BOILERPLATE | REPEATS_TITLE
# Counts are capped, so that a book gives inputs like those of the long articles seen in training.
_LOGS = np.log(np.maximum(np.arange(8192), 1)).astype(np.float32)


@kernel_helper
def capped_log(count: int) -> float:
    return float(_LOGS[min(count, len(_LOGS) - 1)])
