"""A parsed sentence as the writer needs it: its subtrees and its cues."""

from typing import NamedTuple

import numpy as np

from stream_app.headlines.clauses.cues import find_cues
from stream_app.headlines.clauses.opening import Opening
from stream_app.jit.compiler import Ints, kernel, kernel_helper
from stream_app.text.analysis import AnalyzedText
from stream_app.text.syntax.labels import (
    ACL,
    AMOD,
    APPOS,
    COMPOUND,
    CONJ,
    FLAT,
    NMOD,
    NOUN,
    NSUBJ,
    PROPN,
    RELATIVE,
    bits,
)
from stream_app.text.syntax.parser import OPTIONS, Tree, parse

_MODIFIERS = bits(AMOD, COMPOUND, NMOD, ACL, RELATIVE)
_ADDITIONS = bits(APPOS, CONJ)


class Clause(NamedTuple):
    """One item for each word of the opening."""

    cues: Ints
    heads: Ints  # the word that it cannot stay without: its head, or a sibling nearer to that head
    depths: Ints
    sizes: Ints  # how many words its subtree has
    firsts: Ints  # the first and the last of them
    lasts: Ints
    places: Ints  # its place in `order`
    order: Ints  # the words, each followed by the rest of its subtree


def read_clause(text: AnalyzedText, opening: Opening) -> tuple[Tree, Clause] | None:
    if not (tree := parse(text, opening.words, opening.gaps)):
        return None
    clause = Clause(find_cues(text, opening.words), *np.zeros((7, len(opening.words)), np.int32))
    _measure(opening, tree, clause)
    return tree, clause


@kernel_helper
def is_under(clause: Clause, word: int, top: int) -> bool:
    """Whether the word is in the subtree of `top`, itself included."""
    return bool(0 <= clause.places[word] - clause.places[top] < clause.sizes[top])


@kernel_helper
def child_with(tree: Tree, head: int, relations: int) -> int:
    """The first dependent with one of a set of relations, or -1."""
    for word in range(len(tree.tags)):
        if tree.heads[word, 0] == head != word and relations >> tree.relations[word] & 1:
            return word
    return -1


@kernel_helper
def _promote_name(tree: Tree, title: int) -> None:
    """Makes "Ada Quill" the head of "the mayor Ada Quill", so that the title can be left out."""
    name = child_with(tree, title, 1 << APPOS | 1 << FLAT)
    if (
        name < title
        or tree.tags[name] != PROPN
        or tree.chances[name, 0, APPOS] + tree.chances[name, 0, FLAT] < 0.7
    ):
        return
    for word in range(name + 1, len(tree.tags)):
        for option in range(OPTIONS):
            if tree.heads[word, option] == title:
                tree.heads[word, option] = name
    for option in range(OPTIONS):
        tree.heads[name, option], tree.heads[title, option] = tree.heads[title, option], name
        for relation in range(tree.chances.shape[2]):
            tree.chances[name, option, relation] = tree.chances[title, option, relation]
            tree.chances[title, option, relation] = option == 0 and relation == NMOD
    tree.relations[name], tree.relations[title] = NSUBJ, NMOD


@kernel_helper
def _inner_modifier(opening: Opening, tree: Tree, word: int) -> int:
    """The next modifier on the way to the word's noun, or else its head.

    Modifiers go from the outside in, so "the United States president Ada Quill" never loses only "president".
    """
    head = tree.heads[word, 0]
    if word > head and tree.tags[head] in (NOUN, PROPN) and _ADDITIONS >> tree.relations[word] & 1:
        for other in range(word - 1, head, -1):
            if tree.heads[other, 0] == head and (_ADDITIONS | _MODIFIERS) >> tree.relations[other] & 1:
                return other
    elif head != word and tree.tags[head] in (NOUN, PROPN) and _MODIFIERS >> tree.relations[word] & 1:
        direction = 1 if head > word else -1
        for other in range(word + direction, head, direction):
            if opening.pauses[other + (direction < 0)]:
                break
            if tree.heads[other, 0] == head:
                is_inner = _MODIFIERS >> tree.relations[other] & 1 and (
                    direction > 0 or tree.relations[other] != AMOD
                )
                return other if is_inner else int(head)
    return int(head)


@kernel
def _measure(opening: Opening, tree: Tree, clause: Clause) -> None:
    count = len(clause.heads)
    for word in range(count):
        if tree.relations[word] == NSUBJ and tree.tags[word] == NOUN and tree.heads[word, 0] != word:
            _promote_name(tree, word)
    for word in range(count):
        clause.firsts[word], clause.heads[word] = word, _inner_modifier(opening, tree, word)
    for word in range(count):
        above = word
        while True:
            clause.sizes[above] += 1
            clause.firsts[above], clause.lasts[above] = min(word, clause.firsts[above]), word
            if clause.heads[above] == above:
                break
            clause.depths[word], above = clause.depths[word] + 1, clause.heads[above]
    used = clause.order  # Until the end, it holds how many places under each word are taken.
    for depth in range(1, count):
        for word in range(count):
            if clause.depths[word] == depth:
                head = clause.heads[word]
                clause.places[word] = clause.places[head] + 1 + used[head]
                used[head] += clause.sizes[word]
    for word in range(count):
        clause.order[clause.places[word]] = word
