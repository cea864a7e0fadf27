"""A document's keywords: its highest-scoring words, each with the name or collocation around it."""

from typing import NamedTuple

import numpy as np
import regex

from stream_app.features.topic.background import Background
from stream_app.features.topic.collocations import is_own_dot
from stream_app.features.topic.term_weights import COUNT, FIRST, TermWeights, is_name, weigh_terms
from stream_app.jit.compiler import Floats, Hashes, Ints, kernel, kernel_helper
from stream_app.keywords.foreign_words import is_foreign_function_word, with_foreign_function_words
from stream_app.text.analysis import (
    CAPITALIZED,
    HAS_DIGIT,
    MAYBE_FOREIGN,
    SHORTENED,
    AnalyzedText,
    TextArrays,
)
from stream_app.text.language.grammar import PLAIN, POSTPOSITION, Grammar, grammar_of, look_up
from stream_app.text.unicode.characters import FOLDS
from stream_app.text.unicode.folding import ADDEND

FEWEST, MOST = 5, 8

_CANDIDATES = 20
_LONGEST_WORDS, _LONGEST_CHARS = 6, 48
_WEAK = 0.03  # after the first FEWEST keywords, one with less than this share of the best score ends the list
# A candidate's first word, the word after its last, and its highest-scoring word.
_FIRST, _END, _HEAD = range(3)
# The particles in the capturing group also end many nouns, as in 전문가 and 고양이.
_KOREAN_PARTICLE = regex.compile(
    r"(?<=\w\w)(?:(?:에서|에게|으로|부터|까지|에)는?|[를은는]|(?<![마가])을|([이가의와과]))$"
)


class Keywords(NamedTuple):
    text: AnalyzedText  # with the function words of any other language in it flagged too
    term_weights: TermWeights
    spellings: list[str]  # best first, as the source has them


def find_keywords(text: AnalyzedText, background: Background) -> Keywords:
    term_weights = weigh_terms(text, background)
    spellings, suspects = _best_phrases(text, term_weights)
    # Few documents quote another language at length, so only those pay for a second pass.
    if any(is_foreign_function_word(text, term_weights, term) for term in suspects):
        text = with_foreign_function_words(text, term_weights)
        term_weights = weigh_terms(text, background)
        spellings, _ = _best_phrases(text, term_weights)
    return Keywords(text, term_weights, spellings)


def _best_phrases(text: AnalyzedText, term_weights: TermWeights) -> tuple[list[str], list[int]]:
    """The keywords, and the terms at their ends that may be function words of another language."""
    chosen = np.empty((MOST, 5), np.int32)
    count = _find(text.arrays, FOLDS, term_weights, grammar_of(text.language, text.script), chosen)
    rows = chosen[:count].tolist()
    keywords = [text.source[start:end] for _, _, start, end, _ in rows]
    if text.language == "ko":
        keywords = list(dict.fromkeys(_without_particle(keyword, text.source) for keyword in keywords))
    return keywords, [row[4] for row in rows if row[4] >= 0]


def _without_particle(keyword: str, source: str) -> str:
    """Drop a final particle. An ambiguous one is dropped only if the text also has the word without it."""
    particle = _KOREAN_PARTICLE.search(keyword)
    stem = keyword[: particle.start()] if particle else keyword
    return keyword if particle and particle[1] and source.count(stem) == source.count(keyword) else stem


@kernel
def _find(text: TextArrays, folds: Hashes, term_weights: TermWeights, grammar: Grammar, chosen: Ints) -> int:
    scores, candidates = np.zeros(_CANDIDATES + 1), np.zeros((_CANDIDATES + 1, 3), np.int32)
    places = np.zeros(len(text.term_flags), np.int32)
    _rank(text, term_weights, scores, candidates, places)
    _extend_to_phrases(text, term_weights.joined, candidates, places)
    return _choose(text, folds, grammar, scores, candidates, chosen)


@kernel_helper
def _rank(
    text: TextArrays, term_weights: TermWeights, scores: Floats, candidates: Ints, places: Ints
) -> None:
    """List the best terms by score. `places` gets each listed term's place in the list, plus one."""
    weights, stats, _ = term_weights
    for i in range(len(text.title_terms)):
        places[text.title_terms[i]] = -1
    for term in range(len(weights)):
        word = stats[FIRST, term] - 1
        # News names its subject early.
        boost = 1 + 30 / (31 + word) + 0.3 * is_name(stats, term) - 0.6 * places[term]
        score, place = weights[term] * stats[COUNT, term] * boost * boost * boost * boost, _CANDIDATES
        if score > scores[_CANDIDATES - 1] and word >= 0 and not _is_number(text.word_flags[word]):
            while place and score > scores[place - 1]:
                candidates[place, _HEAD], scores[place] = candidates[place - 1, _HEAD], scores[place - 1]
                place -= 1
            candidates[place, _HEAD], scores[place] = word, score
    for place in range(_CANDIDATES):
        if scores[place]:
            word = candidates[place, _HEAD]
            candidates[place, _FIRST], candidates[place, _END] = word, word + 1
            places[text.terms[word]] = place + 1


@kernel_helper
def _is_number(flags: int) -> bool:
    return flags & (HAS_DIGIT | CAPITALIZED) == HAS_DIGIT


@kernel_helper
def _extend_to_phrases(text: TextArrays, joined: Ints, candidates: Ints, places: Ints) -> None:
    end = 0
    while end < len(joined):
        first, end = end, end + 1
        while end < len(joined) and joined[end]:
            end += 1
        chars = text.word_ends[end - 1] - text.word_starts[first]
        is_phrase = 1 < end - first <= _LONGEST_WORDS and chars <= _LONGEST_CHARS
        for word in range(first, end if is_phrase and not _is_number(text.word_flags[first]) else first):
            place = places[text.terms[word]] - 1
            if place >= 0 and word >= candidates[place, _HEAD]:
                # A whole name is better than a part of it, and than the name with all its titles.
                length = candidates[place, _END] - candidates[place, _FIRST]
                if length == 1 or (length > 3 and end - first < length):
                    candidates[place, _FIRST], candidates[place, _END] = first, end
                    candidates[place, _HEAD] = word


@kernel_helper
def _is_form_of(codes: Ints, folds: Hashes, start: int, end: int, other: int, other_end: int) -> bool:
    """Whether the longer word starts with the shorter one's stem, in some scripts after a prefix."""
    if end - start > other_end - other:
        start, end, other, other_end = other, other_end, start, end
    is_compact = codes[start] >= 0x3000
    stem = min(2 if is_compact else 5, end - start - (end - start > 4))
    has_prefixes = is_compact or 0x590 <= codes[start] < 0x700 or 0x1200 <= codes[start] < 0x1380
    if stem < (2 if is_compact else 3) and other_end - other > stem:
        return False
    for shift in range(min(4, other_end - other - stem + 1) if has_prefixes else 1):
        same = 0
        while (
            same < stem and folds[codes[start + same], ADDEND] == folds[codes[other + shift + same], ADDEND]
        ):
            same += 1
        if same == stem:
            return True
    return False


@kernel_helper
def _choose(
    text: TextArrays, folds: Hashes, grammar: Grammar, scores: Floats, candidates: Ints, chosen: Ints
) -> int:
    """Fill `chosen`, skipping verbs, days, bare titles and near-duplicates.

    A row holds a span in words, the same span in offsets, and a term that may be foreign (or -1).
    """
    codes, starts, ends = text.codes, text.word_starts, text.word_ends
    terms, term_flags, count = text.terms, text.term_flags, 0
    for place in range(_CANDIDATES):
        first, end, head = candidates[place, _FIRST], candidates[place, _END], candidates[place, _HEAD]
        if count == MOST or scores[place] <= _WEAK * scores[0] * (count >= FEWEST):
            break
        stop = ends[end - 1] + is_own_dot(codes, starts[end - 1], ends[end - 1])
        role, _, is_ending = look_up(codes, folds, grammar, starts[head], stop)
        is_new = end - first > 1 or role <= PLAIN or role >= POSTPOSITION
        # An ending proves little about a name, or about the word that the text uses most.
        is_new = is_new or (is_ending and (text.word_flags[head] & CAPITALIZED > 0 or place == 0))
        is_new = is_new and (end - first > 1 or not term_flags[terms[head]] & SHORTENED)
        shared = 0
        for earlier in range(count if is_new else 0):
            for other in range(chosen[earlier, 0], chosen[earlier, 1]):
                for word in range(first, end):
                    if _is_form_of(codes, folds, starts[word], ends[word], starts[other], ends[other]):
                        shared += 1 + (word == head)
        if is_new and shared < 2 and 1 < ends[end - 1] - starts[first] <= _LONGEST_CHARS:
            chosen[count, 0], chosen[count, 1] = first, end
            chosen[count, 2], chosen[count, 3] = starts[first], stop
            outer = terms[first if term_flags[terms[first]] & MAYBE_FOREIGN else end - 1]
            chosen[count, 4] = outer if term_flags[outer] & MAYBE_FOREIGN else -1
            count += 1
    return count
