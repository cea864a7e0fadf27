"""Noun phrases and their six criteria (section 4.2)."""

from collections.abc import Mapping
from typing import NamedTuple

from stream_app.headlines.uam.arguments import base_phrase
from stream_app.headlines.uam.trees import Node, Words, spell, weigh

CRITERIA = ("length", "topic", "proper_head", "proper_nouns", "collocations", "pattern")

_HEAD_ROLES = ("ROOT", "appos", "attr", "conj", "dative", "dobj", "nsubj", "nsubjpass", "oprd", "pobj")


class NounPhrase(NamedTuple):
    text: str
    head: str
    criteria: tuple[float, ...]  # in the order of CRITERIA


def find_noun_phrases(sentences: list[list[Node]], patterns: Mapping[str, float]) -> list[NounPhrase]:
    """χ² is taken as a share of the weightiest phrase's, so that the six have like sizes in any document."""
    found = [(head, words) for head in noun_heads(sentences) if (words := base_phrase(head))]
    top = max((weigh(words) for _, words in found), default=0) or 1
    return [
        NounPhrase(spell(words), head.text, _criteria(head, words, top, patterns)) for head, words in found
    ]


def noun_heads(sentences: list[list[Node]]) -> list[Node]:
    nouns = (node for nodes in sentences for node in nodes if node.tag.startswith("NN"))
    # The tagger can take a stray mark for a noun.
    words = (node for node in nouns if any(map(str.isalnum, node.text)))
    return [node for node in words if node.role in _HEAD_ROLES and not node.is_aside]


def pattern_of(words: Words) -> str:
    return " ".join(node.tag for node in sorted(words, key=lambda node: node.start))


def _criteria(head: Node, words: Words, top: float, patterns: Mapping[str, float]) -> tuple[float, ...]:
    units = [node.unit for node in words if node is node.unit[0]]
    return (
        len(units),
        weigh(words) / top,
        head.tag.startswith("NNP"),
        sum(node.tag.startswith("NNP") for node in words),
        sum(len(unit) > 1 for unit in units),
        patterns.get(pattern_of(words), 0.0),
    )
