"""Word boundaries in scripts without spaces, from ICU's dictionaries."""

from operator import itemgetter

import numpy as np
from icu4py.breakers import WordBreaker
from numpy.typing import NDArray

from stream_app.jit.compiler import Ints, kernel
from stream_app.text.unicode.characters import BLANK, JOINS, MARK, STARTS_WORD, UNSPACED

_LONGEST_RANGE = 2000  # ICU's memory and time grow with the range that it is given
_VARIATION_SELECTORS = 0xE0100
# ICU is slow to start a range, so runs of Han and kana are separated by a Han letter that is in no word.
_SPACE, _LONE_HAN = ord(" "), ord("丮")


def mark_dictionary_words(codes: Ints, kinds: Ints) -> None:
    """Set STARTS_WORD. ICU sees the unspaced letters alone, in one call."""
    units = np.empty(3 * len(codes), np.uint16)
    origins = np.empty(3 * len(codes), np.int32)
    count = _gather(codes, kinds, units, origins)
    segments = WordBreaker(str(units[:count].data, "utf-16"), "").segments()
    kinds[origins[np.fromiter(map(itemgetter(0), segments), np.intp)]] |= STARTS_WORD


@kernel
def _gather(codes: Ints, kinds: Ints, units: NDArray[np.uint16], origins: Ints) -> int:
    """Copy the unspaced runs as UTF-16, in which ICU counts, noting where each unit came from."""
    count = range_start = 0
    in_run = False
    for i in range(len(codes)):
        code, kind = codes[i], kinds[i]
        if kind & JOINS and (kind & BLANK or code >= _VARIATION_SELECTORS):
            continue
        belongs = kind & UNSPACED != 0 or (in_run and kind & MARK != 0)
        is_long = count - range_start > _LONGEST_RANGE and not kind & MARK
        kinds[i] |= STARTS_WORD * (belongs != in_run)
        if in_run and (is_long or not belongs):
            is_han = units[count - 1] > 0x3000 and not is_long
            units[count], origins[count] = _LONE_HAN if is_han else _SPACE, i
            count += 1
            range_start = range_start if is_han else count
        if belongs:
            if code > 0xFFFF:
                units[count], origins[count] = 0xD7C0 + (code >> 10), i
                count += 1
            units[count], origins[count] = code if code <= 0xFFFF else 0xDC00 + (code & 0x3FF), i
            count += 1
        in_run = belongs
    return count
