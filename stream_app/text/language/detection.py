"""Guesses the script and the language, and flags each term by that language's word lists."""

import numpy as np

from stream_app.jit.compiler import Hashes, Ints, kernel_helper
from stream_app.jit.hash_table import find
from stream_app.text.analysis import ALL_CAPITALS, COMMON_ELSEWHERE, FUNCTION_WORD, OTHER_SCRIPT, SHORTENED
from stream_app.text.language.lexicon import (
    ABBREVIATION,
    COMMON,
    OPENER,
    PREFIX,
    TERM_FLAGS,
    Flags,
    WordLists,
)
from stream_app.text.unicode.characters import SCRIPT_SHIFT
from stream_app.text.unicode.scripts import NO_SCRIPT, SCRIPTS
from stream_app.text.words.tokenizer import END, FIRST, FLAGS, LETTERS, LEXICON, START, TERM

Scripts = tuple[int, int]  # the first and last script number of the main script

# Ordinary text in a language with word lists scores 10 to 25 votes a word.
_FEWEST_VOTES_A_WORD = 3
# The language is sure with this many votes a word, and this lead over the next in votes and as a ratio.
_SURE_VOTES_A_WORD, _SURE_LEAD, _SURE_RATIO = 5, 60, 1.05
_LONGEST_ACRONYM = 4
_SCRIPT_COUNT = len(SCRIPTS)
# The rows of a term's statistics: its row in the lists, its uses, those not as an acronym, and its script.
_ROW, _COUNT, _PLAIN, _SCRIPT = range(4)


@kernel_helper
def count_scripts(words: Ints, source_length: int) -> tuple[Ints, int]:
    """The words in each script, and how many words come before the title's."""
    counts, word = np.zeros(_SCRIPT_COUNT, np.int32), 0
    while words[START, word] < source_length:
        counts[words[FIRST, word] >> SCRIPT_SHIFT] += 1
        word += 1
    return counts, word


@kernel_helper
def find_language(
    words: Ints, hashes: Hashes, lists: WordLists, script: Scripts
) -> tuple[int, bool, Ints, Ints]:
    """Fill the LEXICON row. Returns the language's column, if it is sure, and each term's flags and span."""
    flags, spans = np.empty(len(hashes), np.int32), np.empty((len(hashes), 2), np.int32)
    stats, scores = np.zeros((4, len(hashes)), np.int32), np.zeros(lists.votes.shape[1], np.int32)
    shouting = _count_terms(words, stats, spans)
    column = _vote(hashes, lists, stats, scores)
    size, second = min(words.shape[1], 2 * len(hashes)), 0
    for other in range(len(scores)):
        second = max(second, scores[other] * (other != column))
    is_sure = scores[column] >= max(_SURE_VOTES_A_WORD * size, second + _SURE_LEAD, second * _SURE_RATIO)
    if len(scores) == 2:
        column, is_sure = 1, True
    elif scores[column] < _FEWEST_VOTES_A_WORD * size:
        column = 0
    _flag(words, lists.flags, column, stats, shouting, script, flags)
    return column, bool(is_sure and column > 0), flags, spans


@kernel_helper
def _count_terms(words: Ints, stats: Ints, spans: Ints) -> bool:
    """Count each term, and its uses in anything but capitals. Returns whether most words are in capitals."""
    capitals = 0
    for word in range(words.shape[1] - 2, -1, -1):
        term = words[TERM, word]
        spans[term, 0], spans[term, 1] = words[START, word], words[END, word]
        stats[_SCRIPT, term] = words[FIRST, word] >> SCRIPT_SHIFT
        is_plain = not words[FLAGS, word] & ALL_CAPITALS
        stats[_COUNT, term] += 1
        stats[_PLAIN, term] += is_plain or words[LETTERS, word] > _LONGEST_ACRONYM
        capitals += not is_plain
    return bool(3 * capitals > words.shape[1])


@kernel_helper
def _vote(hashes: Hashes, lists: WordLists, stats: Ints, scores: Ints) -> int:
    for term in range(len(hashes)):
        row = find(lists.table, hashes[term])
        stats[_ROW, term] = row
        if row >= 0:
            weight = min(stats[_COUNT, term], 4)
            for column in range(len(scores)):
                scores[column] += weight * lists.votes[row, column]
    best = 0
    for column in range(len(scores)):
        best = column if scores[column] > scores[best] else best
    return best


@kernel_helper
def _flag(
    words: Ints, listed: Flags, column: int, stats: Ints, shouting: bool, script: Scripts, flags: Ints
) -> None:
    for term in range(len(flags)):
        row = stats[_ROW, term]
        flags[term] = listed[row, column] if row >= 0 else 0
        if not (shouting or stats[_PLAIN, term]):  # US, WHO and IT are names
            flags[term] &= ~(TERM_FLAGS | COMMON | OPENER)
    for word in range(words.shape[1] - 1):
        words[LEXICON, word] = flags[words[TERM, word]]
    for term in range(len(flags)):
        row, own = stats[_ROW, term], stats[_SCRIPT, term]
        more = SHORTENED * (flags[term] & (PREFIX | ABBREVIATION) > 0)
        more |= OTHER_SCRIPT * ((own > NO_SCRIPT) & ((own < script[0]) | (own > script[1])))
        for other in range(listed.shape[1] if row >= 0 and not flags[term] & FUNCTION_WORD else 0):
            more |= COMMON_ELSEWHERE * (listed[row, other] & COMMON > 0)
        flags[term] = flags[term] & TERM_FLAGS | more * (stats[_PLAIN, term] > 0)
