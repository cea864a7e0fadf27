"""Marks the phrases that only say when something happened, or who reported it."""

from stream_app.headlines.phrases.words import (
    ASIDE,
    ATTACHED,
    FLAGS,
    FROM,
    GAP,
    PAUSE,
    ROLE,
    TERM,
    TIGHT,
    TO,
)
from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.analysis import CLOSED_CLASS, FUNCTION_WORD, HAS_DIGIT, UNSPACED_WORD
from stream_app.text.language.grammar import (
    ARTICLE,
    AUXILIARY,
    CLOSED,
    DATE,
    EDGE,
    LIGHT_VERB,
    LINK,
    NEAR_TIME,
    OBJECT,
    PLAIN,
    POSTPOSITION,
    PREPOSITION,
    SOURCE,
    SOURCE_AFTER,
    TIME,
    UNFINISHED,
    VERB,
)


@kernel_helper
def mark_asides(term_flags: Ints, table: Ints) -> None:
    for column in range(1, table.shape[1] - 1):
        first, end, role = column, column, table[ROLE, column]
        if role in (TIME, DATE):
            first, end = _time_phrase(table, column)
        elif role == SOURCE:
            end += 1
            while table[ROLE, end] != EDGE and not table[GAP, end] & PAUSE:
                end += 1
            if table[ROLE, end] == EDGE and table[ROLE, column - 1] == EDGE:
                end = first
        elif role == SOURCE_AFTER:
            end += 1
            while table[ROLE, first - 1] != EDGE and (
                not table[GAP, first] & PAUSE or table[ROLE, first - 1] == PLAIN
            ):
                first -= 1
        for covered in range(first, end):
            table[ASIDE, covered] = 1
    for column in range(1, table.shape[1] - 1):
        _settle_role(table, column, term_flags[table[TERM, column]])


@kernel_helper
def _settle_role(table: Ints, column: int, listed: int) -> None:
    """A month with no date is a plain word, and so is the verb in "the armed men" or "state-owned"."""
    role, gap = table[ROLE, column], table[GAP, column]
    if NEAR_TIME <= role <= DATE and not table[ASIDE, column]:
        table[ROLE, column] = (
            CLOSED if listed & CLOSED_CLASS else UNFINISHED if listed & FUNCTION_WORD else PLAIN
        )
    elif role == LIGHT_VERB and table[ROLE, column - 1] not in (PLAIN, LIGHT_VERB, TIME):
        table[ROLE, column] = AUXILIARY if listed & CLOSED_CLASS else role  # "has not been found" needs it
    elif role == VERB and not (gap & (PAUSE | ATTACHED) or table[ASIDE, column - 1]):
        is_compound = gap & TIGHT and table[TO, column - 1] - table[FROM, column - 1] > 2
        if is_compound or ARTICLE <= table[ROLE, column - 1] <= LINK:
            table[ROLE, column] = UNFINISHED if table[ROLE, column + 1] == PLAIN else PLAIN


@kernel_helper
def _time_phrase(table: Ints, column: int) -> tuple[int, int]:
    """The columns of "early on Monday" or "le 3 mai 2020". A month with no number beside it has none."""
    role, gap, flags = table[ROLE], table[GAP], table[FLAGS]
    is_date = role[column] == DATE
    first, end, numbers = column, column + 1, 0
    while not gap[first] & PAUSE:
        is_number = flags[first - 1] & HAS_DIGIT or (role[first - 1] == LINK and flags[first - 2] & HAS_DIGIT)
        if not (TIME <= role[first - 1] <= DATE or (is_date and is_number)):
            break
        first -= 1
        numbers += flags[first] & HAS_DIGIT
    is_unspaced = flags[column] & UNSPACED_WORD
    while True:
        length = table[TO, end] - table[FROM, end]
        is_number = is_date and flags[end] & HAS_DIGIT and not is_unspaced
        is_part_of_day = role[end] == NEAR_TIME and (length > 2 or is_unspaced)
        is_year = is_number and length == 4
        if not (is_year or ((is_number or is_part_of_day) and not gap[end] & PAUSE)):
            break
        numbers += flags[end] & HAS_DIGIT
        end += 1
    has_suffix = (
        is_unspaced and role[end] == PLAIN and length == 1 and not (gap[end] or flags[end] & HAS_DIGIT)
    )
    if is_date and (has_suffix or not numbers):
        return column, column
    while PREPOSITION <= role[first - 1] <= LINK and not gap[first] & PAUSE:
        first -= 1
    return first, end + (role[end] == POSTPOSITION or (role[end] == OBJECT and not gap[end] & ATTACHED))
