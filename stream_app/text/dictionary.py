"""Word boundaries in scripts without spaces, from ICU's dictionaries."""

from operator import itemgetter

import numpy as np
from icu4py.breakers import WordBreaker
from numpy.typing import NDArray

from stream_app.compiled import Ints, kernel
from stream_app.text.characters import BLANK, JOINS, MARK, STARTS_WORD, UNSPACED

_LONGEST_RUN = 2000  # ICU's memory and time grow with the run that it is given
_VARIATION_SELECTORS = 0xE0100


def mark_dictionary_words(codes: Ints, kinds: Ints) -> None:
    """Set STARTS_WORD. ICU sees the unspaced letters alone, in one call."""
    units = np.empty(3 * len(codes), np.uint16)
    origins = np.empty(3 * len(codes), np.int32)
    count = _gather(codes, kinds, units, origins)
    segments = WordBreaker(str(units[:count].data, "utf-16"), "").segments()
    kinds[origins[np.fromiter(map(itemgetter(0), segments), np.intp)]] |= STARTS_WORD


@kernel
def _gather(codes: Ints, kinds: Ints, units: NDArray[np.uint16], origins: Ints) -> int:
    """Copy each unspaced run and a space as UTF-16, in which ICU counts, noting where each unit came from."""
    count = run = 0
    for i in range(len(codes)):
        code, kind = codes[i], kinds[i]
        if kind & JOINS and (kind & BLANK or code >= _VARIATION_SELECTORS):
            continue
        belongs = kind & UNSPACED or (run > 0 and kind & MARK)
        if run > 0 and (not belongs or (run > _LONGEST_RUN and not kind & MARK)):
            units[count], origins[count] = 0x20, i
            count += 1
            run = 0
        if belongs:
            if code > 0xFFFF:
                units[count], origins[count] = 0xD7C0 + (code >> 10), i
                count += 1
            units[count], origins[count] = code if code <= 0xFFFF else 0xDC00 + (code & 0x3FF), i
            count += 1
            run += 1
    return count
