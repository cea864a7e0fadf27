"""Scores a document's terms, and finds the name or phrase in which each of the best usually stands."""

import math
from typing import NamedTuple

import numpy as np

from stream_app.features.topic.term_weights import COUNT, TermWeights
from stream_app.jit.compiler import Floats, Hashes, Ints, at, inlined_helper, kernel, kernel_helper
from stream_app.jit.hash_table import new_table
from stream_app.keywords.lexicon import HAS_ENDINGS, HAS_PREFIXES, KINDS, RANK, VAGUE, Lexicon
from stream_app.keywords.links import SPACED, link_words
from stream_app.keywords.roles import COMMON, NAME, OPENER, assign_roles, assign_term_roles
from stream_app.keywords.terms import COLUMNS, GROUP, LOST, describe_terms
from stream_app.keywords.words import Words
from stream_app.text.analysis import TextArrays
from stream_app.text.syntax.words import DASH, HYPHEN, SPACE, mark_of

CANDIDATES = 14
# A candidate's columns: a span of words, the word that earned its score, and its uses, title included.
FIRST, END, HEAD, USES = range(4)
LONGEST = 6  # words

_OPENING = 40  # words. A single word that the story uses once counts only there, or in the title.
_TOO_COMMON = 150  # a rank
_USUAL_RATE = 1e-4  # of a word in a collection. A word with this rate has a rarity of 1.
_NAME_WORTH = 2.0
_VOTES, _CLARITY = 3, 4
_ALL_VOTES = 1000


class Candidates(NamedTuple):
    spans: Ints  # a row for each, best first
    scores: Floats  # 0 after the last
    terms: Ints  # see terms.py
    roles: Ints  # see roles.py
    links: Ints  # see links.py


@kernel
def find_candidates(
    arrays: TextArrays, story_starts: Ints, weights: TermWeights, lexicon: Lexicon, folds: Hashes
) -> tuple[Ints, Floats, Ints, Ints, Ints, Ints, Ints, Ints]:
    """The fields of `Candidates`, then each word's place among those to tag, those words, and their gaps."""
    text = Words(
        arrays.codes, arrays.word_starts, arrays.word_ends, arrays.word_flags, arrays.terms, arrays.term_flags
    )
    # Helpers that allocate nothing count no references, which makes their loops much faster.
    count = len(arrays.term_hashes)
    terms, tallies = np.zeros((count, COLUMNS), np.int32), np.zeros((5, count), np.int32)
    stems = new_table(2 * count if lexicon.traits & (HAS_PREFIXES | HAS_ENDINGS) else 0)
    describe_terms(arrays, lexicon, folds, stems, terms)
    roles, links = np.zeros(len(text.terms), np.int32), np.zeros(len(text.terms) + 1, np.int32)
    assign_term_roles(arrays.codes, arrays.term_spans, arrays.term_flags, weights, terms)
    assign_roles(
        text, (arrays.first_words, arrays.sentence_flags, story_starts), weights, terms, lexicon.traits, roles
    )
    link_words(text, weights, terms, lexicon.traits, roles, links)
    found = Candidates(np.zeros((CANDIDATES + 1, 4), np.int32), np.zeros(CANDIDATES + 1), terms, roles, links)
    _rank(text, arrays.title_terms, weights, found, tallies)
    _find_phrases(text, found, tallies[4], np.zeros((2 * CANDIDATES, 5), np.int32))
    rows, contexts = np.zeros(len(roles), np.int32), np.zeros((2, 24 * CANDIDATES), np.int32)
    size = _list_contexts(text, arrays.first_words, found.spans, roles, rows, contexts)
    return found.spans, found.scores, terms, roles, links, rows, contexts[0][:size], contexts[1][:size]


@kernel_helper
def _rank(text: Words, title_terms: Ints, weights: TermWeights, found: Candidates, tallies: Ints) -> None:
    spans, scores, terms, roles, links = found
    uses, firsts, named, titled = tallies[0], tallies[1], tallies[2], tallies[3]
    for i in range(len(title_terms)):
        titled[terms[title_terms[i], GROUP]] = 1
    opening = 0
    # Backwards, so that the first use is written last and the loop needs no branch.
    for word in range(len(roles) - 1, -1, -1):
        role, group = roles[word], terms[at(text.terms, word), GROUP]
        is_initial = (links[word] == SPACED) & (text.word_ends[word] - text.word_starts[word] == 1)
        counts = (role >= COMMON) & (not is_initial)
        opening += (word - opening) * counts
        firsts[group] += (word - firsts[group]) * counts
        uses[group] += counts
        named[group] += counts & ((role == NAME) | ((role == OPENER) & (links[word + 1] > 0)))
    for group in range(len(terms)):
        word, count = firsts[group], uses[group]
        if (count == 0) | ((count + named[group] + titled[group] == 1) & (word - opening >= _OPENING)):
            continue
        term, is_name, distance = text.terms[word], 2 * named[group] >= count, word - opening
        rank = terms[term, RANK]
        is_wanted = count > 1 or titled[group] or distance < _OPENING
        is_plain = terms[term, KINDS] & VAGUE or 0 < rank < _TOO_COMMON
        if not (is_wanted or (is_name and links[word] + links[word + 1])) or (is_plain and not is_name):
            continue
        # χ² over the square of the count says how rare the word is elsewhere.
        rarity = math.sqrt(
            math.sqrt(weights.weights[term] * len(roles) * _USUAL_RATE) / weights.stats[COUNT, term]
        )
        rarity = _NAME_WORTH if is_name else rarity
        if rank:
            rarity *= 0.85 if is_name else (rank + 400) / (rank + 1200)
        # News names its subject early.
        score = (
            math.sqrt(count * math.sqrt(count)) * rarity * (1 + 80 / (40 + distance)) * (1 + titled[group])
        )
        place = CANDIDATES
        while place and score > scores[place - 1]:
            spans[place, HEAD], spans[place, USES] = spans[place - 1, HEAD], spans[place - 1, USES]
            scores[place] = scores[place - 1]
            place -= 1
        spans[place, HEAD], spans[place, USES], scores[place] = word, count + titled[group], score
    scores[CANDIDATES] = 0


@kernel_helper
def _find_phrases(text: Words, found: Candidates, places: Ints, best: Ints) -> None:
    """`best` gets two rows for each candidate: its clearest use alone, and in a phrase."""
    spans, scores, terms, roles, links = found
    for place in range(CANDIDATES):
        if scores[place]:
            places[terms[text.terms[spans[place, HEAD]], GROUP]] = place + 1
    end = 0
    while end < len(roles):
        first, end = end, end + 1
        while links[end]:
            end += 1
        for word in range(first, end if end - first <= LONGEST else first):
            place = places[terms[text.terms[word], GROUP]] - 1
            if place < 0 or roles[word] < COMMON:
                continue
            row = 2 * place + (end - first > 1)
            best[row, _VOTES] += _votes(text, found, first, end, word)
            has_particle = terms[text.terms[word], LOST] > 0
            clarity = 1 + (not has_particle) + 2 * (roles[first] != OPENER) + 4 * (end - first <= 3)
            if clarity > best[row, _CLARITY]:
                best[row, FIRST], best[row, END], best[row, HEAD], best[row, _CLARITY] = (
                    first,
                    end,
                    word,
                    clarity,
                )
    for place in range(CANDIDATES):
        row = 2 * place + (best[2 * place + 1, _VOTES] >= best[2 * place, _VOTES])
        spans[place, FIRST], spans[place, END] = best[row, FIRST], best[row, END]
        spans[place, HEAD] = best[row, HEAD]


@inlined_helper
def _votes(text: Words, found: Candidates, first: int, end: int, word: int) -> int:
    """A person's full name is given once, and then only a part of it. So that one use outvotes the others."""
    if (
        end - first == 1
        or found.roles[end - 1] < OPENER
        or found.roles[end - 2] < OPENER
        or found.links[end - 1] != SPACED
    ):
        return 1
    if not found.terms[text.terms[end - 1], RANK] and not found.terms[text.terms[word], RANK]:
        return _ALL_VOTES
    return 4 if word == end - 1 else 1


@kernel_helper
def _list_contexts(text: Words, first_words: Ints, spans: Ints, roles: Ints, rows: Ints, table: Ints) -> int:
    """Lists the words to tag and the gaps before them, with -1 between passages, and returns how many.

    `rows` gets each word's place in the list.
    """
    for place in range(CANDIDATES):
        first, end = spans[place, FIRST], spans[place, END]
        if end and not (end - first > 1 and roles[first] == roles[end - 1] == NAME):
            reach = 2 if roles[first] == COMMON else 1
            for word in range(max(0, first - reach), min(len(roles), end + reach)):
                rows[word] = roles[word] > 0
    count, sentence = 1, 0
    table[0, 0] = -1
    for word in range(len(roles)):
        if not rows[word]:
            continue
        while first_words[sentence + 1] <= word:
            sentence += 1
        if word == first_words[sentence] or not rows[word - 1]:
            table[0, count] = -1
            count += 1
        else:
            for i in range(text.word_ends[word - 1], text.word_starts[word]):
                table[1, count] |= mark_of(text.codes[i])
            if table[1, count] & HYPHEN and table[1, count] & SPACE:
                table[1, count] ^= HYPHEN | DASH
        table[0, count], rows[word] = word, count
        count += 1
    return count
