"""A document's keywords: the names and noun phrases around its highest-scoring words."""

from typing import NamedTuple

import numpy as np

from stream_app.features.topic.background import Background
from stream_app.features.topic.collocations import is_own_dot
from stream_app.features.topic.term_weights import TermWeights, is_hiragana, weigh_terms
from stream_app.jit.compiler import Hashes, Ints, inlined_helper, kernel, kernel_helper
from stream_app.jit.products import Singles
from stream_app.keywords.candidates import CANDIDATES, END, HEAD, USES, Candidates, find_candidates
from stream_app.keywords.lexicon import (
    ALWAYS_INFLECTS,
    CONSTRUCT,
    HAS_ENDINGS,
    HAS_PREFIXES,
    KINDS,
    LINK,
    MONTH,
    PORTFOLIO,
    RANK,
    TIME,
    VAGUE,
    WRITES_SYLLABLES,
    Lexicon,
    lexicon_for,
)
from stream_app.keywords.phrases import retag_korean_places, tagged_phrase, untagged_phrase
from stream_app.keywords.roles import COMMON, NAME
from stream_app.keywords.terms import ARTICLE, GROUP, LOST
from stream_app.keywords.words import FIRST_CASELESS, Words
from stream_app.text.analysis import (
    ALL_CAPITALS,
    FUNCTION_WORD,
    SHORTENED,
    UNSPACED_WORD,
    AnalyzedText,
)
from stream_app.text.syntax.labels import TAGS
from stream_app.text.syntax.tagger import tag_chances
from stream_app.text.truncation import collapse
from stream_app.text.unicode.characters import FOLDS
from stream_app.text.unicode.folding import ADDEND
from stream_app.text.words.joined import whole_word

MOST = 8

_LONGEST_CHARS = 48
# After so many keywords, one with less than this share of the best score ends the list.
_ENOUGH, _WEAK = 4, 0.17
_BRIEF = 120  # words
_FIRST_ACCENTED, _LAST_ACCENTED = 0xC0, 0x17F
_EVERYDAY_CHARACTER = 400  # a rank
_NO_TAGS = np.zeros((0, len(TAGS)), np.float32)


class Keywords(NamedTuple):
    text: AnalyzedText
    term_weights: TermWeights
    spellings: list[str]  # best first, as the source has them


def find_keywords(text: AnalyzedText, background: Background) -> Keywords:
    weights, lexicon = weigh_terms(text, background), lexicon_for(text.language)
    fields = find_candidates(text.arrays, text.story_starts, weights, lexicon, FOLDS)
    found, (rows, to_tag, gaps) = Candidates(*fields[:5]), fields[5:]
    words = Words(text.codes, text.word_starts, text.word_ends, text.word_flags, text.terms, text.term_flags)
    tags = tag_chances(text, to_tag, gaps)
    tags = _NO_TAGS if tags is None else np.ascontiguousarray(tags)
    chosen = _choose(words, lexicon, FOLDS, found, tags, rows)
    return Keywords(text, weights, [collapse(text.source[start:end]) for _, _, start, end in chosen.tolist()])


@kernel
def _choose(
    text: Words, lexicon: Lexicon, folds: Hashes, found: Candidates, tags: Singles, rows: Ints
) -> Ints:
    """A row for each keyword: its span in words, and in offsets."""
    chosen, count, best = np.zeros((MOST, 4), np.int32), 0, 0.0
    if len(tags) and lexicon.traits & ALWAYS_INFLECTS:
        retag_korean_places(text, found.terms, tags, rows)
    for place in range(CANDIDATES):
        if count == MOST or found.scores[place] <= _WEAK * best * (count >= _ENOUGH):
            break
        if not found.spans[place, END]:
            continue
        if len(tags):
            first, end = tagged_phrase(text, lexicon, found, tags, rows, place)
        else:
            first, end = untagged_phrase(text, found, place)
        if first == end or not _can_stand(text, lexicon, found, first, end):
            continue
        is_stray = (
            text.word_flags[first] & UNSPACED_WORD and text.word_ends[first] - text.word_starts[first] == 1
        )
        # An article comes back to its subjects. A brief has no room to.
        is_passing = len(rows) > _BRIEF
        # Where nouns take many endings, a rare form that is used once most likely has one.
        has_cases = lexicon.traits & (HAS_ENDINGS | ALWAYS_INFLECTS) == HAS_ENDINGS
        is_passing |= has_cases and not found.terms[text.terms[first], RANK]
        is_passing &= end - first == 1 and found.roles[first] == COMMON
        if (is_stray or is_passing) and found.spans[place, USES] < 2:
            continue
        start, stop = _offsets(text, lexicon, found.terms, first, end)
        is_new = not _repeats(text, folds, found, chosen[:count], first, end, found.spans[place, HEAD])
        if is_new and 1 < stop - start <= _LONGEST_CHARS:
            chosen[count, 0], chosen[count, 1], chosen[count, 2], chosen[count, 3] = first, end, start, stop
            count, best = count + 1, max(best, found.scores[place])
    return chosen[:count]


@kernel_helper
def _can_stand(text: Words, lexicon: Lexicon, found: Candidates, first: int, end: int) -> bool:
    """Not a date, a measure, a bound form, one syllable of a word, or a Japanese word with its ending."""
    kinds = found.terms[text.terms[end - 1], KINDS]
    is_syllable = lexicon.traits & WRITES_SYLLABLES > 0 and end - first == 1
    if found.roles[end - 1] == NAME:
        is_shouted = end - first > 2 and text.word_flags[first] & text.word_flags[first + 1] & ALL_CAPITALS
        if is_shouted and text.term_flags[text.terms[first]] & FUNCTION_WORD:
            return False
        is_plain = text.term_flags[text.terms[first]] & (FUNCTION_WORD | SHORTENED)
        is_plain = is_plain and not text.word_flags[first] & ALL_CAPITALS
        is_plain = is_plain or (is_syllable and found.terms[text.terms[first], RANK])
        return bool(end - first > 1 or not (is_plain or kinds & (VAGUE | MONTH | PORTFOLIO)))
    if kinds & (TIME | MONTH | CONSTRUCT | LINK) or (
        kinds & VAGUE and (end - first == 1 or found.roles[first] < COMMON)
    ):
        return False
    if _may_be_word_part(text, found, first - 1, first) or _may_be_word_part(text, found, end, end):
        return False
    return not (is_syllable or is_hiragana(text.codes[text.word_ends[end - 1] - 1]))


@kernel_helper
def _may_be_word_part(text: Words, found: Candidates, word: int, second: int) -> bool:
    """A dictionary leaves stray characters beside the known parts of a name. `second` is the later word."""
    if not 0 <= word < len(found.roles) or found.roles[word] != COMMON:
        return False
    touches = text.word_starts[second] == text.word_ends[second - 1]
    is_everyday = 0 < found.terms[text.terms[word], RANK] < _EVERYDAY_CHARACTER
    return bool(touches and text.word_ends[word] - text.word_starts[word] == 1 and not is_everyday)


@kernel_helper
def _offsets(text: Words, lexicon: Lexicon, terms: Ints, first: int, end: int) -> tuple[int, int]:
    """Without particles, and with any sign or dot that is part of the last word."""
    start, last_start = text.word_starts[first], text.word_starts[end - 1]
    _, stop = whole_word(text.codes, text.word_starts, text.word_ends, text.word_flags, end - 1)
    stop += is_own_dot(text.codes, last_start, stop)
    if lexicon.traits & HAS_PREFIXES:
        term = text.terms[first]
        return start + terms[term, LOST] + terms[term, ARTICLE] * (end - first == 1), stop
    # In most languages the words of a phrase agree, so the last cannot lose its ending alone.
    loses_ending = end - first == 1 or lexicon.traits & ALWAYS_INFLECTS > 0
    return start, stop - terms[text.terms[end - 1], LOST] * loses_ending


@kernel_helper
def _repeats(
    text: Words, folds: Hashes, found: Candidates, chosen: Ints, first: int, end: int, head: int
) -> bool:
    """Whether an earlier keyword has the word that earned this one its place, or most of its other words."""
    for earlier in range(len(chosen)):
        shared = 2 * (first < chosen[earlier, 1] and chosen[earlier, 0] < end)
        for word in range(first, end):
            for other in range(chosen[earlier, 0], chosen[earlier, 1]):
                if found.roles[word] >= COMMON and _are_forms(text, folds, found.terms, word, other):
                    shared += 2 if word == head or chosen[earlier, 1] - chosen[earlier, 0] == 1 else 1
        if shared >= min(2, end - first):
            return True
    return False


@inlined_helper
def _are_forms(text: Words, folds: Hashes, terms: Ints, word: int, other: int) -> bool:
    """Whether two words have one stem, or differ only towards their ends."""
    if terms[text.terms[word], GROUP] == terms[text.terms[other], GROUP]:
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
