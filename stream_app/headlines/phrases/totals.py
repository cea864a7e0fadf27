"""Running totals over the table, so that the search can measure any run or any jump in one subtraction."""

from stream_app.headlines.phrases.clauses import BEFORE_VERB, MAIN_VERB
from stream_app.headlines.phrases.words import (
    ASIDE,
    ATTACHED,
    BROKEN,
    FLAGS,
    FROM,
    GAP,
    MARK,
    PAUSE,
    ROLE,
    SPACED,
    STAGE,
    TO,
)
from stream_app.jit.compiler import Floats, Ints, kernel_helper
from stream_app.text.analysis import UNSPACED_WORD
from stream_app.text.language.grammar import (
    ARTICLE,
    CLAUSE,
    CONJUNCTION,
    EDGE,
    HEDGE,
    LIGHT_VERB,
    NEGATING,
    OBJECT,
    PREPOSITION,
    SPEECH,
    SUBJECT,
    TRAILING,
)

# The rows. The first two are the size up to a word's start and up to its end; the rest sum earlier columns.
LEFT, RIGHT = range(2)
WORTH = 2
NEEDED = 3  # the cost of skipping
HEADS = 4  # verbs and the like: a jump over one lands in another clause
NEGATIONS = 5
SOLID = 6  # words that are not spare
TOTALS = 7

WALL = 1000  # in HEADS: another subject, or a colon. No jump passes it, even from comma to comma.


@kernel_helper
def is_spare(table: Ints, column: int) -> bool:
    """Headlines leave it out with no harm to their grammar."""
    role = table[ROLE, column]
    return bool(
        table[ASIDE, column] or role == ARTICLE or (role == LIGHT_VERB and not table[GAP, column] & ATTACHED)
    )


@kernel_helper
def size_of(code: int, per_byte: int, least: int) -> int:
    return max(least, per_byte * (1 if code < 0x80 else 2 if code < 0x800 else 3 if code < 0x10000 else 4))


@kernel_helper
def joint(table: Ints, column: int) -> tuple[int, int]:
    """What stands before a run that resumes here: a comma or 0, and a space or 0."""
    is_spaced = (
        table[GAP, column] & SPACED or not (table[FLAGS, column] | table[FLAGS, column - 1]) & UNSPACED_WORD
    )
    is_at_verb = (table[STAGE, column] | table[STAGE, column + 1]) & MAIN_VERB
    flows = is_at_verb or table[ROLE, column] == PREPOSITION or table[ASIDE, column - 1]
    return 0 if flows else table[MARK, column], 0x20 if is_spaced else 0


@kernel_helper
def add_up(codes: Ints, table: Ints, worths: Floats, per_byte: int, least: int, totals: Floats) -> None:
    size = 0
    for column in range(1, table.shape[1] - 1):
        role, start = table[ROLE, column], table[FROM, column]
        if table[GAP, column] & BROKEN:
            for code in joint(table, column):
                size += size_of(code, per_byte, least) if code else 0
        elif table[ROLE, column - 1] != EDGE:
            for i in range(table[TO, column - 1], start):
                size += size_of(codes[i], per_byte, least)
        totals[LEFT, column] = size
        for i in range(start, table[TO, column]):
            size += size_of(codes[i], per_byte, least)
        totals[RIGHT, column] = size
        stage, is_solid = table[STAGE, column], not is_spare(table, column)
        needed = 1.5 * (role == HEDGE) + 3.0 * (role == SUBJECT)
        if role == OBJECT:  # one that is set off belongs to the main verb
            needed = 4.0 if table[GAP, column + 1] & PAUSE or table[ASIDE, column + 1] else 1.2
        elif stage & MAIN_VERB:
            needed += 1.0 if role == SPEECH or table[ROLE, column + 1] == SPEECH else 6.0
        is_head = (
            CLAUSE <= role <= LIGHT_VERB
            or role == TRAILING
            or (role == CONJUNCTION and stage & BEFORE_VERB > 0)
        )
        is_at_colon = 0x3A <= table[MARK, column] <= 0x3B or 0x3A <= table[MARK, column + 1] <= 0x3B
        heads = (is_head and is_solid) + WALL * (role == SUBJECT or is_at_colon)
        totals[WORTH, column + 1] = totals[WORTH, column] + worths[column]
        totals[NEEDED, column + 1] = totals[NEEDED, column] + needed
        totals[HEADS, column + 1] = totals[HEADS, column] + heads
        totals[NEGATIONS, column + 1] = totals[NEGATIONS, column] + (role == NEGATING)
        totals[SOLID, column + 1] = totals[SOLID, column] + is_solid
