"""Guesses the script and the language, and flags each term by that language's word lists."""

import numpy as np

from stream_app.jit.compiler import Hashes, Ints, kernel
from stream_app.text.analysis import ALL_CAPITALS, COMMON_ELSEWHERE, FUNCTION_WORD, OTHER_SCRIPT, SHORTENED
from stream_app.text.language.lexicon import ABBREVIATION, COMMON, OPENER, PREFIX, TERM_FLAGS, Flags, Lexicon
from stream_app.text.unicode.characters import SCRIPT_SHIFT
from stream_app.text.unicode.scripts import NO_SCRIPT, SCRIPTS, main_script, numbers_of
from stream_app.text.words.terms import find_slot
from stream_app.text.words.tokenizer import END, FIRST, FLAGS, LETTERS, LISTED, START, TERM

# Running text in a listed language earns 10 to 25 votes a word.
_FEWEST_VOTES_A_WORD = 3
_LONGEST_ACRONYM = 4
_ROW, _COUNT, _PLAIN, _SCRIPT = range(4)


def find_script(words: Ints, source_length: int) -> tuple[str, int]:
    """The main script, and how many words come before the title's."""
    counts = np.zeros(len(SCRIPTS), np.int32)
    body = _count_scripts(words, source_length, counts)
    return main_script(counts), body


def find_language(words: Ints, hashes: Hashes, script: str, lexicon: Lexicon) -> tuple[int, Ints, Ints]:
    """Fill the LISTED row. Returns the language's column, and each term's flags and first span."""
    tally = np.zeros((4, len(hashes)), np.int32)
    spans = np.empty((len(hashes), 2), np.int32)
    scores = np.zeros(len(lexicon.languages), np.int32)
    shouting = _tally_terms(words, tally, spans)
    column = _vote(hashes, lexicon.slots, lexicon.keys, lexicon.votes, tally, scores)
    if len(scores) == 2:
        column = 1
    elif scores[column] < _FEWEST_VOTES_A_WORD * min(words.shape[1], 2 * len(hashes)):
        column = 0
    flags = np.empty(len(hashes), np.int32)
    _flag(words, lexicon.flags, column, tally, shouting, *numbers_of(script), flags)
    return column, flags, spans


@kernel
def _count_scripts(words: Ints, source_length: int, counts: Ints) -> int:
    word = 0
    while words[START, word] < source_length:
        counts[words[FIRST, word] >> SCRIPT_SHIFT] += 1
        word += 1
    return word


@kernel
def _tally_terms(words: Ints, tally: Ints, spans: Ints) -> bool:
    """Count each term, and its uses in anything but capitals. Returns whether most words are in capitals."""
    capitals = 0
    for word in range(words.shape[1] - 2, -1, -1):
        term = words[TERM, word]
        spans[term, 0], spans[term, 1] = words[START, word], words[END, word]
        tally[_SCRIPT, term] = words[FIRST, word] >> SCRIPT_SHIFT
        is_plain = not words[FLAGS, word] & ALL_CAPITALS
        tally[_COUNT, term] += 1
        tally[_PLAIN, term] += is_plain or words[LETTERS, word] > _LONGEST_ACRONYM
        capitals += not is_plain
    return bool(3 * capitals > words.shape[1])


@kernel
def _vote(hashes: Hashes, slots: Ints, keys: Hashes, votes: Flags, tally: Ints, scores: Ints) -> int:
    for term in range(len(hashes)):
        row = slots[find_slot(slots, keys, hashes[term])] - 1
        tally[_ROW, term] = row
        if row >= 0:
            weight = min(tally[_COUNT, term], 4)
            for column in range(len(scores)):
                scores[column] += weight * votes[row, column]
    best = 0
    for column in range(len(scores)):
        if scores[column] > scores[best]:
            best = column
    return best


@kernel
def _flag(
    words: Ints, listed: Flags, column: int, tally: Ints, shouting: bool, first_script: int, last_script: int,
    flags: Ints,
) -> None:  # fmt: skip
    for term in range(len(flags)):
        row = tally[_ROW, term]
        flags[term] = listed[row, column] if row >= 0 else 0
        if not (shouting or tally[_PLAIN, term]):  # US, WHO and IT are names
            flags[term] &= ~(TERM_FLAGS | COMMON | OPENER)
    for word in range(words.shape[1] - 1):
        words[LISTED, word] = flags[words[TERM, word]]
    for term in range(len(flags)):
        row, script = tally[_ROW, term], tally[_SCRIPT, term]
        more = SHORTENED * (flags[term] & (PREFIX | ABBREVIATION) > 0)
        more |= OTHER_SCRIPT * ((script > NO_SCRIPT) & ((script < first_script) | (script > last_script)))
        for other in range(listed.shape[1] if row >= 0 and not flags[term] & FUNCTION_WORD else 0):
            more |= COMMON_ELSEWHERE * (listed[row, other] & COMMON > 0)
        flags[term] = flags[term] & TERM_FLAGS | more * (tally[_PLAIN, term] > 0)
