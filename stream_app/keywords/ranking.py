"""A document's keywords: its weightiest words, each with the name or collocation that it stands in."""

from typing import NamedTuple

import numpy as np
import regex

from stream_app.features.topic.background import Background
from stream_app.features.topic.collocations import is_own_dot
from stream_app.features.topic.term_weights import COUNT, FIRST, TermWeights, is_name, weigh_terms
from stream_app.jit.compiler import Floats, Hashes, Ints, kernel, kernel_helper
from stream_app.keywords.foreign_words import is_foreign_function_word, with_foreign_function_words
from stream_app.text.analysis import CAPITALIZED, HAS_DIGIT, MAYBE_FOREIGN, SHORTENED, AnalyzedText
from stream_app.text.language.grammar import PLAIN, POSTPOSITION, grammar_of, look_up
from stream_app.text.unicode.characters import FOLDS
from stream_app.text.unicode.folding import ADDEND

FEWEST, MOST = 5, 8

_CANDIDATES = 20
_LONGEST_WORDS, _LONGEST_CHARS = 6, 48
_WEAK = 0.03  # of the best score: past the fewest, the list ends at such a keyword
# A candidate's first word, the word after its last, its weightiest word, and its score.
_FIRST, _END, _HEAD, _SCORE = range(4)
# The second kind also ends many nouns, as in 전문가 and 고양이.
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
    grammar, starts, ends = grammar_of(text.language, text.script), text.word_starts, text.word_ends
    chosen = np.empty((MOST, 5), np.int32)
    count = _find(
        text.codes, FOLDS, starts, ends, text.word_flags, text.terms, text.term_flags, text.title_terms,
        *term_weights, grammar.slots, grammar.keys, grammar.roles, chosen,
    )  # fmt: skip
    rows = chosen[:count].tolist()
    keywords = [text.source[start:end] for _, _, start, end, _ in rows]
    if text.language == "ko":
        keywords = list(dict.fromkeys(_without_particle(keyword, text.source) for keyword in keywords))
    return keywords, [row[4] for row in rows if row[4] >= 0]


def _without_particle(keyword: str, source: str) -> str:
    """A doubtful particle goes only if the text also has the word without it."""
    particle = _KOREAN_PARTICLE.search(keyword)
    stem = keyword[: particle.start()] if particle else keyword
    return keyword if particle and particle[1] and source.count(stem) == source.count(keyword) else stem


@kernel
def _find(
    codes: Ints, folds: Hashes, starts: Ints, ends: Ints, flags: Ints, terms: Ints, term_flags: Ints,
    title: Ints, weights: Floats, tally: Ints, joined: Ints, slots: Ints, keys: Hashes, roles: Ints,
    chosen: Ints,
) -> int:  # fmt: skip
    candidates = np.zeros((_CANDIDATES + 1, 4))
    _rank(starts, ends, flags, terms, title, weights, tally, joined, candidates)
    return _choose(
        codes, folds, starts, ends, flags, terms, term_flags, slots, keys, roles, candidates, chosen
    )


@kernel_helper
def _rank(
    starts: Ints, ends: Ints, flags: Ints, terms: Ints, title: Ints, weights: Floats, tally: Ints,
    joined: Ints, candidates: Floats,
) -> None:  # fmt: skip
    """Finds the best terms, then gives each the best phrase that it stands in."""
    places = np.zeros(len(weights), np.int32)
    for i in range(len(title)):
        places[title[i]] = -1
    for term in range(len(weights)):
        word = tally[FIRST, term] - 1
        # News names its subject early.
        favour = 1 + 30 / (31 + word) + 0.3 * is_name(tally, term) - 0.6 * places[term]
        score, place = weights[term] * tally[COUNT, term] * favour * favour * favour * favour, _CANDIDATES + 0
        if (
            score > candidates[_CANDIDATES - 1, _SCORE]
            and word >= 0
            and flags[word] & (HAS_DIGIT | CAPITALIZED) != HAS_DIGIT
        ):
            while place and score > candidates[place - 1, _SCORE]:
                candidates[place, _HEAD], candidates[place, _SCORE] = (
                    candidates[place - 1, _HEAD],
                    candidates[place - 1, _SCORE],
                )
                place -= 1
            candidates[place, _HEAD], candidates[place, _SCORE] = word, score
    for place in range(_CANDIDATES):
        word = int(candidates[place, _HEAD])
        if candidates[place, _SCORE]:
            candidates[place, _FIRST], candidates[place, _END], places[terms[word]] = (
                word,
                word + 1,
                place + 1,
            )
    end = 0
    while end < len(terms):
        first, end = end, end + 1
        while end < len(terms) and joined[end]:
            end += 1
        is_phrase = 1 < end - first <= _LONGEST_WORDS and ends[end - 1] - starts[first] <= _LONGEST_CHARS
        for word in range(
            first, end if is_phrase and flags[first] & (HAS_DIGIT | CAPITALIZED) != HAS_DIGIT else first
        ):
            place = places[terms[word]] - 1
            if place >= 0 and word >= candidates[place, _HEAD]:
                # A whole name is better than a part of it, and than the name with all its titles.
                length = candidates[place, _END] - candidates[place, _FIRST]
                if length == 1 or (length > 3 and end - first < length):
                    candidates[place, _FIRST], candidates[place, _END], candidates[place, _HEAD] = (
                        first,
                        end,
                        word,
                    )


@kernel_helper
def _is_form_of(codes: Ints, folds: Hashes, start: int, end: int, other: int, other_end: int) -> bool:
    """Whether the shorter word, less its ending, opens the longer. Some scripts put prefixes first."""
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
    codes: Ints, folds: Hashes, starts: Ints, ends: Ints, flags: Ints, terms: Ints, term_flags: Ints,
    slots: Ints, keys: Hashes, roles: Ints, candidates: Floats, chosen: Ints,
) -> int:  # fmt: skip
    """Passes over verbs, days, bare titles and near-duplicates.

    A row of `chosen` is a span in words, the same in offsets, then a term that may be foreign or -1.
    """
    count = 0
    for place in range(_CANDIDATES):
        first, end, head = (
            int(candidates[place, _FIRST]),
            int(candidates[place, _END]),
            int(candidates[place, _HEAD]),
        )
        if count == MOST or candidates[place, _SCORE] <= _WEAK * candidates[0, _SCORE] * (count >= FEWEST):
            break
        stop = ends[end - 1] + is_own_dot(codes, starts[end - 1] + 0, ends[end - 1] + 0)
        role, _, is_ending = look_up(codes, folds, slots, keys, roles, starts[head] + 0, stop)
        is_new = end - first > 1 or role <= PLAIN or role >= POSTPOSITION
        # An ending proves little about a name, or about the word that the text uses most.
        is_new = is_new or (is_ending and (flags[head] & CAPITALIZED > 0 or place == 0))
        is_new = is_new and (end - first > 1 or not term_flags[terms[head]] & SHORTENED)
        shared = 0
        for earlier in range(count if is_new else 0):
            for other in range(chosen[earlier, 0], chosen[earlier, 1]):
                for word in range(first, end):
                    if _is_form_of(
                        codes, folds, starts[word] + 0, ends[word] + 0, starts[other] + 0, ends[other] + 0
                    ):
                        shared += 1 + (word == head)
        if is_new and shared < 2 and 1 < ends[end - 1] - starts[first] <= _LONGEST_CHARS:
            chosen[count, 0], chosen[count, 1] = first, end
            chosen[count, 2], chosen[count, 3] = starts[first], stop
            outer = terms[first if term_flags[terms[first]] & MAYBE_FOREIGN else end - 1]
            chosen[count, 4] = outer if term_flags[outer] & MAYBE_FOREIGN else -1
            count += 1
    return count
