"""Finds the sentence that a headline is made from, and lays out its words."""

import math

import numpy as np

from stream_app.features.topic.collocations import code_points, is_among
from stream_app.features.topic.term_weights import SPREAD, TermWeights, is_name
from stream_app.headlines.clauses.table import WORD, Words
from stream_app.jit.compiler import Ints, kernel, kernel_helper
from stream_app.text.analysis import (
    CLOSED_CLASS,
    DANGLING_OPENER,
    HAS_DIGIT,
    IN_DATELINE,
    LIST_ITEM,
    NEGATION,
    NOT_STORY,
    QUESTION,
    QUOTED,
    UNSPACED_WORD,
    AnalyzedText,
    TextArrays,
)
from stream_app.text.syntax.words import (
    APOSTROPHE,
    CURRENCY,
    HYPHEN,
    LINK,
    PAUSE,
    QUOTE,
    SPACE,
    UNIT,
    list_words,
    mark_of,
    start_with_signs,
)

_SEARCHED_SENTENCES = 40
_FEWEST_WORDS = 4
_LONGEST_TEASER, _SHORTEST_LEAD = 12, 8  # words
_PAST_TEASER = 3  # how many sentences after it may take its place
_CLOSING_QUOTE, _ONLY_CLOSING = ord("»"), code_points("»》」』")


def find_opening(text: AnalyzedText, term_weights: TermWeights) -> Words | None:
    """The first sentence that can stand alone, or else the least bad. None if the text has no word."""
    sentence, first, end = _find_span(text.arrays, text.story_starts, term_weights)
    if text.sentence_flags.item(sentence) & LIST_ITEM and end - first > 1:
        marker = text.source[text.word_starts.item(first) : text.word_starts.item(first + 1)]
        first += len(marker) < 5 and marker.rstrip().endswith((")", ".", "）", "．", "、"))
    words = np.zeros(end - first, WORD)
    return words[:count] if (count := _lay_out(text.arrays, first, words)) else None


@kernel
def _find_span(text: TextArrays, story_starts: Ints, term_weights: TermWeights) -> tuple[int, int, int]:
    """The sentence, its first word after any dateline or byline, and the word after its last."""
    first_words = text.first_words
    sentence = _choose_sentence(text.sentence_flags, first_words, text.word_flags)
    is_short = first_words[sentence + 1] - first_words[sentence] <= _LONGEST_TEASER
    if is_short or text.sentence_flags[sentence] & (QUOTED | DANGLING_OPENER):
        sentence = _pass_teaser(text, term_weights, sentence)
    first, end = int(first_words[sentence]), int(first_words[sentence + 1])
    while first < end - 1 and text.word_starts[first] < story_starts[sentence]:
        first += 1
    return sentence, first, end


@kernel_helper
def _choose_sentence(sentence_flags: Ints, first_words: Ints, word_flags: Ints) -> int:
    best, least = 0, 5
    for sentence in range(min(len(sentence_flags), _SEARCHED_SENTENCES)):
        faults = _faults(sentence_flags, first_words, word_flags, sentence)
        if not faults:
            return sentence
        if faults < least:
            best, least = sentence, faults
    return best


@kernel_helper
def _faults(sentence_flags: Ints, first_words: Ints, word_flags: Ints, sentence: int) -> int:
    flags, first, end = sentence_flags[sentence], first_words[sentence], first_words[sentence + 1]
    if end == first:
        return 4
    if flags & NOT_STORY or word_flags[end - 1] & IN_DATELINE:
        return 3
    if end - first < _FEWEST_WORDS or flags & (LIST_ITEM | QUESTION):
        return 2
    # News mostly leads with its main point, even when that opens on a quotation or on "this".
    return 1 if sentence and flags & (QUOTED | DANGLING_OPENER) else 0


@kernel_helper
def _pass_teaser(text: TextArrays, term_weights: TermWeights, opening: int) -> int:
    """The sentence with the news, if the opening has no name or figure and is far less about the topic."""
    flags, first_words = text.sentence_flags, text.first_words
    topic, has_name = _topic(text, term_weights, opening)
    for word in range(first_words[opening], first_words[opening + 1]):
        # A denial may be about the next sentence.
        denies = text.term_flags[text.terms[word]] & NEGATION and not flags[opening] & QUOTED
        if has_name or denies or text.word_flags[word] & HAS_DIGIT:
            return opening
    for sentence in range(opening + 1, min(len(flags), opening + 1 + _PAST_TEASER)):
        other, has_name = _topic(text, term_weights, sentence)
        is_lead = has_name and first_words[sentence + 1] - first_words[sentence] >= _SHORTEST_LEAD
        if is_lead and other > 2 * topic + 2 and not _faults(flags, first_words, text.word_flags, sentence):
            return sentence
    return opening


@kernel_helper
def _topic(text: TextArrays, term_weights: TermWeights, sentence: int) -> tuple[float, bool]:
    """How widely the document uses the sentence's content words, and whether one of them is a name."""
    topic, has_name = 0.0, False
    for word in range(text.first_words[sentence], text.first_words[sentence + 1]):
        term = text.terms[word]
        if term_weights.weights[term]:
            topic += math.log(max(1, term_weights.stats[SPREAD, term]))
            has_name |= is_name(term_weights.stats, term)
    return topic, has_name


@kernel
def _lay_out(text: TextArrays, first: int, words: Words) -> int:
    """`words` has a row for each word from `first` on. Returns how many rows the running words fill."""
    codes, starts, ends, flags = text.codes, text.word_starts, text.word_ends, text.word_flags
    numbers, gaps = list_words(codes, starts, ends, flags, first, first + len(words))
    for i in range(len(numbers)):
        word, gap, is_last = int(numbers[i]), int(gaps[i]), i + 1 == len(numbers)
        words[i].number, words[i].gap = word, gap
        taken = words[i - 1].end if i else ends[word - 1] if word else 0
        words[i].word_flags = flags[word]
        words[i].start = start_with_signs(codes, starts[word], taken)
        limit = starts[word + 1] if word + 1 < len(starts) else len(codes)
        words[i].end = _widen_right(codes, starts[word], ends[word], limit, is_last)
        is_unspaced = (flags[word] | flags[word - 1]) & UNSPACED_WORD
        words[i].bound = i > 0 and not gap & SPACE and (gap & (HYPHEN | LINK) > 0 or not is_unspaced)
        words[i].closed = text.term_flags[text.terms[word]] & CLOSED_CLASS > 0
        for place in range(taken, words[i].start if gap & PAUSE else 0):
            if mark_of(codes[place]) & (PAUSE | HYPHEN):
                words[i].pause = codes[place]
    return len(numbers)


@kernel_helper
def _widen_right(codes: Ints, start: int, end: int, limit: int, is_last: bool) -> int:
    """French puts a space before its closing quotation mark and its units."""
    if end < limit and codes[end] == 0x2E and (not is_last or (end - start > 2 and codes[end - 2] == 0x2E)):
        end += 1
    while end < limit:
        spaced = end + 1 < limit and mark_of(codes[end]) == SPACE
        code = codes[end + spaced]
        opens_next = end + spaced + 1 == limit < len(codes) and not is_among(code, _ONLY_CLOSING)
        if mark_of(code) & UNIT or (code == _CLOSING_QUOTE and (spaced or not opens_next)):
            end += 1 + spaced
        elif opens_next:
            break
        elif mark_of(code) & CURRENCY or (
            not spaced and (mark_of(code) & (QUOTE | APOSTROPHE) or code == 0x2B)
        ):
            end += 1 + spaced
        else:
            break
    return end
