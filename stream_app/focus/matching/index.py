"""A trie of phrases, whose edges are the symbols of their tokens."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stream_app.focus.forms.affixes import load_affixes, no_affixes
from stream_app.focus.matching.readings import FORMS, STEM, Letters, initial_symbol, symbol_of
from stream_app.focus.matching.tokens import (
    END,
    ENDS_INSIDE,
    FLAGS,
    LOWERCASE_CLOSED_WORD,
    LOWERCASE_FORM,
    NO_AMPERSAND,
    PLAIN_FUNCTION_WORD,
    PUNCTUATED,
    SENTENCE,
    START,
    STARTS_INSIDE,
    WORD,
    find_tokens,
)
from stream_app.jit.bloom_filter import new_filter, remember
from stream_app.jit.compiler import Hashes, Ints, kernel, kernel_helper
from stream_app.jit.hash_table import HashTable, add, new_table
from stream_app.text.analysis import ALL_CAPITALS, CAPITALIZED
from stream_app.text.unicode.characters import DOT, FOLDS, PADDING
from stream_app.text.unicode.folding import finish_hash
from stream_app.text.words import tokenizer

# No sentence has more words, and it bounds the number of partial matches that a scan follows at once.
MAX_TOKENS = 250
ROOT = -1

# The columns of a node. FIRST_PHRASE is -1 if no phrase ends there.
FIRST_PHRASE, HAS_CHILDREN = range(2)
# The columns of a phrase. NEXT_PHRASE ends at the same node. SAME_AS is the first with the same matches.
STYLE, RULED_OUT, UNLIMITED, NEXT_PHRASE, SAME_AS = range(5)

# A dictionary often cuts foreign names wrongly, and one this long is not part of another word by chance.
_LONG_UNSPACED_NAME = 5
_DEAD_ENDS = 2**16


class Phrase(NamedTuple):
    text: str
    style: int  # see `readings`
    ruled_out: int  # the flags that a match must not have; see `tokens`
    unlimited: bool = False  # every match is needed, however many there are


class PhraseIndex(NamedTuple):
    edges: HashTable  # from `edge_key` to a node
    nodes: Ints
    phrases: Ints
    vocabulary: Hashes  # Bloom filters of the symbols
    edge_filter: Hashes  # and of the edges' keys
    # A cache of words that scans have found to open no phrase. Threads may share it, as an item is one write.
    dead_ends: Hashes
    styles: int  # those of all phrases together
    ruled_out: int  # the flags that every phrase rules out


def index_phrases(phrases: Sequence[Phrase]) -> PhraseIndex:
    codes, kinds, words = tokenizer.find_words(PADDING.join(phrase.text for phrase in phrases) + PADDING)
    offsets = np.cumsum([0, *(len(phrase.text) + len(PADDING) for phrase in phrases)])
    first_words = np.searchsorted(words[tokenizer.START, :-1], offsets).astype(np.int32)
    table = np.array([(*phrase[1:], -1, number) for number, phrase in enumerate(phrases)], np.int32)
    table = table.reshape(-1, 5)
    styles = int(np.bitwise_or.reduce(table[:, STYLE]))
    plain = (load_affixes() if styles & FORMS else no_affixes()).plain
    edges, nodes, vocabulary, edge_filter = _build(
        Letters(codes, kinds, FOLDS), words, first_words, plain, table
    )
    dead_ends = np.zeros(_DEAD_ENDS if styles & FORMS else _DEAD_ENDS // 64, np.uint64)
    ruled_out = int(np.bitwise_and.reduce(table[:, RULED_OUT]))
    return PhraseIndex(edges, nodes, table, vocabulary, edge_filter, dead_ends, styles, ruled_out)


@kernel_helper
def edge_key(node: int, symbol: np.uint64) -> np.uint64:
    return finish_hash(symbol + np.uint64(node - ROOT))


@kernel
def _build(
    letters: Letters, words: Ints, first_words: Ints, plain: Ints, phrases: Ints
) -> tuple[HashTable, Ints, Hashes, Hashes]:
    tokens = find_tokens(letters.codes, letters.folds, words, first_words)
    edges, nodes = new_table(len(tokens)), np.zeros((len(tokens), 2), np.int32)
    vocabulary, edge_filter = new_filter(len(tokens)), new_filter(len(tokens))
    first = used = 0
    while first < len(tokens):
        phrase, end = tokens[first, SENTENCE], first + 1
        while end < len(tokens) and tokens[end, SENTENCE] == phrase:
            end += 1
        node = ROOT
        for token in range(first, end if end - first <= MAX_TOKENS else first):
            style = phrases[phrase, STYLE] & ~(STEM * (token < end - 1))
            symbol = symbol_of(letters, plain, tokens[token, START], tokens[token, END], style)
            remember(vocabulary, symbol)
            remember(edge_filter, edge_key(node, symbol))
            if node != ROOT:
                nodes[node, HAS_CHILDREN] = 1
            node = add(edges, edge_key(node, symbol), used)
            if node == used:
                nodes[node, FIRST_PHRASE], used = -1, used + 1
        if node != ROOT:
            ruled_out = phrases[phrase, RULED_OUT]
            phrases[phrase, RULED_OUT] = _fit_rules(
                words, tokens, first, end, phrases[phrase, STYLE], ruled_out
            )
            if not phrases[phrase, RULED_OUT] & LOWERCASE_FORM:
                remember(
                    vocabulary, initial_symbol(letters.folds, plain, letters.codes[tokens[first, START]])
                )
            _attach(nodes, node, phrases, phrase)
        first = end
    return edges, nodes, vocabulary, edge_filter


@kernel_helper
def _fit_rules(words: Ints, tokens: Ints, first: int, end: int, style: int, ruled_out: int) -> int:
    """Adjust what a phrase rules out to how it is written."""
    ruled_out |= NO_AMPERSAND
    for token in range(first + 1, end):
        # A phrase allows the kinds of gap that it has itself.
        has_dot = words[tokenizer.GAP, tokens[token, WORD]] & DOT != 0
        ruled_out &= ~(tokens[token, FLAGS] & (PUNCTUATED | NO_AMPERSAND) | PUNCTUATED * has_dot)
    if style & STEM or (style & FORMS and end - first >= _LONG_UNSPACED_NAME):
        ruled_out &= ~(ENDS_INSIDE | STARTS_INSIDE * (style & FORMS != 0))
    if style & FORMS:
        flags = words[tokenizer.FLAGS, tokens[first, WORD]]
        ruled_out |= (LOWERCASE_FORM | LOWERCASE_CLOSED_WORD) * (flags & CAPITALIZED != 0)
        ruled_out |= PLAIN_FUNCTION_WORD * (flags & ALL_CAPITALS != 0)
    return ruled_out


@kernel_helper
def _attach(nodes: Ints, node: int, phrases: Ints, phrase: int) -> None:
    other = nodes[node, FIRST_PHRASE]
    while other >= 0 and phrases[other, RULED_OUT] != phrases[phrase, RULED_OUT]:
        other = phrases[other, NEXT_PHRASE]
    if other < 0:
        phrases[phrase, NEXT_PHRASE], nodes[node, FIRST_PHRASE] = nodes[node, FIRST_PHRASE], phrase
    else:
        phrases[phrase, SAME_AS] = other
        phrases[other, UNLIMITED] |= phrases[phrase, UNLIMITED]
