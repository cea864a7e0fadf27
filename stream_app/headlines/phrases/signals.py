"""Each word's chance of being in a headline: a logistic model over signals that every language has."""

import math

import numpy as np

from stream_app.features.topic.collocations import is_among
from stream_app.features.topic.term_weights import COUNT, SPREAD, is_name, letters
from stream_app.headlines.phrases.clauses import AFTER_VERB, BEFORE_VERB, FRONTED, MAIN_VERB
from stream_app.headlines.phrases.words import (
    ASIDE,
    FLAGS,
    FROM,
    GAP,
    PAUSE,
    RANK,
    ROLE,
    SENTENCES,
    STAGE,
    STRONG,
    TERM,
    TO,
    WORD,
)
from stream_app.jit.compiler import Floats, Ints, kernel_helper
from stream_app.text.analysis import HAS_DIGIT, IN_QUOTES, UNSPACED_WORD
from stream_app.text.language.grammar import PLAIN, ROLES, VERB

_KINDS = 4  # function word, other word, name, number
_STEPS = 8
# Each signal has a weight for each of its values. docs/headlines.md says what the values are.
SIGNALS = {
    "place": SENTENCES * _STEPS,
    "commas": SENTENCES * 4,
    "count": _KINDS * _STEPS,
    "spread": _KINDS * _STEPS,
    "length": _KINDS * _STEPS,
    "topic": _STEPS,
    "role": len(ROLES),
    "setting": 4,
    "clause": _STEPS,
    "collocation": 4,
    "repeat": 2 * 3,
}
OFFSETS = np.cumsum([0, *SIGNALS.values()]).astype(np.int32)

_STEP_OF = np.searchsorted([1, 2, 3, 4, 6, 10, 16], np.arange(17), side="right")
_PER_WORD, _PER_IDEOGRAPH = 1.5, 0.55  # more would say more, and read worse
_ANY_WORD = 0.03  # a sentence that fits is best left whole
_TIME_STAMP = -4.0  # as in "Updates: 6:40 a.m."
_BY_TITLE = 0.6  # the share of its doubt that a word loses by being in the title


@kernel_helper
def _steps(value: int) -> int:
    return int(_STEP_OF[min(value, len(_STEP_OF) - 1)])


@kernel_helper
def read_signals(
    codes: Ints,
    sentences: int,
    topic: Floats,
    stats: Ints,
    joined: Ints,
    table: Ints,
    signals: Ints,
) -> None:
    """`signals` has a row for each column of the table."""
    seen = np.zeros(len(topic), np.int32)  # the last sentence that had each term, plus one
    place = commas = since_verb = 0
    for column in range(1, table.shape[1] - 1):
        word, term, rank = table[WORD, column], table[TERM, column], table[RANK, column]
        if word < 0:
            place = commas = since_verb = 0
            continue
        flags, stage, row = table[FLAGS, column], table[STAGE, column], signals[column]
        kind = 3 if flags & HAS_DIGIT else 0 if not topic[term] else 1 + is_name(stats, term)
        commas += place > 0 and table[GAP, column] & PAUSE > 0 and not table[ASIDE, column - 1]
        since_verb += stage & AFTER_VERB > 0
        row[0] = rank * _STEPS + min(_STEPS - 1, place // 5)
        row[1] = rank * 4 + min(3, commas)
        row[2] = kind * _STEPS + _steps(stats[COUNT, term] - 1)
        row[3] = kind * _STEPS + min(_STEPS - 1, 12 * (stats[SPREAD, term] - 1) // sentences)
        row[4] = kind * _STEPS + min(
            _STEPS - 1, letters(codes, table[FROM, column], table[TO, column]) * 2 // 3
        )
        row[5] = _steps(int(math.sqrt(topic[term]) / 2))
        row[6] = table[ROLE, column]
        row[7] = table[ASIDE, column] + 2 * (flags & IN_QUOTES > 0)
        row[8] = (
            min(7, 4 + since_verb // 4)
            if since_verb
            else 3
            if stage & FRONTED
            else stage & (BEFORE_VERB | MAIN_VERB)
        )
        row[9] = joined[word] + 2 * (word + 1 < len(joined) and joined[word + 1] > 0)
        row[10] = 3 * (kind > 0) + (2 if seen[term] == rank + 1 else seen[term] > 0)
        seen[term] = rank + 1
        place += not table[ASIDE, column]


@kernel_helper
def weigh_signals(
    codes: Ints, signals: Ints, weights: Floats, table: Ints, title: Ints, worths: Floats
) -> None:
    """Each word's worth, on the scale of the costs of cuts."""
    for column in range(1, len(signals) - 1):
        total = 0.0
        for signal in range(signals.shape[1]):
            total += weights[OFFSETS[signal] + signals[column, signal]]
        chance = 1 / (1 + math.exp(-total))
        if is_among(table[TERM, column], title) and table[ROLE, column] in (PLAIN, VERB):
            chance += _BY_TITLE * (1 - chance)
        is_dense = table[FLAGS, column] & UNSPACED_WORD and codes[table[FROM, column]] > 0x3000
        size = min(4, table[TO, column] - table[FROM, column])
        worths[column] = (chance + _ANY_WORD) * (_PER_IDEOGRAPH * size if is_dense else _PER_WORD)
        if table[ASIDE, column] and table[GAP, column] & STRONG:
            worths[column] = _TIME_STAMP
