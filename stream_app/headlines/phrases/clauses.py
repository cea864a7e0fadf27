"""Finds each sentence's main verb, as well as word lists can, and the clauses that still wait for theirs."""

from stream_app.headlines.phrases.words import ASIDE, FLAGS, GAP, PAUSE, ROLE, STAGE
from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.analysis import CAPITALIZED, HAS_DIGIT, IN_QUOTES
from stream_app.text.language.grammar import (
    ARTICLE,
    AUXILIARY,
    CLAUSE,
    COMPLEMENT,
    CONJUNCTION,
    EDGE,
    LIGHT_VERB,
    NEGATING,
    PREPOSITION,
    SPEECH,
    TRAILING,
    VERB,
    VERB_EARLY,
    VERB_LAST,
    VERB_SECOND,
)

# The bits of STAGE.
BEFORE_VERB = 1  # the main verb is still to come
MAIN_VERB = 2
AFTER_VERB = 4
WAITING = 8  # in a lesser clause, before its verb
FRONTED = 16  # in a phrase that is set before the subject
INSERTED = 32  # between commas, after the subject and before its verb
NESTED = 64  # past a preposition, so that what stands here is not the subject
REPORTING = 128  # from a main "said" up to its "that"
BESIDE_VERB = 256  # between the last comma and the main verb, and able to be its subject

_LONGEST_CREDIT = 9  # words, as in ", the ministry said."
_LONGEST_SUBJECT = 7  # words after "that", names apart: by then its verb has come, known or not


@kernel_helper
def mark_clauses(order: int, table: Ints) -> None:
    first = 1
    for end in range(1, table.shape[1]):
        if table[ROLE, end] == EDGE:
            if order == VERB_LAST:
                _mark_stages(table, first, end, _last_verb(table, first, end))
            else:
                _mark_stages(table, first, end, _first_verb(table, first, end, order))
            first = end + 1


@kernel_helper
def _mark_stages(table: Ints, first: int, end: int, verb: int) -> None:
    has_subject, before, waits = False, BEFORE_VERB, 0
    for column in range(first, end if verb else first):
        role = table[ROLE, column]
        waits = _LONGEST_SUBJECT if role == COMPLEMENT else 0 if is_verb(role) else waits
        table[STAGE, column] |= WAITING * (waits > 0)
        waits -= not table[FLAGS, column] & CAPITALIZED
        if has_subject and table[GAP, column] & PAUSE:
            before |= INSERTED
        is_solid = not (table[STAGE, column] & FRONTED or table[ASIDE, column])
        has_subject = has_subject or is_solid
        table[STAGE, column] |= before if column < verb else MAIN_VERB if column == verb else AFTER_VERB
        if is_solid and PREPOSITION <= role <= CLAUSE:
            before |= NESTED
    opener = verb
    while opener > first and not table[GAP, opener] & PAUSE:
        opener -= 1
    for column in range(opener, verb if table[ROLE, opener] <= PREPOSITION else opener):
        table[STAGE, column] |= BESIDE_VERB
    speech = verb + (table[ROLE, verb] != SPEECH)
    for column in range(speech, end if verb and table[ROLE, speech] == SPEECH else speech):
        is_near = column < speech + 3 or table[GAP, speech + 1] & PAUSE > 0
        if table[ROLE, column] == COMPLEMENT or (table[ROLE, column] == CLAUSE and is_near):
            for reporting in range(speech, column + 1):
                table[STAGE, reporting] |= REPORTING | WAITING
            break


@kernel_helper
def is_verb(role: int) -> bool:
    return AUXILIARY <= role <= LIGHT_VERB


@kernel_helper
def _last_verb(table: Ints, first: int, end: int) -> int:
    """It ends the sentence, or the clause before "which". A closing "they announced" does not count."""
    for column in range(first + 3, end):
        role, before = table[ROLE, column], table[ROLE, column - 1]
        if role == CLAUSE or (role == CONJUNCTION and before in (TRAILING, LIGHT_VERB)):
            end = column
            break
    verb = end - 1
    while verb > first and SPEECH <= table[ROLE, verb] <= LIGHT_VERB:
        table[ASIDE, verb] = 1
        verb -= 1
    return verb


@kernel_helper
def _first_verb(table: Ints, first: int, end: int, order: int) -> int:
    """Reads the sentence a comma at a time. Returns 0 if no verb is known."""
    verb, doubtful, start, has_subject = 0, 0, first, False
    while start < end:
        stop, opener = start + 1, start
        while stop < end and not table[GAP, stop] & PAUSE:
            stop += 1
        while opener < stop - 1 and table[ASIDE, opener]:
            opener += 1
        opening = table[ROLE, opener]
        found, speaks = _read_clause(table, start, stop)
        is_sure = found > 0 and not _may_be_participle(table, found)
        is_fronted = opening in (PREPOSITION, CLAUSE) or table[ASIDE, opener] > 0
        is_fronted = is_fronted and not (has_subject or (found > 0 and table[ROLE, found] != VERB))
        is_fronted = is_fronted and stop < end and table[ROLE, stop] not in (CLAUSE, CONJUNCTION)
        is_short_credit = speaks and verb > 0 and stop == end and stop - start <= _LONGEST_CREDIT
        follows_quotation = (
            table[FLAGS, first] & table[FLAGS, start - 1] & ~table[FLAGS, start] & IN_QUOTES > 0
        )
        if start > first + 3 and (is_short_credit or (speaks and follows_quotation)):
            for column in range(start, end):
                table[ASIDE, column] = 1
            break
        if is_fronted and order == VERB_EARLY:
            for column in range(start, stop):
                table[STAGE, column] |= FRONTED
        elif not verb:
            is_apposition = has_subject and stop < end and found != opener and not is_sure
            verb = 0 if is_apposition else found
        elif is_sure and found <= opener + 1 and opening != CONJUNCTION and _may_be_participle(table, verb):
            verb = found
        # German and Dutch close the clause with the verb or the particle that carries its meaning.
        closes = stop - start > 3 and not table[FLAGS, stop - 1] & (CAPITALIZED | HAS_DIGIT)
        if order == VERB_SECOND and closes and (verb >= start or start == first):
            verb = stop - 1 - (table[ROLE, stop - 1] == AUXILIARY)
            table[ROLE, verb] = NEGATING if table[ROLE, verb] == NEGATING else VERB
        has_subject, doubtful, start = has_subject or not is_fronted, doubtful or found, stop
    return verb or doubtful


@kernel_helper
def _may_be_participle(table: Ints, verb: int) -> bool:
    """As in "a man accused of fraud was freed"."""
    return bool(table[ROLE, verb] == VERB and table[ROLE, verb + 1] != ARTICLE)


@kernel_helper
def _read_clause(table: Ints, start: int, stop: int) -> tuple[int, bool]:
    """Marks WAITING. Returns the first verb outside a lesser clause, or 0, and whether anyone speaks."""
    verb = last_verb = 0
    opened = doubted = stop
    is_lesser = speaks = False
    for column in range(start, stop):
        role = table[ROLE, column]
        if is_verb(role):
            for waiting in range(opened if role == VERB else min(opened, doubted), column):
                table[STAGE, waiting] |= WAITING
            # "The man who was held in Rome | has left".
            if is_lesser and not verb and opened == stop and column > last_verb + 2 and role != VERB:
                is_lesser = False
            if not is_lesser and (not verb or (role != VERB and _may_be_participle(table, verb))):
                verb = column
            doubted = min(opened, doubted) if _may_be_participle(table, column) else stop
            opened, last_verb = stop, column
            if role == AUXILIARY and (
                is_verb(table[ROLE, column + 1]) or table[ROLE, min(stop, column + 2)] == VERB
            ):
                opened = column
        if role in (CLAUSE, COMPLEMENT, SPEECH) or (role == CONJUNCTION and last_verb):
            opened, doubted = min(opened, column), stop
            is_lesser, speaks = True, speaks or role == SPEECH
    return verb, speaks
