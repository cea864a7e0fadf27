"""Words that a reader takes as one, although the tokenizer parts or trims them: K&T, C++, St. Louis, EU:n.

The tokenizer cannot change, because stored models depend on its terms.
"""

from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.analysis import CAPITALIZED, HAS_DIGIT, UNSPACED_WORD

_AMPERSAND, _PLUS, _SHARP, _DOT, _SPACE, _NO_BREAK_SPACE = map(ord, "&+#. \xa0")
_BEFORE_AN_ENDING = tuple(map(ord, ":'’"))
_SAINT_MOUNT_FORT, _T = tuple(map(ord, "SMF")), ord("t")
# In "Russia&Ukraine" each side is still a name of its own.
_LONGEST_INITIALS = 2


@kernel_helper
def whole_word(codes: Ints, starts: Ints, ends: Ints, flags: Ints, word: int) -> tuple[int, int]:
    """The last part of the word that begins with `word`, and the offset at which it ends."""
    while word + 1 < len(starts) and _joins_next(codes, starts, ends, flags, word):
        word += 1
    end = ends[word]
    if flags[word] & (HAS_DIGIT | UNSPACED_WORD):
        return word, end
    sign = _SHARP if end - starts[word] == 1 and end < len(codes) and codes[end] == _SHARP else _PLUS
    while end < min(len(codes), ends[word] + 2) and codes[end] == sign:
        end += 1
    # One sign between two words links them, as in "Fico+Pellegrini".
    is_link = end == ends[word] + 1 and word + 1 < len(starts) and starts[word + 1] == end
    return word, ends[word] if is_link else end


@kernel_helper
def is_ending(codes: Ints, starts: Ints, ends: Ints, flags: Ints, word: int) -> bool:
    """Whether this is only the ending of the name before it, as in EU:n, Erdoğan'ın and Velmar's."""
    if word == 0 or flags[word] & (CAPITALIZED | HAS_DIGIT) or starts[word] != ends[word - 1] + 1:
        return False
    is_name = flags[word - 1] & (CAPITALIZED | HAS_DIGIT) and ends[word - 1] - starts[word - 1] > 1
    return bool(is_name and codes[ends[word - 1]] in _BEFORE_AN_ENDING)


@kernel_helper
def _joins_next(codes: Ints, starts: Ints, ends: Ints, flags: Ints, word: int) -> bool:
    start, end, following = starts[word], ends[word], starts[word + 1]
    if following == end + 1 and codes[end] == _AMPERSAND:
        is_short = min(end - start, ends[word + 1] - following) <= _LONGEST_INITIALS
        return bool(is_short and not (flags[word] ^ flags[word + 1]) & CAPITALIZED)
    if end - start != 2 or codes[start + 1] != _T or codes[start] not in _SAINT_MOUNT_FORT:
        return False
    end += codes[end] == _DOT
    end += end < following and codes[end] in (_SPACE, _NO_BREAK_SPACE)
    return bool(end == following and flags[word + 1] & CAPITALIZED)
