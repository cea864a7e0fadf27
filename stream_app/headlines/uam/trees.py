"""Parsed sentences, with each token's χ² weight and collocation."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from stream_app.headlines.headliner import HeadlineInput
from stream_app.headlines.uam.parser import Parser, Token
from stream_app.headlines.uam.vocabulary import NEGATIONS
from stream_app.text.analysis import (
    BOILERPLATE,
    HEADING,
    IN_BRACKETS,
    IN_DATELINE,
    NEGATION,
    QUESTION,
    REPEATS_TITLE,
    AnalyzedText,
)
from stream_app.text.truncation import collapse

# These bound the parser's time. A longer sentence is passed over, as a part of one may say the opposite.
MAX_SENTENCES = 4
MAX_SENTENCE_CHARS = 600

_ENCLOSERS = frozenset(("``", "''", "-LRB-", "-RRB-"))


@dataclass(eq=False)
class Node:
    text: str
    tag: str
    role: str
    start: int  # in the source
    end: int
    weight: float = 0.0
    is_negation: bool = False
    is_aside: bool = False  # a quotation mark, a bracket, or a word in brackets
    head: "Node | None" = field(default=None, repr=False)
    children: list["Node"] = field(default_factory=list, repr=False)
    unit: list["Node"] = field(default_factory=list, repr=False)  # its collocation, or itself alone

    @property
    def word(self) -> str:
        return self.text.lower()

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB")

    def having(self, *roles: str) -> list["Node"]:
        return [child for child in self.children if child.role in roles]

    def subtree(self) -> list["Node"]:
        nodes = [self]
        for node in nodes:
            nodes.extend(node.children)
        return nodes


Words = frozenset[Node]


def spell(words: Iterable[Node]) -> str:
    pieces: list[str] = []
    end = -1
    for node in sorted(words, key=lambda node: node.start):
        pieces.append(node.text if node.start == end or not pieces else f" {node.text}")
        end = node.end
    return "".join(pieces)


def weigh(words: Iterable[Node]) -> float:
    """A collocation counts once, as its weightiest word."""
    units = {node.unit[0].start: max(each.weight for each in node.unit) for node in words}
    return sum(weight for _, weight in sorted(units.items()))


def parse_summary(brief: HeadlineInput, parser: Parser) -> list[list[Node]]:
    """The summary's first sentences. News tells its story in the opening one, so that is always there."""
    opening = int((brief.text.sentence_flags & (BOILERPLATE | HEADING | REPEATS_TITLE) == 0).argmax())
    spans = list(islice(_statements(brief.text, sorted({opening, *brief.sentences})), MAX_SENTENCES))
    parsed = parser.parse([collapse(brief.text.source[start:end]) for start, end in spans])
    return [_tree(brief, tokens, start) for tokens, (start, _) in zip(parsed, spans, strict=True)]


def _statements(text: AnalyzedText, sentences: list[int]) -> Iterator[tuple[int, int]]:
    """The spans of the sentences that are worth parsing, without a dateline."""
    for sentence in sentences:
        start, end = text.sentence_starts.item(sentence), text.sentence_ends.item(sentence)
        if end - start <= MAX_SENTENCE_CHARS and not text.sentence_flags[sentence] & QUESTION:
            words = range(text.first_words[sentence], text.first_words[sentence + 1])
            if body := [word for word in words if not text.word_flags[word] & IN_DATELINE]:
                yield (start if len(body) == len(words) else text.word_starts.item(body[0])), end


def _tree(brief: HeadlineInput, tokens: list[Token], place: int) -> list[Node]:
    nodes: list[Node] = []
    for token in tokens:
        start = brief.text.source.index(token.text, place)
        place = start + len(token.text)
        node = Node(token.text, token.tag, token.role, start, place)
        continues = _describe(node, brief)
        node.unit = nodes[-1].unit if nodes and _are_one(nodes[-1], node, continues) else []
        node.unit.append(node)
        nodes.append(node)
    for node, token in zip(nodes, tokens, strict=True):
        if nodes[token.head] is not node:
            node.head = nodes[token.head]
            node.head.children.append(node)
    return nodes


def _describe(node: Node, brief: HeadlineInput) -> bool:
    """Carry over what is known of the words that start in a token. Says if it continues a collocation."""
    text, term_weights = brief.text, brief.term_weights
    words = range(bisect_left(text.word_starts, node.start), bisect_left(text.word_starts, node.end))
    terms = [text.terms[word] for word in words]
    node.weight = float(max((term_weights.weights[term] for term in terms), default=0))
    node.is_negation = (
        node.role == "neg" or node.word in NEGATIONS or any(text.term_flags[t] & NEGATION for t in terms)
    )
    is_bracketed = any(text.word_flags[word] & IN_BRACKETS for word in words)
    node.is_aside = (node.tag in _ENCLOSERS or is_bracketed) and not node.is_negation
    return bool(words and term_weights.joined[words[0]])


def _are_one(before: Node, node: Node, continues: bool) -> bool:
    if before.end == node.start:
        return continues or any(each.text in ("-", "/", "$", "£", "€") for each in (before, node))
    return continues and not (before.is_verb or node.is_verb)
