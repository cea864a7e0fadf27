"""Gives each word its role, from the language's lists or, where there are none, from its length."""

from stream_app.features.topic.term_weights import is_particle
from stream_app.headlines.phrases.words import (
    ATTACHED,
    FLAGS,
    FROM,
    GAP,
    INFLECTED,
    ROLE,
    STRONG,
    TERM,
    TIGHT,
    TO,
    WORD,
)
from stream_app.jit.compiler import Hashes, Ints, kernel_helper
from stream_app.text.analysis import CAPITALIZED, CLOSED_CLASS, FUNCTION_WORD, NEGATION, UNSPACED_WORD
from stream_app.text.language.grammar import (
    AUXILIARY,
    CLOSED,
    DATE,
    EDGE,
    LIGHT_VERB,
    LINK,
    NEGATING,
    PLAIN,
    SPEECH,
    TIME,
    UNFINISHED,
    VERB,
    Grammar,
    look_up,
)


@kernel_helper
def mark_roles(
    codes: Ints, folds: Hashes, term_flags: Ints, grammar: Grammar, guesses: bool, table: Ints
) -> None:
    """Right to left, so that an entry of several words takes them all."""
    column = table.shape[1] - 2
    while column > 0:
        first, role = column, EDGE
        if table[WORD, column] >= 0:
            start, end, flags = table[FROM, column], table[TO, column], table[FLAGS, column]
            role, entry, is_ending = look_up(codes, folds, grammar, start, end)
            table[GAP, column] |= INFLECTED * is_ending
            while entry < table[TO, first - 1]:
                first -= 1
            if first == column:
                role = _in_context(role, term_flags[table[TERM, column]], table, column)
            if guesses and role <= PLAIN and table[WORD, column - 1] >= 0:
                is_short = is_particle(codes, start, end) and not flags & (CAPITALIZED | UNSPACED_WORD)
                role = LINK if role == CLOSED or is_short else role
        for covered in range(first, column + 1):
            is_negation = role != EDGE and term_flags[table[TERM, covered]] & NEGATION
            table[ROLE, covered] = NEGATING if is_negation else role
            table[GAP, covered] |= TIGHT * (covered > first)
        column = first - 1


@kernel_helper
def _in_context(role: int, listed: int, table: Ints, column: int) -> int:
    """`role` is what the grammar lists, or EDGE; `listed` has the term's flags."""
    flags, after = table[FLAGS, column], table[ROLE, column + 1]
    is_name = flags & CAPITALIZED and table[WORD, column - 1] >= 0 and not table[GAP, column] & STRONG
    is_misread = (VERB <= role <= SPEECH and flags & CAPITALIZED) or (is_name and not TIME <= role <= DATE)
    if role in (EDGE, UNFINISHED) or is_misread:
        if listed & CLOSED_CLASS:
            return CLOSED
        is_weak = role == UNFINISHED or listed & FUNCTION_WORD
        return UNFINISHED if is_weak and not (is_name or flags & UNSPACED_WORD) else PLAIN
    if role == LIGHT_VERB and flags & UNSPACED_WORD:
        # Only a noun of two characters or more stands alone without its "did".
        is_long = table[TO, column - 1] - table[FROM, column - 1] > 1
        return role if is_long and not table[GAP, column - 1] & ATTACHED else VERB
    if role == LIGHT_VERB and listed & CLOSED_CLASS:
        return role if after in (VERB, LIGHT_VERB, TIME) else AUXILIARY
    return CLOSED if role == VERB and listed & CLOSED_CLASS else role
