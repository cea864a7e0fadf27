"""Finds all the phrases of an index in a text and its title, in one pass.

At most `MAX_TOKENS` beginnings are followed at once, and a text with very many matches keeps only the
first of each phrase. So time and memory grow in step with the text, whatever the phrases are.
"""

from typing import NamedTuple

import numpy as np

from stream_app.focus.forms.affixes import Affixes, groups_for, load_affixes, no_affixes
from stream_app.focus.matching import readings as reading
from stream_app.focus.matching.index import (
    FIRST_PHRASE,
    HAS_CHILDREN,
    MAX_TOKENS,
    NEXT_PHRASE,
    ROOT,
    RULED_OUT,
    UNLIMITED,
    PhraseIndex,
    edge_key,
)
from stream_app.focus.matching.readings import (
    ANY_ENDING,
    CASED,
    EXACT,
    FORMS,
    OPENING_ONLY,
    STEM,
    Letters,
    Readings,
    initial_symbol,
    new_readings,
    read_forms,
    read_literally,
)
from stream_app.focus.matching.tokens import (
    CLOSED_WORD,
    END,
    ENDING,
    ENDS_INSIDE,
    FLAGS,
    GAP_FLAGS,
    INFLECTED,
    LOWERCASE_CLOSED_WORD,
    LOWERCASE_FORM,
    PLAIN_FUNCTION_WORD,
    PUNCTUATED,
    SENTENCE,
    START,
    STARTS_INSIDE,
    WORD,
    find_tokens,
)
from stream_app.jit.bloom_filter import may_hold
from stream_app.jit.compiler import Hashes, Ints, kernel, kernel_helper
from stream_app.jit.hash_table import find
from stream_app.text.analysis import (
    ALL_CAPITALS,
    CAPITALIZED,
    CLOSED_CLASS,
    FUNCTION_WORD,
    SHORTENED,
    AnalyzedText,
)
from stream_app.text.unicode.characters import FOLDS, LOWER, PADDING, UNSPACED, UPPER
from stream_app.text.unicode.folding import finish_hash
from stream_app.text.words import tokenizer

# A phrase keeps at least this many matches in the text, and as many in the title.
KEPT_MATCHES = 200
# The sentence of a match in the title.
TITLE = -1

USUAL_MATCHES = 4096
_SHORTEST_TRANSCRIPT = 5
_MAX_READINGS, _MAX_PARTIAL_MATCHES = 4096, 16 * MAX_TOKENS
_NODE, _FIRST_WORD, _START, _FLAGS = range(4)


class _Text(NamedTuple):
    letters: Letters
    words: Ints
    first_words: Ints
    term_hashes: Hashes
    term_flags: Ints
    title_start: int


class _Found(NamedTuple):
    rows: Ints
    room: Ints  # how many more matches each phrase may have; empty for no limit


class Scan(NamedTuple):
    rows: Ints  # the phrase, sentence, start and end of each match, in the order of their ends
    steps: int  # the number of look-ups in the trie, as a measure of the work


def find_phrases(index: PhraseIndex, text: AnalyzedText, language: str | None = None) -> Scan:
    """`language` is the one that the document claims. Its rules apply beside those of the detected one."""
    codes, kinds, words = text.tokenized
    title_start = len(text.source) + len(PADDING)
    arrays = _Text(
        Letters(codes, kinds, FOLDS), words, text.first_words, text.term_hashes, text.term_flags, title_start
    )
    affixes, groups = no_affixes(), 0
    if index.styles & FORMS:
        affixes, groups = load_affixes(), groups_for(text, language)
    found = _Found(np.empty((USUAL_MATCHES, 4), np.int32), np.empty(0, np.int32))
    steps = 0
    while True:
        count, work = _scan(index, arrays, affixes, np.uint64(groups), found)
        steps += work
        if count <= len(found.rows):
            return Scan(found.rows[:count], steps)
        found = _Found(np.empty((16 * len(found.rows), 4), np.int32), np.empty(len(index.phrases), np.int32))


@kernel
def _scan(
    index: PhraseIndex, text: _Text, affixes: Affixes, groups: np.uint64, found: _Found
) -> tuple[int, int]:
    """Returns the numbers of matches and of steps. It stops early if the matches do not fit."""
    tokens = find_tokens(text.letters.codes, text.letters.folds, text.words, text.first_words)
    readings = new_readings(index.vocabulary, _MAX_READINGS)
    partial = np.empty((2, _MAX_PARTIAL_MATCHES, 4), np.int32)
    return _follow(index, text, tokens, affixes, groups, readings, partial, found)


@kernel_helper
def _follow(
    index: PhraseIndex, text: _Text, tokens: Ints, affixes: Affixes, groups: np.uint64, readings: Readings,
    partial: Ints, found: _Found,
) -> tuple[int, int]:  # fmt: skip
    """`partial` has two sides, which in turn hold the partial matches before a token and those after it."""
    words = text.words
    # In a transcript that has no capitals, lower case is no sign against a name.
    case_flags = LOWERCASE_FORM * _has_capitals(words, text.first_words[-1])
    circumstances = finish_hash(finish_hash(groups) + np.uint64(case_flags))
    count = steps = alive = 0
    for token in range(len(tokens)):
        start, end, word = tokens[token, START], tokens[token, END], tokens[token, WORD]
        if token == 0 or tokens[token - 1, START] < text.title_start <= start:
            alive = 0
            for phrase in range(len(found.room)):
                found.room[phrase] = KEPT_MATCHES
        term, flags = words[tokenizer.TERM, word], tokens[token, FLAGS]
        # Most words have no capital and open no phrase, and one reading of each is enough to know.
        is_usual = not words[tokenizer.KINDS, word] & (UPPER | UNSPACED) and end == words[tokenizer.END, word]
        spelling = finish_hash(text.term_hashes[term] + circumstances + np.uint64(end - start))
        slot = spelling & np.uint64(len(index.dead_ends) - 1)
        if is_usual and not alive and index.dead_ends[slot] == spelling:
            continue
        if text.term_flags[term] & SHORTENED:  # as in "Velmar, Inc."
            flags &= ~PUNCTUATED
        before, after, kept, opens = token & 1, ~token & 1, 0, False
        size = 0
        for style in (EXACT, CASED):
            if index.styles & style:
                size = read_literally(readings, size, text.letters, start, end, style | index.styles & STEM)
        if index.styles & FORMS:
            # A word in lower case is no form of a name with a capital, so most need no rule.
            is_lowercase = case_flags != 0 and not alive and text.letters.kinds[start] & LOWER != 0
            initial = initial_symbol(text.letters.folds, affixes.plain, text.letters.codes[start])
            rules = np.uint64(0) if is_lowercase and not may_hold(index.vocabulary, initial) else groups
            size = read_forms(readings, size, text.letters, start, end, affixes, rules)
        # The last turn is for a match that begins with this token.
        for state in range(alive + 1):
            node, first_word, opening, collected = ROOT, word, start, flags & STARTS_INSIDE
            if state < alive:
                node, first_word = partial[before, state, _NODE], partial[before, state, _FIRST_WORD]
                opening, collected = partial[before, state, _START], partial[before, state, _FLAGS]
                if flags & ENDING and not index.ruled_out & INFLECTED:
                    kept = _keep(partial, after, kept, node, first_word, opening, collected | INFLECTED)
                collected |= flags & GAP_FLAGS
            for each in range(0 if collected & index.ruled_out else size):
                own = readings.rows[each, reading.FLAGS]
                steps += 1
                key = edge_key(node, readings.symbols[each])
                child = find(index.edges, key) if may_hold(index.edge_filter, key) else -1
                if child < 0 or (own & OPENING_ONLY and node != ROOT):
                    continue
                so_far = collected
                if node == ROOT:
                    opens, opening = True, readings.rows[each, reading.START]
                    so_far |= own & case_flags
                if index.nodes[child, HAS_CHILDREN]:
                    kept = _keep(partial, after, kept, child, first_word, opening, so_far | own & INFLECTED)
                phrase = index.nodes[child, FIRST_PHRASE]
                if phrase >= 0:
                    close = readings.rows[each, reading.END]
                    close = max(close, words[tokenizer.END, word]) if own & ANY_ENDING else close
                    so_far |= flags & ENDS_INSIDE | _word_flags(text, first_word, close)
                    sentence = _sentence_of(text, tokens, token, first_word)
                    count = _report(index.phrases, phrase, so_far, found, count, sentence, opening, close)
        if count > len(found.rows):
            break
        if is_usual and not opens and not flags & STARTS_INSIDE:
            index.dead_ends[slot] = spelling
        alive = kept
    for row in range(min(count, len(found.rows))):
        if found.rows[row, 1] == TITLE:
            found.rows[row, 2] -= text.title_start
            found.rows[row, 3] -= text.title_start
    return count, steps


@kernel_helper
def _has_capitals(words: Ints, count: int) -> bool:
    """A text of a few words is too short to tell."""
    word = 0
    while word < count and not words[tokenizer.FLAGS, word] & CAPITALIZED:
        word += 1
    return word < count or count < _SHORTEST_TRANSCRIPT


@kernel_helper
def _keep(partial: Ints, side: int, kept: int, node: int, first_word: int, start: int, flags: int) -> int:
    if kept == partial.shape[1]:
        return kept
    partial[side, kept, _NODE], partial[side, kept, _FIRST_WORD] = node, first_word
    partial[side, kept, _START], partial[side, kept, _FLAGS] = start, flags
    return kept + 1


@kernel_helper
def _word_flags(text: _Text, word: int, end: int) -> int:
    """What kind of word a match is, if it begins in this word and ends with it."""
    if end != text.words[tokenizer.END, word]:
        return 0
    flags, term_flags = text.words[tokenizer.FLAGS, word], text.term_flags[text.words[tokenizer.TERM, word]]
    closed = CLOSED_WORD | LOWERCASE_CLOSED_WORD * (not flags & CAPITALIZED)
    is_plain = term_flags & FUNCTION_WORD != 0 and not flags & ALL_CAPITALS
    return int(closed * (term_flags & CLOSED_CLASS != 0) | PLAIN_FUNCTION_WORD * is_plain)


@kernel_helper
def _sentence_of(text: _Text, tokens: Ints, token: int, first_word: int) -> int:
    """The sentence in which a match begins, given the token at which it ends."""
    sentence = tokens[token, SENTENCE]
    while text.first_words[sentence] > first_word:
        sentence -= 1
    return TITLE if tokens[token, START] >= text.title_start else int(sentence)


@kernel_helper
def _report(
    phrases: Ints, phrase: int, flags: int, found: _Found, count: int, sentence: int, start: int, end: int
) -> int:
    """Add a row for each phrase, from this one on, that allows the flags. Returns the new number of rows."""
    while phrase >= 0:
        is_limited = len(found.room) > 0 and not phrases[phrase, UNLIMITED]
        if not flags & phrases[phrase, RULED_OUT] and (not is_limited or found.room[phrase] > 0):
            if is_limited:
                found.room[phrase] -= 1
            if count < len(found.rows):
                found.rows[count, 0], found.rows[count, 1] = phrase, sentence
                found.rows[count, 2], found.rows[count, 3] = start, end
            count += 1
        phrase = phrases[phrase, NEXT_PHRASE]
    return count
