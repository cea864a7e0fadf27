"""Verb phrases with their arguments, filtered and ranked by χ² (section 3)."""

from typing import NamedTuple

from stream_app.headlines.uam.arguments import argument, base_phrase, is_negated, prepositional
from stream_app.headlines.uam.trees import Node, Words, weigh
from stream_app.headlines.uam.vocabulary import (
    CONDITIONS,
    COPULAS,
    HEDGES,
    REPORTING_VERBS,
    SPEAKERS,
    SPEECH_VERBS,
)

_CLAUSES = ("ROOT", "acl", "advcl", "ccomp", "conj", "parataxis", "relcl")
_SUBJECTS = ("nsubj", "nsubjpass", "expl")
_HELPERS = ("aux", "auxpass", "neg", "preconj")


class VerbPhrase(NamedTuple):
    verb: Node
    subject: Words
    objects: Words  # with the agent
    words: Words

    @property
    def weight(self) -> float:
        return weigh(self.subject | self.objects)

    @property
    def stands_alone(self) -> bool:
        """It is a clause, with a subject that is more than a pronoun."""
        return self.verb.role != "acl" and any(node.tag.startswith(("NN", "CD")) for node in self.subject)


def ranked_phrases(sentences: list[list[Node]], decay: float = 1) -> list[VerbPhrase]:
    """Best first. A sentence counts `decay` times the one before. If the filters leave none, all stay."""
    places = {node: place for place, nodes in enumerate(sentences) for node in nodes}
    phrases = [
        _phrase(node) for node in places if node.is_verb and node.role in _CLAUSES and _is_asserted(node)
    ]
    kept = [phrase for phrase in phrases if not objection(phrase)] or phrases
    return sorted(
        kept, key=lambda phrase: (not phrase.stands_alone, -phrase.weight * decay ** places[phrase.verb])
    )


def objection(phrase: VerbPhrase) -> str | None:
    """The first of the paper's five filters that discards the phrase."""
    verb = phrase.verb
    if not phrase.subject and not phrase.objects:
        return "no argument"
    if verb.word in SPEECH_VERBS:
        return "speech"
    if any(node.tag == "PRP" and node.word in SPEAKERS for node in phrase.subject):
        return "first or second person"
    if verb.having("auxpass") and not phrase.subject and not verb.having("agent"):
        return "bare passive"
    return None if phrase.weight > 0 else "no weight"


def _phrase(verb: Node) -> VerbPhrase:
    subject, objects = _subject(verb), _objects(verb)
    return VerbPhrase(verb, subject, objects, subject | objects | _verb_group(verb))


def _shares_with(verb: Node) -> Node | None:
    """The verb that it is coordinated with, if it has no subject of its own."""
    is_sharing = verb.role == "conj" and verb.head and verb.head.is_verb and not verb.having(*_SUBJECTS)
    return verb.head if is_sharing else None


def _subject(verb: Node) -> Words:
    if first := _shares_with(verb):
        return _subject(first)
    subjects = [node for each in (*verb.having("aux", "auxpass"), verb) for node in each.having(*_SUBJECTS)]
    is_participle = verb.role == "acl" and not subjects and verb.tag != "VB"
    if verb.head and (is_participle or any(node.tag in ("WDT", "WP") for node in subjects)):
        return frozenset() if verb.head.is_verb else base_phrase(verb.head)
    # Of two subjects, the farther is the parser's mistake.
    return argument(subjects[-1]) if subjects else frozenset()


def _verb_group(verb: Node) -> Words:
    """The verb with its auxiliaries, particles, negations and hedges."""
    words = {*verb.unit, *verb.having(*_HELPERS, "prt")}
    for adverb in verb.having("advmod", "npadvmod", "cc"):
        phrase = base_phrase(adverb)
        if adverb.word in HEDGES or (
            is_negated(phrase) and (adverb.role != "cc" or adverb.start < verb.start)
        ):
            words.update(phrase)
    first = _shares_with(verb)
    if first and verb.tag in ("VB", "VBG", "VBN") and not verb.having("aux", "auxpass"):
        # "Will not sign or ratify": both verbs are negated.
        while (earlier := _shares_with(first)) and not first.having(*_HELPERS):
            first = earlier
        words.update(node for node in _verb_group(first) if node.start < first.start)
    return frozenset(words)


def _objects(verb: Node) -> Words:
    firsts = (node for role in ("dobj", "attr", "acomp", "oprd") for node in verb.having(role)[:1])
    heads = [node for node in firsts if not node.tag.startswith("W")]
    parts = [*map(argument, heads), *map(prepositional, verb.having("agent"))]
    for owner in (verb, *(head for head in heads if head.role == "acomp")):
        for clause in owner.having("xcomp", "ccomp"):
            if clause.start > verb.start and (clause.role == "xcomp" or verb.word not in REPORTING_VERBS):
                inner = _phrase(clause).words if clause.is_verb else argument(clause).union(_subject(clause))
                parts.append(inner.union(clause.having("mark")))
    phrases = [prepositional(node) for node in verb.having("prep")]
    if verb.word in COPULAS and not parts:
        parts += phrases[-1:]
    return frozenset().union(*parts, *filter(is_negated, phrases))


def _is_asserted(verb: Node) -> bool:
    """Taken out of a denial, a condition or a purpose, a clause would say what the text does not."""
    node = verb
    while head := node.head:
        marks = {each.word for each in node.having("mark", "advmod", "aux")}
        if marks & CONDITIONS or "to" in marks or node.role in ("csubj", "pcomp", "xcomp"):
            return False
        if node.role == "acl" and node.having("mark"):
            return False
        is_reported = node.role == "ccomp"
        if is_reported and node.start > head.start and head.word not in REPORTING_VERBS:
            return False
        if is_reported and node.start < head.start and head.word in SPEECH_VERBS - REPORTING_VERBS:
            return False
        if (is_reported or node.role in ("acl", "relcl")) and _is_denied(head):
            return False
        node = head
    return True


def _is_denied(head: Node) -> bool:
    if head.is_verb:
        return is_negated(_verb_group(head) | _subject(head))
    return is_negated(base_phrase(head)) or bool(head.head and head.head.having("neg"))
