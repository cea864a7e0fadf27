"""A document's keywords: its weightiest words, each with the name or collocation that it stands in."""

import math

import numpy as np

from stream_app.compiled import Floats, Hashes, Ints, kernel, step
from stream_app.summarizer.topics import COUNT, LOWER, UPPER, Topics
from stream_app.text.analysis import BOILERPLATE, HAS_DIGIT, IN_DATELINE, Text

FEWEST, MOST = 5, 8

_LONGEST_WORDS, _LONGEST_CHARS = 5, 48
_WEAK = 0.45  # of the best score: past the fewest, the list ends at such a keyword
_FIRST, _END, _HEAD = range(3)


def find_keywords(text: Text, topics: Topics) -> list[str]:
    """Best first, as the source spells them."""
    spans = np.empty((MOST, 2), np.int32)
    words = len(text.terms)
    count = _choose(
        text.first_words, text.sentence_flags, text.word_starts, text.word_ends, text.word_flags, text.terms,
        text.stem_hashes, text.title_terms, *topics, np.zeros(len(topics.weights)),
        np.empty((words, 3), np.int32), np.empty(words), spans,
    )  # fmt: skip
    return [text.source[start:end] for start, end in spans[:count].tolist()]


@step
def _value(weight: float, tally: Ints, term: int, first_word: int) -> float:
    """χ² grows with the square of the count. News names its subject early."""
    is_name = bool(tally[UPPER, term] > tally[LOWER, term])
    return math.sqrt(math.sqrt(weight * tally[COUNT, term])) * (1 + 0.15 * is_name + 30 / (30 + first_word))


@kernel
def _choose(
    first_words: Ints, sentence_flags: Ints, starts: Ints, ends: Ints, flags: Ints, terms: Ints,
    stems: Hashes, title: Ints, weights: Floats, tally: Ints, joined: Ints, values: Floats, units: Ints,
    scores: Floats, spans: Ints,
) -> int:  # fmt: skip
    size = 0
    for sentence in range(len(sentence_flags)):
        word, last = first_words[sentence] + 0, first_words[sentence + 1]
        while word < last and not sentence_flags[sentence] & BOILERPLATE:
            first, head, total = word, -1, 0.0
            while word < last and (word == first or joined[word]):
                term = terms[word]
                if weights[term] and not flags[word] & (HAS_DIGIT | IN_DATELINE):
                    if not values[term]:
                        values[term] = _value(weights[term], tally, term, word)
                    total += values[term]
                    if head < 0 or values[term] > values[terms[head]]:
                        head = word
                word += 1
            if (
                head >= 0
                and word - first <= _LONGEST_WORDS
                and ends[word - 1] - starts[first] <= _LONGEST_CHARS
            ):
                units[size, _FIRST], units[size, _END], units[size, _HEAD] = first, word, terms[head]
                scores[size] = 0.8 * values[terms[head]] + 0.2 * total
                size += 1
    count, top = 0, 0.0
    while count < MOST and size:
        best = 0
        for unit in range(size):
            if scores[unit] > scores[best]:
                best = unit
        top = max(top, scores[best])
        if scores[best] <= (_WEAK * top if count >= FEWEST else 0):
            break
        spans[count, 0], spans[count, 1] = starts[units[best, _FIRST]], ends[units[best, _END] - 1]
        count += 1
        for word in range(units[best, _FIRST], units[best, _END]):
            for unit in range(size):
                if stems[units[unit, _HEAD]] == stems[terms[word]]:
                    scores[unit] = 0
    return count
