"""Finds the passages that a later document has overtaken: old figures, forecasts and interim states."""

from typing import NamedTuple

import numpy as np

from stream_app.jit.compiler import Floats, Ints, kernel, kernel_helper
from stream_app.stories.arrays import Keys
from stream_app.stories.signatures.signature import DATE, FLAGS, KIND, NUMBER, PROVISIONAL, STEM, TOKENS_END
from stream_app.stories.summary.passages import POSITION


class Pool(NamedTuple):
    """The passages of several documents, oldest first. Each document's first row is its headline."""

    table: Ints
    tokens: Keys
    first_rows: Ints  # for each document, and one more
    first_tokens: Ints  # for each row, and one more


@kernel
def locate_tokens(table: Ints, first_rows: Ints) -> Ints:
    first_tokens = np.zeros(len(table) + 1, np.int32)
    for document in range(len(first_rows) - 1):
        offset = first_tokens[first_rows[document]]
        for row in range(first_rows[document], first_rows[document + 1]):
            first_tokens[row + 1] = offset + table[row, TOKENS_END]
    return first_tokens


# The columns of a figure: its number, its row, and the two words on each side of it.
_VALUE, _ROW, _NEXT, _AFTER_NEXT, _PREVIOUS, _BEFORE_PREVIOUS = range(6)
_MAX_FIGURES = 40  # of a document, so that tables of results cost no more than prose


@kernel_helper
def _list_figures(pool: Pool) -> tuple[Keys, Ints]:
    documents = len(pool.first_rows) - 1
    figures, firsts = np.zeros((documents * _MAX_FIGURES, 6), np.uint32), np.zeros(documents + 1, np.int32)
    count = 0
    for document in range(documents):
        for row in range(pool.first_rows[document], pool.first_rows[document + 1]):
            start, end = pool.first_tokens[row], pool.first_tokens[row + 1]
            for place in range(start, end):
                if pool.tokens[place] & KIND == NUMBER and count < firsts[document] + _MAX_FIGURES:
                    figures[count, _VALUE], figures[count, _ROW] = pool.tokens[place], row
                    for column, offset in enumerate((1, 2, -1, -2)):
                        if start <= place + offset < end and pool.tokens[place + offset] & KIND != NUMBER:
                            figures[count, _NEXT + column] = pool.tokens[place + offset] & STEM
                    count += 1
        firsts[document + 1] = count
    return figures, firsts


@kernel_helper
def _likeness(figures: Keys, one: int, other: int) -> int:
    """How alike the words around two figures are. From 2 up, they probably count the same thing."""
    score = int(figures[one, _NEXT] != 0 and figures[one, _NEXT] == figures[other, _NEXT])
    for column in range(_NEXT, 6):
        for other_column in range(_NEXT, 6):
            score += figures[one, column] != 0 and figures[one, column] == figures[other, other_column]
    return score


@kernel_helper
def _states(figures: Keys, first: int, last: int, value: int) -> bool:
    found = False
    for figure in range(first, last):
        found |= figures[figure, _VALUE] == value
    return found


@kernel_helper
def _leads(pool: Pool, figures: Keys, figure: int) -> bool:
    """Whether a figure is in a headline or a lead, and is no part of a date."""
    is_date = (figures[figure, _VALUE] | figures[figure, _NEXT] | figures[figure, _PREVIOUS]) & DATE
    return bool(pool.table[figures[figure, _ROW], POSITION] == 0 and not is_date)


@kernel
def find_outdated(pool: Pool, recency: Floats, old_documents: int) -> Ints:
    """For each row, 1 if it has a figure that the latest document to speak of it gives otherwise,
    or is provisional and in one of the first `old_documents`.

    Words often change with the figure, as "killed 12" becomes "the toll rose to 31". So a figure in a lead
    is also outdated when a later lead has another, and that document does not repeat the first.
    """
    figures, firsts = _list_figures(pool)
    outdated = np.zeros(len(pool.table), np.int32)
    for document in range(old_documents):
        headline, end = pool.first_rows[document], pool.first_rows[document + 1]
        # If its headline and its opening are both provisional, the whole report has been overtaken.
        whole = pool.table[headline, FLAGS] & pool.table[min(headline + 1, end - 1), FLAGS]
        for row in range(headline, end):
            outdated[row] = (pool.table[row, FLAGS] | whole) & PROVISIONAL != 0
    for document in range(len(firsts) - 2):
        first, last = firsts[document], firsts[document + 1]
        for figure in range(first, last):
            value, in_lead = figures[figure, _VALUE], False
            for same in range(first, last):
                in_lead |= figures[same, _VALUE] == value and _leads(pool, figures, same)
            for later in range(len(firsts) - 2, document, -1):
                agrees = differs = 0
                is_repeated = has_other_lead = False
                for other in range(firsts[later], firsts[later + 1]):
                    if figures[other, _VALUE] == value:
                        agrees, is_repeated = max(agrees, _likeness(figures, figure, other)), True
                    elif not _states(figures, first, last, figures[other, _VALUE]):
                        differs = max(differs, _likeness(figures, figure, other))
                        has_other_lead |= _leads(pool, figures, other)
                is_replaced = differs >= 2 and differs > agrees
                is_later = recency[later] > recency[document]
                if is_replaced or (in_lead and has_other_lead and is_later and not agrees):
                    outdated[figures[figure, _ROW]] = 1
                    break
                if is_repeated:
                    break
    return outdated
