"""A verb's arguments: base noun phrases, and the prepositional complements that may follow them."""

from collections.abc import Iterator
from typing import NamedTuple

from stream_app.headlines.uam.trees import Node, Words, weigh
from stream_app.headlines.uam.vocabulary import QUALIFIERS, QUANTITIES

_MODIFIERS = (
    "advmod", "amod", "case", "compound", "det", "neg", "nmod", "npadvmod", "nummod",
    "poss", "preconj", "predet", "quantmod",
)  # fmt: skip
_ARTICLES = ("a", "an", "the")
_QUANTIFIER_TAGS = ("CD", "DT", "JJ", "JJR", "JJS")


class Complement(NamedTuple):
    words: Words
    owner: Node  # it can stand only where this word does


def base_phrase(head: Node) -> Words:
    """The head and the modifiers before it, with every collocation whole."""
    words = {head}
    for child in head.children:
        if child.role in _MODIFIERS and (child.start < head.start or child.role in ("nummod", "case", "neg")):
            words.update(child.subtree())
    return frozenset(each for node in words for each in node.unit if not each.is_aside)


def argument(head: Node) -> Words:
    """The base phrase, with a name that follows it, its conjuncts, and any complement that it needs."""
    words = set(base_phrase(head))
    if not head.having("punct"):
        words.update(*(base_phrase(name) for name in head.having("appos") if name.tag.startswith("NNP")))
    if conjuncts := head.having("conj"):
        marks = head.having("cc", "punct")
        words.update(
            each
            for each in marks
            if head.start < each.start < conjuncts[-1].start and (each.role == "cc" or each.text == ",")
        )
        words.update(*map(argument, conjuncts))
    is_quantity = head.tag in _QUANTIFIER_TAGS or head.word in QUANTITIES or head.is_negation
    for preposition in head.having("prep"):
        phrase = prepositional(preposition)
        if (is_quantity and preposition.word == "of") or is_negated(phrase):
            words.update(phrase)
    return frozenset(words)


def prepositional(preposition: Node) -> Words:
    """Empty where the preposition has no object."""
    objects = [
        *map(argument, preposition.having("pobj")),
        *map(prepositional, preposition.having("prep")),
        *(_clause(each) for each in preposition.having("pcomp")),
    ]
    if not any(objects) or any(node.tag.startswith("W") for node in preposition.having("pobj")):
        return frozenset()
    return frozenset([preposition, *preposition.having("neg")]).union(*objects)


def _clause(head: Node) -> Words:
    """As in "for selling books" or "because of", where the parser makes a clause of the object."""
    helpers = head.having("aux", "auxpass", "neg", "prt", "mark")
    parts = head.having("nsubj", "nsubjpass", "dobj", "pobj", "attr", "acomp")
    return frozenset([head, *helpers]).union(*map(argument, parts))


def complements(words: Words) -> Iterator[Complement]:
    """Each prepositional complement of these words, followed by its own."""
    for owner in sorted(words, key=lambda node: node.start):
        for preposition in owner.having("prep", "dative"):
            if preposition not in words and owner.start < preposition.start and not preposition.is_aside:
                phrase = prepositional(preposition)
                yield Complement(phrase, owner)
                yield from complements(frozenset(node for node in phrase if node.start > preposition.start))


def shortenings(words: Words) -> Iterator[Words]:
    """The words, then without their articles, then without one more modifier each time, lightest first."""
    yield words
    words = frozenset(node for node in words if node.word not in _ARTICLES or not _is_spare(node))
    yield words
    spare = [frozenset(node.subtree()) for node in words if node.role in ("amod", "compound", "nmod")]
    for modifier in sorted(spare, key=lambda each: (weigh(each), min(node.start for node in each))):
        if all(_is_spare(node) and modifier.issuperset(node.unit) for node in modifier):
            words -= modifier
            yield words


def _is_spare(node: Node) -> bool:
    """A phrase that is negated or qualified is kept whole: "a few" is not "few"."""
    phrase = base_phrase(node.head or node)
    return not is_negated(phrase) and QUALIFIERS.isdisjoint(each.word for each in phrase)


def is_negated(words: Words) -> bool:
    return any(node.is_negation for node in words)
