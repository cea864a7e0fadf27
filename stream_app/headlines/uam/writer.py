"""Joins the best verb phrases, then fills spare room with keywords and noun phrases (section 4)."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from stream_app.headlines.headliner import HeadlineInput, Headliner
from stream_app.headlines.title import fitting_title
from stream_app.headlines.uam.arguments import complements, shortenings
from stream_app.headlines.uam.noun_phrases import NounPhrase, find_noun_phrases
from stream_app.headlines.uam.parser import Parser
from stream_app.headlines.uam.trees import Node, parse_summary, spell, weigh
from stream_app.headlines.uam.verb_phrases import VerbPhrase, ranked_phrases
from stream_app.limits import HeadlineLimit
from stream_app.text.truncation import collapse

FEWEST_KEYWORD_USES = 3

_WORD = re.compile(r"\w+")


class Draft(NamedTuple):
    """A headline before its noun phrases, and those that it has room for."""

    headline: str
    noun_phrases: list[NounPhrase]
    limit: HeadlineLimit

    def filled(self, order: Iterable[int]) -> str:
        headline = self.headline
        for phrase in map(self.noun_phrases.__getitem__, order):
            longer = f"{headline}, {phrase.text}"
            if self.limit.holds(longer) and _is_new(phrase.head, headline):
                headline = longer
        return headline


@dataclass(frozen=True, eq=False)
class ParserHeadliner:
    parser: Parser
    threshold: float  # the χ² above which a prepositional complement stays
    decay: float
    weights: Sequence[float]  # in the order of CRITERIA
    patterns: Mapping[str, float]
    fallback: Headliner

    def write(self, brief: HeadlineInput) -> str:
        return fitting_title(brief) or self.write_parsed(brief, self.parse(brief))

    def write_parsed(self, brief: HeadlineInput, sentences: list[list[Node]]) -> str:
        if not (draft := self.draft(brief, sentences)):
            return self.fallback.write(brief)
        scores = [
            sum(weight * value for weight, value in zip(self.weights, phrase.criteria, strict=True))
            for phrase in draft.noun_phrases
        ]
        return draft.filled(sorted(range(len(scores)), key=lambda index: -scores[index]))

    def parse(self, brief: HeadlineInput) -> list[list[Node]]:
        return parse_summary(brief, self.parser) if brief.text.language == "en" else []

    def draft(self, brief: HeadlineInput, sentences: list[list[Node]]) -> Draft | None:
        """None if no verb phrase fits."""
        limit = brief.limit
        if not (headline := join_phrases(ranked_phrases(sentences, self.decay), self.threshold, limit)):
            return None
        if brief.fill is False:
            return Draft(headline, [], limit)
        headline = _with_keywords(headline, brief)
        phrases = find_noun_phrases(sentences, self.patterns)
        return Draft(headline, [each for each in phrases if limit.holds(f"{headline}, {each.text}")], limit)


def join_phrases(ranked: list[VerbPhrase], threshold: float, limit: HeadlineLimit) -> str:
    """From the best phrase that fits, down to the first that does not."""
    chosen: list[VerbPhrase] = []

    def fits(phrase: VerbPhrase) -> bool:
        return limit.holds(_joined([*chosen, phrase]))

    for phrase in ranked:
        if not chosen:
            forms = (phrase._replace(words=words) for words in shortenings(phrase.words))
            if first := next(filter(fits, forms), None):
                chosen.append(_with_complements(first, threshold, fits))
        elif not any(
            phrase.verb in each.words or spell(phrase.words) in spell(each.words) for each in chosen
        ):
            if not (phrase.stands_alone and fits(phrase)):
                break
            chosen.append(_with_complements(phrase, threshold, fits))
    return _joined(chosen)


def _with_complements(phrase: VerbPhrase, threshold: float, fits: Callable[[VerbPhrase], bool]) -> VerbPhrase:
    for complement in complements(phrase.words):
        longer = phrase._replace(words=phrase.words | complement.words)
        if complement.owner in phrase.words and weigh(complement.words) > threshold and fits(longer):
            phrase = longer
    return phrase


def _joined(phrases: list[VerbPhrase]) -> str:
    """In the text's order, and with its own conjunction where one phrase hangs on the one before."""
    headline, before = "", None
    for phrase in sorted(phrases, key=lambda phrase: phrase.verb.start):
        verb = phrase.verb
        links = verb.having("mark") if verb.role == "advcl" else []
        if before and verb.role == "conj":
            links = before.verb.having("cc")
        if before and verb.head is before.verb and links:
            headline += f" {spell(links)} {spell(phrase.words - before.words)}"
        else:
            headline += f"; {spell(phrase.words)}" if before else spell(phrase.words)
        before = phrase
    return headline


def _with_keywords(headline: str, brief: HeadlineInput) -> str:
    """The most frequent first, in front of the verb phrases."""
    uses = {collapse(keyword): brief.text.source.count(keyword) for keyword in brief.keywords}
    front = ""
    for keyword in sorted(uses, key=lambda keyword: -uses[keyword]):
        is_wanted = uses[keyword] >= FEWEST_KEYWORD_USES and _is_new(keyword, front + headline)
        if is_wanted and brief.limit.holds(f"{front}{keyword}, {headline}"):
            front += f"{keyword}, "
    return front + headline


def _is_new(phrase: str, headline: str) -> bool:
    """Words are compared by their first five letters, so "patient" is not new beside "patients"."""
    present = {word[:5] for word in _WORD.findall(headline.casefold())}
    return present.isdisjoint(word[:5] for word in _WORD.findall(phrase.casefold()))
