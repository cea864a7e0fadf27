"""The named signals of each word, which the learned weights turn into gains and costs."""

import math
from typing import NamedTuple

import numpy as np

from stream_app.features.topic.term_weights import COUNT, SPREAD, TermWeights, is_name, letters
from stream_app.headlines.clauses import cues
from stream_app.headlines.clauses.clause import child_with
from stream_app.headlines.clauses.table import Words
from stream_app.jit.compiler import Floats, Ints, kernel, kernel_helper
from stream_app.text.analysis import CAPITALIZED, HAS_DIGIT, IN_QUOTES, AnalyzedText
from stream_app.text.syntax import labels as ud
from stream_app.text.syntax.labels import RELATIONS, TAGS

_KINDS = 4  # function word, other word, name, number
_STEPS = 8
# Each signal has a weight for each of its values. docs/headlines.md says what the values are.
SIGNALS = {
    "count": _KINDS * _STEPS,
    "spread": _KINDS * _STEPS,
    "length": _KINDS * _STEPS,
    "topic": _STEPS,
    "collocation": 4,
    "position": _STEPS,
    "tag": len(TAGS),
    "relation": 2 * len(RELATIONS),
    "head": len(RELATIONS),
    "branch": 2 * len(RELATIONS),
    "depth": _STEPS,
    "aside": 16,
    "repeat": 4,
    "sibling": 10,
    "pause": _STEPS + 1,
    "name": 4,
    "attachment": 2 * len(RELATIONS),
    "edge": 16,
    "size": _STEPS,
    "before": len(TAGS) + 1,
    "setting": 8,
    "genitive": 3,
}
OFFSETS = np.cumsum([0, *SIGNALS.values()]).astype(np.int32)

_STEP_OF = np.searchsorted([1, 2, 3, 4, 6, 10, 16], np.arange(17), side="right")
_BY_TITLE = 0.6  # the share of its doubt that a word loses by being in the title
_PHRASES = ud.bits(
    ud.OBJ, ud.OBL, ud.NMOD, ud.ADVCL, ud.ACL, ud.RELATIVE, ud.CCOMP, ud.XCOMP, ud.CONJ, ud.APPOS
)
_TIME_TAGS = ud.bits(ud.NUM, ud.ADV)
_MODIFIERS = ud.bits(ud.NMOD, ud.COMPOUND, ud.NUMMOD, ud.FLAT, ud.AMOD, ud.FIXED, ud.GOESWITH)


class DocumentWords(NamedTuple):
    """The document's words, as far as the signals need them."""

    codes: Ints
    terms: Ints
    title: Ints
    sentences: int


def read_signals(text: AnalyzedText, term_weights: TermWeights, words: Words) -> Ints:
    """A row for each word, with the place of each signal's weight, and then 1 if the title has the word."""
    signals = np.zeros((len(words), len(SIGNALS) + 1), np.int32)
    document = DocumentWords(text.codes, text.terms, text.title_terms[:100], len(text.sentence_starts))
    _read(document, term_weights, words, signals)
    return signals


@kernel_helper
def total_of(signals: Ints, weights: Floats) -> float:
    """The sum of the weights of one word's signals."""
    total = 0.0
    for signal in range(len(signals) - 1):
        total += weights[signals[signal]]
    return total


@kernel_helper
def chance_of(signals: Ints, weights: Floats) -> float:
    """That the word is in a person's headline, by a logistic model."""
    chance = 1 / (1 + math.exp(-total_of(signals, weights)))
    return chance + _BY_TITLE * (1 - chance) * int(signals[-1])


@kernel_helper
def _steps(value: int) -> int:
    return int(_STEP_OF[min(value, len(_STEP_OF) - 1)])


@kernel
def _read(document: DocumentWords, term_weights: TermWeights, words: Words, signals: Ints) -> None:
    _mark_asides(words)
    for place in range(len(words)):
        i = words[place].order
        word, head, row = words[i].number, words[i].head, signals[i]
        term, flags, side = document.terms[word], words[i].word_flags, i > head
        kind = (
            3
            if flags & HAS_DIGIT
            else 0
            if not term_weights.weights[term]
            else 1 + is_name(term_weights.stats, term)
        )
        row[0] = kind * _STEPS + _steps(term_weights.stats[COUNT, term] - 1)
        row[1] = kind * _STEPS + min(
            _STEPS - 1, 12 * (term_weights.stats[SPREAD, term] - 1) // document.sentences
        )
        size = letters(document.codes, words[i].start, words[i].end)
        row[2] = kind * _STEPS + min(_STEPS - 1, size * 2 // 3)
        row[3] = _steps(int(math.sqrt(term_weights.weights[term]) / 2))
        row[4] = term_weights.joined[word] + 2 * (
            word + 1 < len(term_weights.joined) and term_weights.joined[word + 1] > 0
        )
        row[5] = min(_STEPS - 1, i // 5)
        row[6] = words[i].tag
        row[7] = 2 * words[i].relation + side
        row[8] = words[head].relation
        row[9] = row[7] if head == words[0].order else signals[head, 9] - OFFSETS[9]
        row[10] = min(_STEPS - 1, words[i].depth)
        row[11] = words[i].aside | 8 * (flags & IN_QUOTES > 0)
        earlier = 0
        for other in range(i):
            row[12] |= document.terms[words[other].number] == term
            earlier += other > head == words[other].head and _PHRASES >> words[other].relation & 1
        row[12] += 2 * (kind > 0)
        row[13] = 5 * (words[head].tag == ud.VERB) + (1 + min(3, earlier) if side else 0)
        if side and not words[words[i].first].pause:
            row[14] = 1 + min(_STEPS - 1, max(0, int(1.5 * words[words[i].first - 1].pause_odds + 8)))
        row[15] = (flags & CAPITALIZED > 0) + 2 * (words[head].tag == ud.PROPN)
        _read_branch(words, i, row[16:])
        for signal in range(len(row) - 1):
            row[signal] += OFFSETS[signal]
        for other in document.title:
            row[-1] |= other == term and kind > 0


@kernel_helper
def _read_branch(words: Words, word: int, row: Ints) -> None:
    """The last six signals, which say how the word's subtree sits in the sentence."""
    head, first, after = (words[word].head, words[word].first, (words[word].last + 1) % len(words))
    # The side of the subtree that faces its head.
    inner = first if word > head else after
    both, is_set_off = words[inner].word_flags & words[inner - 1].word_flags, words[inner].pause > 0
    is_outermost = words[word].last == words[head].last if word > head else first == words[head].first
    is_negated = False
    for other in range(len(words)):
        is_negated |= words[other].cues & cues.NEGATES > 0 and (other == head) | (words[other].head == head)
    row[0] = 2 * words[word].relation + (words[head].tag in (ud.VERB, ud.ADJ))
    row[1] = 8 * (word > head) + 4 * is_set_off + 2 * is_outermost + (inner - (word > head) == head)
    row[2] = _steps(words[word].extent - 1)
    row[3] = 1 + words[first - 1].tag if word > head and not is_set_off else 0
    if not is_set_off:
        row[4] = (both & CAPITALIZED > 0) + 2 * (both & IN_QUOTES > 0) + 4 * is_negated
        if words[first if word > head else after - 1].cues & cues.GENITIVE and words[head].tag == ud.NOUN:
            row[5] = 1 + (words[word].tag == ud.PROPN)


@kernel_helper
def _mark_asides(words: Words) -> None:
    """Bits for a phrase that says when, one that says who reported it, and one that a comma sets off."""
    for word in range(len(words)):
        head, relation = words[word].head, words[word].relation
        if words[word].cues & cues.TIME:
            words[word].aside |= 1
            is_date = _TIME_TAGS >> words[head].tag & 1 and _MODIFIERS >> relation & 1
            words[head].aside |= is_date or (relation == ud.COMPOUND and words[head].cues & cues.TIME > 0)
        if (
            words[word].cues & cues.REPORT
            and child_with(words, word, 1 << ud.CCOMP | 1 << ud.OBJ | 1 << ud.XCOMP) < 0
        ):
            words[head if relation in (ud.CASE, ud.MARK) else word].aside |= 2
        after = words[word].last + 1
        if words[words[word].first if word > head else after % len(words)].pause:
            words[word].aside |= 4 * (relation != ud.NSUBJ)
    words[words[0].order].aside = 0
    for place in range(len(words)):
        word = words[place].order
        words[word].aside |= words[words[word].head].aside
