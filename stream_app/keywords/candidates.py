"""Scores a document's terms, and finds the name or phrase in which each of the best usually stands."""

import math

import numpy as np

from stream_app.features.topic.term_weights import COUNT, TermWeights
from stream_app.jit.compiler import Floats, Ints, at, kernel_helper
from stream_app.keywords.lexicon import HAS_GENITIVE, JOINS_NOUNS, KINDS, LINK, RANK, VAGUE
from stream_app.keywords.links import DOUBTFUL, SHORT, SPACED
from stream_app.keywords.roles import COMMON, NAME, OPENER
from stream_app.keywords.terms import DEFINITE, GROUP, LOST, MAYBE_INFLECTED
from stream_app.keywords.words import FIRST_CASELESS, Words
from stream_app.text.analysis import (
    AFTER_PAUSE,
    ALL_CAPITALS,
    CAPITALIZED,
    CLOSED_CLASS,
    FUNCTION_WORD,
    HAS_DIGIT,
)

CANDIDATES = 14
# A candidate has two rows: its clearest use alone, and in a phrase. These are their columns.
FIRST, END, HEAD = range(3)  # a span of words, and the word that earned the score
VOTES = 3  # its uses of that kind, less those that are cut from something longer
USES = 4  # of any kind
EARLY = 5  # 1 if the opening has it, and 2 or more if the title does
SAME = 6  # how often the text has that very span
_CLARITY, _COLUMNS = 7, 8

BRIEF = 60  # words
_LONGEST = 6  # words
_OPENING = 60  # words
_TOO_COMMON = 150  # a rank
_USUAL_RATE = 1e-4  # of a word in a collection. A word with this rate has a rarity of 1.
_NAME_WORTH = 2.0
_ALL_VOTES = 1000


@kernel_helper
def rank_terms(text: Words, title_terms: Ints, weights: TermWeights, scores: Floats) -> Ints:
    """The candidates' rows, with no spans yet. `scores` gets theirs, best first and 0 after the last."""
    terms, roles, links = text.table, text.roles, text.links
    tallies = np.zeros((len(terms), 4), np.int32)  # uses, the first of them, uses as a name, and the title's
    for i in range(len(title_terms)):
        tallies[terms[title_terms[i], GROUP], 3] = 1
    opening = 0
    # Backwards, so that the first use is written last and the loop needs no branch.
    for word in range(len(roles) - 1, -1, -1):
        role, group = roles[word], at(terms[at(text.terms, word)], GROUP)
        is_initial = (links[word] == SPACED) & (text.word_ends[word] - text.word_starts[word] == 1)
        counts = (role >= COMMON) & (not is_initial)
        opening += (word - opening) * counts
        tallies[group, 0] += counts
        tallies[group, 1] += (word - tallies[group, 1]) * counts
        tallies[group, 2] += counts & ((role == NAME) | ((role == OPENER) & (links[word + 1] > 0)))
    rows = np.zeros((2 * CANDIDATES + 2, _COLUMNS), np.int32)
    for group in range(len(terms)):
        count, word, named, titled = (
            tallies[group, 0],
            tallies[group, 1],
            tallies[group, 2],
            tallies[group, 3],
        )
        distance = word - opening
        # A word that is used once counts only in the opening. There it may be a name that no capital shows.
        may_be_name = (len(roles) <= BRIEF) | (text.codes[text.word_starts[word]] >= FIRST_CASELESS)
        is_wanted = (count + titled > 1) | ((distance < _OPENING) & (may_be_name | (roles[word] >= OPENER)))
        is_wanted |= (named > 0) & (links[word] + links[word + 1] > 0)
        if (count == 0) | (not is_wanted):
            continue
        term = text.terms[word]
        rank = terms[term, RANK]
        if 2 * named >= count:
            rarity = _NAME_WORTH * (0.85 if rank else 1.0)
        elif terms[term, KINDS] & VAGUE or 0 < rank < _TOO_COMMON:
            continue
        else:
            # χ² over the square of the count says how rare the word is elsewhere.
            rarity = math.sqrt(weights.weights[term] * len(roles) * _USUAL_RATE) / weights.stats[COUNT, term]
            rarity = math.sqrt(rarity) * ((rank + 400) / (rank + 1200) if rank else 1.0)
        # News names its subject early.
        score = math.sqrt(count * math.sqrt(count)) * rarity * (1 + 80 / (40 + distance)) * (1 + titled)
        place = CANDIDATES
        while place and score > scores[place - 1]:
            for column in (HEAD, USES, EARLY):
                rows[2 * place, column] = rows[2 * place - 2, column]
            scores[place] = scores[place - 1]
            place -= 1
        rows[2 * place, HEAD], rows[2 * place, USES] = word, count + titled
        rows[2 * place, EARLY], scores[place] = (distance < _OPENING) + 2 * titled, score
    scores[CANDIDATES] = 0
    return rows


@kernel_helper
def find_phrases(text: Words, traits: int, scores: Floats, rows: Ints) -> None:
    terms, roles, links = text.table, text.roles, text.links
    places = np.zeros((1, len(terms)), np.int32)[0]
    for place in range(CANDIDATES):
        if scores[place]:
            places[terms[text.terms[rows[2 * place, HEAD]], GROUP]] = place + 1
    for word in range(len(roles)):
        place = places[at(terms[at(text.terms, word)], GROUP)] - 1
        if (place < 0) | (roles[word] < COMMON):
            continue
        first, end = word, word + 1
        while links[first] and end - first <= _LONGEST:
            first -= 1
        while links[end] and end - first <= _LONGEST:
            end += 1
        is_whole = end - first <= _LONGEST
        for each in range(first, end):
            is_whole &= links[each] != DOUBTFUL
        if end - first > 2 and _opens_on_label(text, first, end):
            first, end = (first, first + 1) if word == first else (first + 1, end)
        row, term = 2 * place + (end - first > 1), text.terms[word]
        if not is_whole or _is_cut(text, traits, first, end):
            rows[row, VOTES] -= end - first == 1
            continue
        # A name is given whole once, and then only a part of it. So that one use outvotes the others.
        is_first = rows[2 * place, _CLARITY] + rows[2 * place + 1, _CLARITY] == 0
        is_rare = terms[term, RANK] + terms[text.terms[end - 1], RANK] == 0
        if roles[word] >= OPENER:
            is_full = (roles[end - 2] >= OPENER) & (roles[end - 1] >= OPENER) & (links[end - 1] == SPACED)
            is_full &= is_rare | (is_first & (word == end - 1))
        else:
            is_full = is_first & is_rare & (end - first == 2) & (word == first) & (traits & JOINS_NOUNS > 0)
        rows[row, VOTES] += _ALL_VOTES if is_full & (end - first > 1) else 1
        clarity = 1 + (terms[term, KINDS] & DEFINITE > 0) + 2 * (not terms[term, LOST])
        clarity += 4 * (roles[first] != OPENER) + 8 * (end - first <= 3)
        is_same = terms[text.terms[first], GROUP] == terms[text.terms[rows[row, FIRST]], GROUP]
        is_same &= terms[text.terms[end - 1], GROUP] == terms[text.terms[rows[row, END] - 1], GROUP]
        rows[row, SAME] += is_same
        if clarity > rows[row, _CLARITY]:
            rows[row, SAME] = max(1, rows[row, SAME] * is_same)
            rows[row, FIRST], rows[row, END], rows[row, HEAD], rows[row, _CLARITY] = first, end, word, clarity


@kernel_helper
def _opens_on_label(text: Words, first: int, end: int) -> bool:
    """As in "Canadian Ada Brill" or "VRT Ada Brill", where a rare name follows a word that is none."""
    terms, starts, ends, links = text.table, text.word_starts, text.word_ends, text.links
    size = ends[first] - starts[first]
    is_label = size > (SHORT if terms[text.terms[first], RANK] else 2 * SHORT)
    is_label |= text.word_flags[first] & ALL_CAPITALS > 0
    for word in range(first + 1, end):
        term, may_be_given = text.terms[word], (word < end - 1) & (ends[word] - starts[word] <= SHORT + 1)
        is_label &= (text.roles[word] == NAME) & (terms[term, KINDS] & VAGUE == 0)
        is_label &= (terms[term, RANK] == 0) | may_be_given
    return bool(is_label & (links[first + 1] == SPACED) & (links[end - 1] == SPACED))


@kernel_helper
def _is_cut(text: Words, traits: int, first: int, end: int) -> bool:
    """Whether the words beside a span show that it is only a part of a name or a phrase."""
    terms, roles, flags, last = text.table, text.roles, text.word_flags, text.terms[end - 1]
    is_alone, is_name, rank = end - first == 1, roles[end - 1] >= OPENER, terms[last, RANK]
    if is_alone & (first > 1) & (flags[first - 1] & flags[first] & CAPITALIZED > 0):
        is_in_sentence = text.word_starts[first - 1] == text.word_ends[first - 2] + 1
        if is_in_sentence & (text.term_flags[text.terms[first - 1]] & CLOSED_CLASS > 0):
            return True  # the "Havre" of "Le Havre"
    if end == len(roles) or flags[end] & AFTER_PAUSE or text.word_starts[end] > text.word_ends[end - 1] + 1:
        return False
    kinds, following = terms[last, KINDS], text.terms[end]
    # As in "a rise of", "Federal Office of statistics" and "Velmar Flight 12".
    is_cut = (terms[following, KINDS] & LINK > 0) & (is_alone | (is_name & (rank > 0)))
    is_cut |= is_name & (kinds & VAGUE > 0) & (flags[end] & HAS_DIGIT > 0)
    # A genitive is of use only as one word whose stem is known.
    is_owner = ((kinds & MAYBE_INFLECTED > 0) & (rank == 0)) | ((terms[last, LOST] > 0) & (not is_alone))
    is_owner &= is_name & (traits & HAS_GENITIVE > 0) & (text.term_flags[following] & FUNCTION_WORD == 0)
    return bool(is_cut | is_owner)
