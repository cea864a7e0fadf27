"""A document's keywords: the names and noun phrases around its highest-scoring words."""

from typing import NamedTuple

import numpy as np

from stream_app.features.topic.background import Background
from stream_app.features.topic.collocations import is_own_dot
from stream_app.features.topic.term_weights import TermWeights, weigh_terms
from stream_app.jit.compiler import Hashes, Ints, kernel, kernel_helper
from stream_app.keywords.candidates import (
    BRIEF,
    CANDIDATES,
    EARLY,
    END,
    FIRST,
    HEAD,
    SAME,
    USES,
    VOTES,
    find_phrases,
    rank_terms,
)
from stream_app.keywords.lexicon import ALWAYS_INFLECTS, HAS_PREFIXES, Lexicon, lexicon_for
from stream_app.keywords.links import link_words
from stream_app.keywords.phrases import LONE_NOUN, UNSETTLED, by_capitals, is_subject, judge, tag_around
from stream_app.keywords.roles import COMMON, assign_roles, assign_term_roles
from stream_app.keywords.terms import ARTICLE, GROUP, LOST, describe_terms
from stream_app.keywords.words import FIRST_CASELESS, Words
from stream_app.text.analysis import AnalyzedText, TextArrays
from stream_app.text.syntax.tagger import Tagger, tagger_for
from stream_app.text.truncation import collapse
from stream_app.text.unicode.characters import FOLDS
from stream_app.text.unicode.folding import ADDEND
from stream_app.text.words.joined import whole_word

MOST = 8

_LONGEST_CHARS = 48
# After so many keywords, one with less than this share of the best score ends the list.
_ENOUGH, _WEAK = 4, 0.17
_FIRST_ACCENTED, _LAST_ACCENTED = 0xC0, 0x17F


class Keywords(NamedTuple):
    text: AnalyzedText
    term_weights: TermWeights
    spellings: list[str]  # best first, as the source has them


def find_keywords(text: AnalyzedText, background: Background) -> Keywords:
    weights, lexicon, tagger = (
        weigh_terms(text, background),
        lexicon_for(text.language),
        tagger_for(text.language),
    )
    chosen = _choose(text.arrays, text.story_starts, weights, lexicon, tagger, FOLDS).tolist()
    return Keywords(text, weights, [collapse(text.source[start:end]) for _, _, start, end in chosen if end])


@kernel
def _choose(
    arrays: TextArrays, story_starts: Ints, weights: TermWeights, lexicon: Lexicon, tagger: Tagger,
    folds: Hashes,
) -> Ints:  # fmt: skip
    """A row for each keyword, with its span in words and in offsets. Rows of zeros follow."""
    per_word = np.zeros((2, len(arrays.terms) + 1), np.int32)
    text = Words(
        arrays.codes, arrays.word_starts, arrays.word_ends, arrays.word_flags, arrays.terms,
        arrays.term_flags, describe_terms(arrays, lexicon, folds), per_word[0][:-1], per_word[1],
    )  # fmt: skip
    chosen, scores = np.zeros((MOST, 4), np.int32), np.zeros(CANDIDATES + 1)
    if not len(text.terms):
        return chosen
    assign_term_roles(text, arrays.term_spans, weights)
    assign_roles(text, arrays.first_words, arrays.sentence_flags, story_starts, weights.stats, lexicon.traits)
    link_words(text, weights, lexicon.traits)
    rows = rank_terms(text, arrays.title_terms, weights, scores)
    find_phrases(text, lexicon.traits, scores, rows)
    count, lone_nouns, best = 0, 0, 0.0
    for place in range(CANDIDATES):
        if count == MOST or scores[place] <= _WEAK * best * (count >= _ENOUGH):
            break
        alone = 2 * place
        row = alone + (rows[alone + 1, VOTES] >= max(1, rows[alone, VOTES]))
        first, end, head = int(rows[row, FIRST]), int(rows[row, END]), int(rows[row, HEAD])
        if rows[row, VOTES] <= 0:
            continue
        uses = int(rows[alone, USES])
        kind = by_capitals(text, first, end, uses)
        if kind == UNSETTLED:
            tags, start = tag_around(text, tagger, folds, arrays.first_words, first, end)
            same = rows[row, SAME]
            kind, first, end = judge(text, weights.stats, lexicon, tags, start, first, end, head, uses, same)
        if kind == LONE_NOUN:
            # The title counts as two uses. The opening must have the noun unless the title does.
            uses = (min(rows[row, VOTES], uses) + (rows[alone, EARLY] & 2)) * (rows[alone, EARLY] > 0)
            kind *= is_subject(text, weights.stats, lexicon.traits, first, uses, place, lone_nouns)
        if kind and not _repeats(text, folds, chosen, first, end, head):
            start, stop = _offsets(text, lexicon.traits, first, end)
            # Two capitals that the text uses once may stand for anything.
            is_initials = (uses == 1) & (text.codes[start] < FIRST_CASELESS) & (len(text.terms) > BRIEF)
            if 1 + is_initials < stop - start <= _LONGEST_CHARS:
                chosen[count, FIRST], chosen[count, END] = first, end
                chosen[count, 2], chosen[count, 3] = start, stop
                count, best = count + 1, max(best, scores[place])
                lone_nouns += kind == LONE_NOUN
    return chosen


@kernel_helper
def _offsets(text: Words, traits: int, first: int, end: int) -> tuple[int, int]:
    """Without particles, and with any sign or dot that is part of the last word."""
    terms, start, last_start = text.table, text.word_starts[first], text.word_starts[end - 1]
    _, stop = whole_word(text.codes, text.word_starts, text.word_ends, text.word_flags, end - 1)
    stop += is_own_dot(text.codes, last_start, stop)
    if traits & HAS_PREFIXES:
        term = text.terms[first]
        return start + terms[term, LOST] + terms[term, ARTICLE] * (end - first == 1), stop
    # In most languages the words of a phrase agree, so the last cannot lose its ending alone.
    loses_ending = end - first == 1 or traits & ALWAYS_INFLECTS > 0
    return start, stop - terms[text.terms[end - 1], LOST] * loses_ending


@kernel_helper
def _repeats(text: Words, folds: Hashes, chosen: Ints, first: int, end: int, head: int) -> bool:
    """Whether an earlier keyword has the word that earned this one its place, or most of its other words."""
    for earlier in range(len(chosen)):
        shared = 2 * (first < chosen[earlier, 1] and chosen[earlier, 0] < end)
        for word in range(first, end):
            for other in range(chosen[earlier, 0], chosen[earlier, 1]):
                if text.roles[word] >= COMMON and _are_forms(text, folds, word, other):
                    shared += 2 if word == head or chosen[earlier, 1] - chosen[earlier, 0] == 1 else 1
        if shared >= min(2, end - first):
            return True
    return False


@kernel_helper
def _are_forms(text: Words, folds: Hashes, word: int, other: int) -> bool:
    """Whether two words have one stem, or differ only towards their ends."""
    if text.table[text.terms[word], GROUP] == text.table[text.terms[other], GROUP]:
        return True
    start, other_start = text.word_starts[word], text.word_starts[other]
    shorter = min(text.word_ends[word] - start, text.word_ends[other] - other_start)
    stem = min(shorter - (shorter > 4), max(5, shorter - 2))
    for i in range(stem):
        code, other_code = text.codes[start + i], text.codes[other_start + i]
        # A plural may gain an accent or lose one, as "avión" does.
        is_accented = i > 2 and _FIRST_ACCENTED <= max(code, other_code) <= _LAST_ACCENTED
        if folds[code, ADDEND] != folds[other_code, ADDEND] and not is_accented:
            return False
    return bool(stem > (3 if text.codes[start] < FIRST_CASELESS else 2))
