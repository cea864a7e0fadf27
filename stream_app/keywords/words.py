"""The arrays that keyword helpers read. numba compiles faster for a smaller tuple than a whole text's."""

from typing import NamedTuple

from stream_app.jit.compiler import Ints

FIRST_CASELESS = 0x590  # From Hebrew on, nearly every script has no capitals.


class Words(NamedTuple):
    # As in `AnalyzedText`.
    codes: Ints
    word_starts: Ints
    word_ends: Ints
    word_flags: Ints
    terms: Ints
    term_flags: Ints

    table: Ints  # a row for each term; see terms.py
    roles: Ints  # see roles.py
    links: Ints  # see links.py
