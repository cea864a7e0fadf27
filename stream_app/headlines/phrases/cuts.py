"""What it costs to start, end or jump at each gap. These are set by hand: ROUGE cannot see grammar."""

import numpy as np

from stream_app.headlines.phrases.clauses import (
    AFTER_VERB,
    BEFORE_VERB,
    BESIDE_VERB,
    FRONTED,
    INSERTED,
    MAIN_VERB,
    NESTED,
    REPORTING,
    WAITING,
    is_verb,
)
from stream_app.headlines.phrases.words import (
    ASIDE,
    ATTACHED,
    CUT_SHORT,
    FLAGS,
    FROM,
    GAP,
    INFLECTED,
    PAUSE,
    ROLE,
    SPACED,
    STAGE,
    STRONG,
    TIGHT,
    WORD,
)
from stream_app.jit.compiler import Floats, Ints, kernel_helper
from stream_app.text.analysis import CAPITALIZED, HAS_DIGIT, IN_QUOTES, UNSPACED_WORD
from stream_app.text.language.grammar import (
    ARTICLE,
    AUXILIARY,
    CLAUSE,
    CLOSED,
    CONJUNCTION,
    EDGE,
    LIGHT_VERB,
    LINK,
    MODIFIER,
    NEGATING,
    PLAIN,
    POSTPOSITION,
    PREPOSITION,
    ROLES,
    SPEECH,
    TRAILING,
    UNFINISHED,
    VERB,
    VERB_LAST,
)

# The rows of the costs. A column stands for the gap before its word.
START, END, LEAVE, RESUME = range(4)
NEVER = 50.0

_FIRST, _LAST, _CUT_BEFORE, _START_AFTER, _LEAVE_AFTER, _RESUME_ON = range(6)
_X = NEVER
# fmt: off
_BY_ROLE = {
    #                 first last  cut   start leave resume
    #                             before after after on
    "edge":          (_X,   _X,   3.2,  0,    _X,   _X),
    "closed":        (0,    _X,   4.5,  2,    _X,   2),
    "plain":         (0,    0,    4.5,  2,    _X,   2),
    "articles":      (_X,   _X,   6,    2,    _X,   2),
    "prepositions":  (0.1,  _X,   0.1,  1.6,  _X,   0.5),
    "links":         (_X,   _X,   1.3,  1.6,  _X,   1.4),
    "conjunctions":  (_X,   _X,   0.6,  1.4,  _X,   0.9),
    "clauses":       (0.8,  _X,   0,    1.4,  _X,   0.6),
    "complements":   (_X,   _X,   0.6,  1.4,  _X,   1.4),
    "auxiliaries":   (_X,   _X,   6,    2,    _X,   1.5),
    "verbs":         (1.5,  3,    1.2,  1.6,  _X,   1.5),
    "speech":        (1.5,  7.5,  6,    1.6,  _X,   1.5),
    "light_verbs":   (_X,   _X,   6,    _X,   _X,   1.5),
    "unfinished":    (0.2,  7.5,  1.6,  2,    _X,   2),
    "sources":       (0.5,  _X,   0,    _X,   _X,   1),
    "sources_after": (_X,   _X,   _X,   0,    _X,   _X),
    "times":         (0.2,  0,    1,    1,    _X,   1),
    "near_times":    (0.3,  0.3,  1,    1,    _X,   1),
    "dates":         (0.3,  0,    1,    1,    _X,   1),
    "hedges":        (0,    _X,   1.5,  _X,   _X,   1.5),
    "negations":     (0.3,  _X,   _X,   _X,   _X,   1.5),
    "postpositions": (_X,   _X,   0.3,  0.1,  0.1,  _X),
    "objects":       (_X,   _X,   0.3,  0.8,  0.1,  _X),
    "subjects":      (_X,   _X,   0.3,  0.1,  0,    _X),
    "modifiers":     (_X,   _X,   0.8,  0.25, _X,   _X),
    "trailing":      (_X,   0,    _X,   0.5,  _X,   _X),
}
# fmt: on
_COSTS = np.array([_BY_ROLE[name] for name in ROLES], np.float64)
_NO_VERB = 7.0  # for ending before the main verb, which leaves a label
_BROKEN_CLAUSE = 8.0  # for ending before a later verb, which leaves nonsense
_VERB_WITHIN = 12  # words: where no verb is known, it and its object are taken to be among these


@kernel_helper
def price_cuts(order: int, prefixes: Ints, codes: Ints, joined: Ints, table: Ints, costs: Floats) -> None:
    role, gap, aside, stage, flags = table[ROLE], table[GAP], table[ASIDE], table[STAGE], table[FLAGS]
    place = 0
    for column in range(1, len(role)):
        is_counted = not (aside[column - 1] or stage[column - 1] & FRONTED)
        place = place + is_counted if role[column - 1] != EDGE else 0
        # Asides and articles are looked through, as a headline would leave them out.
        behind, ahead = column - 1, column
        gaps_behind = gaps_ahead = gap[column]
        while aside[behind] or role[behind] == ARTICLE:
            gaps_behind |= gap[behind]
            behind -= 1
        while aside[ahead]:
            ahead += 1
            gaps_ahead |= gap[ahead]
        is_break = gaps_ahead & PAUSE or (role[ahead] == EDGE and not gap[ahead] & CUT_SHORT)
        cut = 0.0 if is_break else _COSTS[role[ahead], _CUT_BEFORE]
        for letter in prefixes:
            if role[ahead] == PLAIN and codes[table[FROM, ahead]] == letter:
                cut = min(cut, 0.6)
        if order == VERB_LAST:
            start, end, leave, resume = _verb_last(table, column, behind, gaps_behind, cut)
        else:
            start = _starting(table, column, behind, gaps_behind)
            resume = _resuming(table, column, gaps_behind)
            end = _closing(table, column, ahead, cut)
            leave = end + (NEVER if stage[column - 1] & FRONTED else 1.5 * (stage[column - 1] & INSERTED > 0))
            leave += 0.7 * (role[ahead] == LINK and place < 3)  # "the end | of" names nothing yet
        waiting = _BROKEN_CLAUSE * (stage[column - 1] & WAITING > 0 and role[column] != EDGE)
        if not stage[column - 1] & (BEFORE_VERB | MAIN_VERB | AFTER_VERB) and role[column] != EDGE:
            too_soon = (0.2 if is_break else 0.4) * max(0, _VERB_WITHIN - place)
            end, leave = end + too_soon, leave + too_soon
        elif order != VERB_LAST:
            end += max(waiting, _NO_VERB * (stage[column - 1] & BEFORE_VERB))
        if aside[column - 1] and order != VERB_LAST:
            end = max(end, costs[END, behind + 1])  # a day completes nothing
        inside = 0.4 * (flags[column - 1] & flags[column] & IN_QUOTES > 0)
        if gap[column] & TIGHT or (aside[column - 1] and aside[column] and not gap[column] & PAUSE):
            inside = NEVER
        elif role[column] != EDGE and joined[table[WORD, column]]:
            inside += 0.6
        attached = NEVER * (gap[column] & ATTACHED > 0)
        costs[START, column] = start + inside + attached + NEVER * aside[column]
        costs[END, column] = end + inside
        costs[LEAVE, column] = leave + inside + attached + waiting
        costs[RESUME, column] = resume + inside + attached


@kernel_helper
def _opens_verb(table: Ints, column: int) -> bool:
    """The main verb, with any pronoun that is bound to it: "si è", "s'est"."""
    if table[STAGE, column] & MAIN_VERB:
        return table[ROLE, column - 1] not in (CLOSED, UNFINISHED)
    return table[ROLE, column] in (CLOSED, UNFINISHED) and table[STAGE, column + 1] & MAIN_VERB > 0


@kernel_helper
def _starting(table: Ints, column: int, behind: int, gaps: int) -> float:
    """Where the verb follows its subject, a headline starts at a subject."""
    role, before, stage = table[ROLE, column], table[ROLE, behind], table[STAGE, column]
    opens_name = before == PLAIN and table[FLAGS, column] & ~table[FLAGS, behind] & CAPITALIZED
    has_article = role == CLOSED or table[ROLE, column - 1] == ARTICLE
    start = _COSTS[before, _START_AFTER]
    if table[ROLE, column - 1] == EDGE and (role == LINK or is_verb(role)):
        return 0.0
    if table[STAGE, behind] & ~stage & REPORTING or (
        before == SPEECH and stage & (WAITING | REPORTING) == WAITING
    ):
        # What was said, if it opens on "at least" but not on "it".
        start = 0.4 + 1.0 * (role == UNFINISHED and not table[GAP, column + 1] & TIGHT)
    elif before != EDGE and gaps & PAUSE:
        if table[STAGE, behind] & ~stage & FRONTED:
            start = 0.0
        elif stage & BESIDE_VERB and (opens_name or has_article) and not _opens_verb(table, column):
            start = 0.4  # "two days after the storm, | the port opened"
        elif opens_name and table[FLAGS, column + 1] & CAPITALIZED and _opens_verb(table, column + 2):
            start = 0.5  # "the minister of health, | Ada Brill, said"
        elif gaps & STRONG or before == SPEECH:
            start = 0.3
        else:
            start = 0.5 if table[FLAGS, column] & UNSPACED_WORD else NEVER
        start += 1.0 * (role == PREPOSITION)
    elif opens_name and stage & (BEFORE_VERB | NESTED | FRONTED | INSERTED) == BEFORE_VERB:
        start = 0.4  # a name, without the description before it
    return float(start + _COSTS[role, _FIRST])


@kernel_helper
def _resuming(table: Ints, column: int, gaps: int) -> float:
    role = table[ROLE, column]
    if _opens_verb(table, column):
        # With no comma before it, the words that were skipped may hold its true subject.
        if not gaps & PAUSE and table[STAGE, column - 1] & (INSERTED | BESIDE_VERB) > BESIDE_VERB:
            return 1.0 if table[FLAGS, column - 1] & CAPITALIZED else NEVER
        return 1.0 if role == VERB and not gaps & PAUSE else 0.1
    if table[STAGE, column] & (BEFORE_VERB | MAIN_VERB):
        return float(_COSTS[role, _RESUME_ON] + 0.9)
    if gaps & PAUSE and CLOSED <= role <= ARTICLE:
        return 0.5 if table[FLAGS, column] & UNSPACED_WORD else NEVER
    return float(_COSTS[role, _RESUME_ON])


@kernel_helper
def _closing(table: Ints, column: int, ahead: int, cut: float) -> float:
    """A verb wants its object, and a number its noun."""
    last, flags = table[ROLE, column - 1], table[FLAGS, column - 1]
    if cut == 0 and table[ROLE, ahead] != CLAUSE and last in (VERB, UNFINISHED, NEGATING):
        return 0.1
    if cut and last == PLAIN and table[ROLE, column - 2] == AUXILIARY and not flags & CAPITALIZED:
        last = VERB
    if last == VERB and cut and table[ROLE, ahead] not in (PREPOSITION, CONJUNCTION):
        last = SPEECH  # as bad as "the minister said"
    if cut and flags & HAS_DIGIT and not (table[ASIDE, column - 1] or table[GAP, column - 1] & TIGHT):
        cut += 0.6
    elif table[ROLE, ahead] == LINK and flags & CAPITALIZED:
        cut = min(cut, 0.6)
    elif not (flags & CAPITALIZED or table[GAP, column] & PAUSE or table[ROLE, ahead] == EDGE):
        # "Published the names | of": a bare noun after its verb says little.
        cut += 1.2 * is_verb(table[ROLE, column - 2 - (table[ROLE, column - 2] in (ARTICLE, CLOSED))])
    return float(cut + _COSTS[last, _LAST])


@kernel_helper
def _verb_last(
    table: Ints, column: int, behind: int, gaps: int, cut: float
) -> tuple[float, float, float, float]:
    """Every phrase leans on what follows it, so any may go, but the end must stay."""
    role, last, before = table[ROLE, column], table[ROLE, column - 1], table[ROLE, behind]
    if role >= POSTPOSITION and table[GAP, column] & INFLECTED:
        role = PLAIN
    start, leave = _COSTS[before, _START_AFTER], _COSTS[last, _LEAVE_AFTER]
    end = _COSTS[last, _LAST] + cut + _NO_VERB * (table[STAGE, column - 1] & BEFORE_VERB)
    stage, ahead = table[STAGE, column - 1], column + (role == PLAIN)
    if stage & MAIN_VERB or (stage & AFTER_VERB and table[ASIDE, column - 1]):
        end = 0.0 if CLOSED < last < POSTPOSITION or last == TRAILING else end
    elif role == LIGHT_VERB and last == PLAIN:
        after = column
        while table[ROLE, after] == LIGHT_VERB:
            after += 1
        if table[GAP, after] & PAUSE:
            end = 3.0  # the verbal noun of an earlier clause, which describes nothing after it
    is_one_word = table[ROLE, ahead] >= POSTPOSITION or table[GAP, ahead] & PAUSE > 0
    if is_verb(before) or (gaps & PAUSE and before == PLAIN):
        start = 0.2
    elif last == PLAIN and table[GAP, column] & SPACED:
        start, leave = min(start, 0.8), 0.8  # its ending may do a postposition's work
    is_lesser_verb = is_verb(table[ROLE, ahead]) and table[STAGE, ahead] & BEFORE_VERB
    if is_lesser_verb and before != EDGE and not gaps & PAUSE:
        start += 1.2  # without what it acts on
    elif (is_verb(before) or before == MODIFIER) and is_one_word and not gaps & PAUSE:
        start += 0.8  # "the case", without the words that say which
    start += _COSTS[role, _FIRST]
    return start, end, leave, start + 0.1
