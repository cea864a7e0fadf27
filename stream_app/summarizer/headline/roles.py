"""Gives each word its role, from the language's lists or, where there are none, from its length."""

from stream_app.compiled import Hashes, Ints, kernel, step
from stream_app.summarizer.headline.grammar import (
    AUXILIARY,
    CLOSED,
    DATE,
    EDGE,
    ENDING,
    LIGHT_VERB,
    LINK,
    NEGATING,
    PLAIN,
    TIME,
    UNFINISHED,
    VERB,
    WHOLE,
)
from stream_app.summarizer.headline.words import (
    ATTACHED,
    FLAGS,
    FROM,
    GAP,
    ROLE,
    STRONG,
    TERM,
    TIGHT,
    TO,
    WORD,
)
from stream_app.summarizer.topics import is_particle
from stream_app.text.analysis import CAPITALIZED, CLOSED_CLASS, FUNCTION_WORD, NEGATION, UNSPACED_WORD
from stream_app.text.folding import hash_span
from stream_app.text.terms import find_slot

_LONGEST_ENTRY = 24  # characters
_FIRST_CJK = 0x3000


@kernel
def mark_roles(
    codes: Ints,
    folds: Hashes,
    term_flags: Ints,
    slots: Ints,
    keys: Hashes,
    roles: Ints,
    guesses: bool,
    table: Ints,
) -> None:
    """Right to left, so that an entry of several words takes them all."""
    column = table.shape[1] - 2
    while column > 0:
        first = owner = column
        role, start, end = EDGE, table[FROM, column], table[TO, column] + 0
        if table[WORD, column] >= 0:
            for i in range(end - 1, max(-1, end - 1 - _LONGEST_ENTRY), -1):
                row = slots[find_slot(slots, keys, hash_span(codes, folds, i, end))] - 1
                if row < 0:
                    break
                if i < table[TO, owner - 1]:
                    owner -= 1
                if roles[row, WHOLE] and i == table[FROM, owner]:
                    first, role = owner, roles[row, WHOLE]
                elif roles[row, ENDING] and (i > start + 1 or codes[i] > _FIRST_CJK):
                    first, role = owner, roles[row, ENDING]
            if first == column:
                role = _in_context(role, term_flags[table[TERM, column]], table, column)
            if guesses and role <= PLAIN and table[WORD, column - 1] >= 0:
                is_short = is_particle(codes, start + 0, end, table[FLAGS, column] + 0)
                role = LINK if role == CLOSED or is_short else role
        for covered in range(first, column + 1):
            table[ROLE, covered] = role
            table[GAP, covered] |= TIGHT * (covered > first)
        column = first - 1


@step
def _in_context(role: int, listed: int, table: Ints, column: int) -> int:
    """`role` is what the grammar lists, or EDGE; `listed` has the term's flags."""
    flags, after = table[FLAGS, column], table[ROLE, column + 1]
    if listed & NEGATION:
        return NEGATING
    is_name = flags & CAPITALIZED and table[WORD, column - 1] >= 0 and not table[GAP, column] & STRONG
    if (
        role in (EDGE, UNFINISHED)
        or (role == VERB and flags & CAPITALIZED)
        or (is_name and not TIME <= role <= DATE)
    ):
        if listed & CLOSED_CLASS:
            return CLOSED
        is_weak = role == UNFINISHED or listed & FUNCTION_WORD
        return UNFINISHED if is_weak and not (is_name or flags & UNSPACED_WORD) else PLAIN
    if role == LIGHT_VERB and flags & UNSPACED_WORD:
        # Only a noun of two characters or more stands alone without its "did".
        return (
            role
            if table[TO, column - 1] - table[FROM, column - 1] > 1 and not table[GAP, column - 1] & ATTACHED
            else VERB
        )
    if role == LIGHT_VERB and listed & CLOSED_CLASS:
        return role if after in (VERB, LIGHT_VERB, TIME) else AUXILIARY
    return CLOSED if role == VERB and listed & CLOSED_CLASS else role
