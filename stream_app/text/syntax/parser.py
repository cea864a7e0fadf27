"""Parses one sentence into a dependency tree, with the probabilities behind it."""

from typing import NamedTuple

import numpy as np

from stream_app.jit.compiler import Hashes, Ints, kernel, kernel_helper
from stream_app.jit.lanes import lanes
from stream_app.jit.products import Singles
from stream_app.text.analysis import AnalyzedText
from stream_app.text.syntax.features import feature_keys
from stream_app.text.syntax.labels import RELATIONS
from stream_app.text.syntax.network import (
    FIRST_TAG,
    apply,
    join_roles,
    largest,
    read_words,
    score_arcs,
    softmax,
)
from stream_app.text.syntax.weights import GROUPS, ROLE, Network, Vocabulary, load_network, load_vocabulary

LONGEST = 90  # words. The time for arcs grows with the square of the length.
OPTIONS = 3  # heads for each word
_UNLIKELY = 0.01
_RELATIONS = len(RELATIONS)


class Tree(NamedTuple):
    """One item or row for each word. A word's first head is the tree's, and the others are its rivals."""

    tags: Ints
    relations: Ints  # to the first head
    heads: Ints  # The root is its own head.
    chances: Singles  # of each head and relation together
    pauses: Singles  # the log-odds that a comma or a full stop follows, judging by the words so far


def parse(text: AnalyzedText, words: Ints, gaps: Ints) -> Tree | None:
    """The words and gaps come from `running_words`. None for an unknown language, or too many words."""
    if text.language not in GROUPS or not 0 < len(words) <= LONGEST:
        return None
    keys = feature_keys(text, words, gaps, text.language)
    return _parse(load_network(), load_vocabulary(GROUPS[text.language]), keys)


@kernel
def _parse(network: Network, vocabulary: Vocabulary, keys: Hashes) -> Tree:
    count = len(keys)
    tree = Tree(
        np.empty(count, np.int32), np.empty(count, np.int32), np.zeros((count, OPTIONS), np.int32),
        np.zeros((count, OPTIONS, _RELATIONS), np.float32), np.empty(count, np.float32),
    )  # fmt: skip
    readout = read_words(network, vocabulary, keys, tree.pauses)
    arcs = np.zeros((len(keys), len(keys)), np.float32)
    pairs, odds = (
        np.empty((OPTIONS * len(keys), ROLE), np.float32),
        np.zeros((len(keys), OPTIONS), np.float32),
    )
    score_arcs(readout, vocabulary.sharpness, arcs)
    _grow_tree(arcs, tree.heads, tree.tags)
    row = 0
    for word in range(len(keys)):
        tree.tags[word] = largest(readout[word][FIRST_TAG:])
        for option in range(OPTIONS):
            head = largest(arcs[word]) if option else tree.heads[word, 0]
            if option and arcs[word, head] < _UNLIKELY:
                break
            join_roles(readout, word, head, pairs[row])
            tree.heads[word, option], odds[word, option] = head, arcs[word, head]
            arcs[word, head], row = 0, row + 1
    scores = np.empty((row, network.relations.shape[1]), np.float32)
    apply(pairs[:row], network.relations, scores)
    row = 0
    for word in range(len(keys)):
        for option in range(OPTIONS):
            if odds[word, option]:  # A softmax gives no zero.
                chances = tree.chances[word, option]
                relation = softmax(scores[row][: len(chances)], vocabulary.sharpness)
                tree.relations[word] = tree.relations[word] if option else relation
                for i in lanes(len(chances)):
                    chances[i] = scores[row, i] * odds[word, option]
                row += 1
    return tree


@kernel_helper
def _grow_tree(arcs: Singles, heads: Ints, waiting: Ints) -> None:
    """From the likeliest root, add the likeliest arc to a word that is not yet in the tree, as Prim does."""
    count, added = len(heads), 0
    for word in range(count):
        added = word if arcs[word, word] > arcs[added, added] else added
    for word in range(count):
        heads[word, 0], waiting[word] = added, 1
    for _ in range(count - 1):
        waiting[added], best = 0, -1
        for word in range(count):
            if waiting[word]:
                if arcs[word, added] > arcs[word, heads[word, 0]]:
                    heads[word, 0] = added
                if best < 0 or arcs[word, heads[word, 0]] > arcs[best, heads[best, 0]]:
                    best = word
        added = best
