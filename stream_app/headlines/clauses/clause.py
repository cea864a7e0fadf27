"""A parsed sentence as the writer needs it: its subtrees and its cues."""

import numpy as np

from stream_app.headlines.clauses.cues import cue_table, find_cues
from stream_app.headlines.clauses.grammar import weigh_arcs
from stream_app.headlines.clauses.table import ARC, Arcs, Words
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
from stream_app.text.unicode.characters import FOLDS

_MODIFIERS = bits(AMOD, COMPOUND, NMOD, ACL, RELATIVE)
_ADDITIONS = bits(APPOS, CONJ)
_NAMES = bits(APPOS, FLAT)


def read_clause(text: AnalyzedText, words: Words) -> Arcs | None:
    """Adds the parse to the table, and returns each word's likeliest arcs. None if it cannot be parsed."""
    numbers = words["number"].astype(np.int32)
    if not (tree := parse(text, numbers, words["gap"].astype(np.int32))):
        return None
    arcs = np.zeros((len(words), OPTIONS), ARC)
    _read_tree(tree, find_cues(cue_table(text.language), text.arrays, FOLDS, numbers), words, arcs)
    return arcs


@kernel_helper
def is_under(words: Words, word: int, top: int) -> bool:
    """Whether the word is in the subtree of `top`, itself included."""
    return bool(0 <= words[word].place - words[top].place < words[top].extent)


@kernel_helper
def child_with(words: Words, head: int, relations: int) -> int:
    """The first dependent with one of a set of relations, or -1."""
    if not words[head].dependents & relations:
        return -1
    for word in range(len(words)):
        if words[word].head == head != word and relations >> words[word].relation & 1:
            return word
    return -1


@kernel_helper
def _promote_name(tree: Tree, title: int) -> None:
    """Makes "Ada Quill" the head of "the mayor Ada Quill", so that the title can be left out."""
    heads, chances, name = tree.heads, tree.chances, -1
    for word in range(len(heads) - 1, -1, -1):
        if heads[word, 0] == title and _NAMES >> int(tree.relations[word]) & 1:
            name = word
    if name <= title or tree.tags[name] != PROPN or chances[name, 0, APPOS] + chances[name, 0, FLAT] < 0.7:
        return
    for option in range(OPTIONS):
        for word in range(name + 1, len(heads)):
            if heads[word, option] == title:
                heads[word, option] = name
        heads[name, option], heads[title, option] = heads[title, option], name
        for relation in range(chances.shape[2]):
            chances[name, option, relation] = chances[title, option, relation]
            chances[title, option, relation] = option == 0 and relation == NMOD
    tree.relations[name], tree.relations[title] = NSUBJ, NMOD


@kernel_helper
def _inner_modifier(words: Words, word: int) -> int:
    """The next modifier on the way to the word's noun, or else its head.

    Modifiers go from the outside in, so "the United States president Ada Quill" never loses only "president".
    """
    head = words[word].head
    if word > head and words[head].tag in (NOUN, PROPN) and _ADDITIONS >> words[word].relation & 1:
        for other in range(word - 1, head, -1):
            if words[other].head == head and (_ADDITIONS | _MODIFIERS) >> words[other].relation & 1:
                return other
    elif head != word and words[head].tag in (NOUN, PROPN) and _MODIFIERS >> words[word].relation & 1:
        direction = 1 if head > word else -1
        for other in range(word + direction, head, direction):
            if words[other + (direction < 0)].pause:
                break
            if words[other].head == head:
                is_inner = _MODIFIERS >> words[other].relation & 1 and (
                    direction > 0 or words[other].relation != AMOD
                )
                return other if is_inner else int(head)
    return int(head)


@kernel
def _read_tree(tree: Tree, cues: Ints, words: Words, arcs: Arcs) -> None:
    for word in range(len(words)):
        if tree.relations[word] == NSUBJ and tree.tags[word] == NOUN and tree.heads[word, 0] != word:
            _promote_name(tree, word)
    for word in range(len(words)):
        row, head = words[word], tree.heads[word, 0]
        row.tag, row.relation, row.head = tree.tags[word], tree.relations[word], head
        row.pause_odds, row.cues = tree.pauses[word], cues[word]
        words[head].dependents |= int(head != word) << row.relation
    weigh_arcs(tree.heads, tree.chances, words, arcs)
    _measure(words)


@kernel_helper
def _measure(words: Words) -> None:
    count, deepest = len(words), 0
    for word in range(count):
        words[word].first, words[word].parent = word, _inner_modifier(words, word)
    for word in range(count):
        above = word
        while True:
            words[above].extent += 1
            words[above].first, words[above].last = min(word, words[above].first), word
            if words[above].parent == above:
                break
            words[word].depth, above = words[word].depth + 1, words[above].parent
        deepest = max(deepest, words[word].depth)
    # Until the end, `order` holds how many places under each word are taken.
    for depth in range(1, deepest + 1):
        for word in range(count):
            if words[word].depth == depth:
                parent = words[words[word].parent]
                words[word].place = parent.place + 1 + parent.order
                parent.order += words[word].extent
    for word in range(count):
        words[words[word].place].order = word
