"""Fits the English headline method: its tag patterns, its two thresholds and its six noun phrase weights."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from stream_app.errors import UserError
from stream_app.features.topic.term_weights import weigh_terms
from stream_app.headlines.headliner import HeadlineInput
from stream_app.headlines.uam.arguments import base_phrase
from stream_app.headlines.uam.noun_phrases import CRITERIA, noun_heads, pattern_of
from stream_app.headlines.uam.parser import Parser
from stream_app.headlines.uam.trees import Node, parse_summary
from stream_app.headlines.uam.writer import Draft, ParserHeadliner
from stream_app.jit.compiler import Floats
from stream_app.limits import HeadlineLimit
from stream_app.models.model import Model
from stream_app.models.model_file import ModelFile, parse_model_file, read_model_file
from stream_app.models.sections.parser import ParserHeadline
from stream_app.pipeline import Pipeline
from stream_app.text.analyzer import analyze
from stream_app.training.corpora.example import Example, shares
from stream_app.training.fit.starting_model import starting_content
from stream_app.training.optimizers.optimize import optimize
from stream_app.training.optimizers.search import Fitness, Progress
from stream_app.training.scoring.tokens import tokenize
from stream_app.training.settings import Settings

# The paper's values come first, and win a tie.
_THRESHOLDS = (100, 25, 400)
_DECAYS = (1, 0.3, 0.1, 0.03)
_MOST_PATTERNS = 100
_DIGITS = 4


class _Case(NamedTuple):
    brief: HeadlineInput
    sentences: list[list[Node]]
    references: list[list[str]]
    settings: Settings

    def score(self, headline: str) -> float:
        tokens, measures = tokenize(headline), self.settings.fitness
        total = sum(weight * measure.score(tokens, self.references) for measure, weight in measures.items())
        return total / sum(measures.values())


def fit_parser_weights(
    examples: Sequence[Example], settings: Settings, start: ModelFile | None, progress: Progress
) -> dict[str, Any]:
    if not (english := [example for example in examples if example.text.language == "en"]):
        raise UserError("the parser method learns from English documents with headlines, and there are none")
    start = start or read_model_file("uam")
    own = start.headline
    section = own if isinstance(own, ParserHeadline) else ParserHeadline(method="parser", fallback=own)
    content, writer = starting_content(settings, start), section.build(settings.parser)
    model, parts = parse_model_file(content).build(settings.parser), shares(english, settings.corpus_weights)
    progress(f"parsing {len(english)} English documents")
    cases = [_case(example, model, writer, settings) for example in english]
    patterns = _count_patterns([each for example in english for each in example.headlines], writer.parser)
    progress("choosing the threshold and the decay")
    writer = _best_phrasing(replace(writer, patterns=patterns), cases, parts)
    fitnesses = [_fitness(case, writer) for case in cases]

    def fitness(population: Floats) -> Floats:
        return sum(
            (part * each(population) for part, each in zip(parts, fitnesses, strict=True)), np.zeros(1)
        )

    found = optimize(fitness, np.array(writer.weights, float), settings.search, settings.seed, progress)
    headline = section.model_dump(mode="json", exclude_defaults=True) | {
        "threshold": writer.threshold,
        "decay": writer.decay,
        "weights": dict(zip(CRITERIA, found.vector.round(_DIGITS).tolist(), strict=True)),
        "patterns": patterns,
    }
    return {**content, "headline": headline, "training": found.record()}


def _case(example: Example, model: Model, writer: ParserHeadliner, settings: Settings) -> _Case:
    brief = Pipeline(model, settings.length.options(example)).summarize(example.analyzed).headline_input
    assert brief
    return _Case(brief, writer.parse(brief), list(map(tokenize, example.headlines)), settings)


def _count_patterns(headlines: list[str], parser: Parser) -> dict[str, float]:
    """How often people's noun phrases have each sequence of tags, as a share of the commonest."""
    counts: Counter[str] = Counter()
    for text in map(analyze, headlines):
        sentences = parse_summary(HeadlineInput(text, weigh_terms(text), [], [0], HeadlineLimit()), parser)
        counts.update(pattern_of(words) for head in noun_heads(sentences) if (words := base_phrase(head)))
    commonest = counts.most_common(_MOST_PATTERNS)
    return {pattern: round(count / commonest[0][1], _DIGITS) for pattern, count in commonest if count > 1}


def _best_phrasing(writer: ParserHeadliner, cases: list[_Case], parts: Floats) -> ParserHeadliner:
    def score(trial: ParserHeadliner) -> float:
        return float(
            np.dot(parts, [case.score(trial.write_parsed(case.brief, case.sentences)) for case in cases])
        )

    trials = product(_THRESHOLDS, _DECAYS)
    return max((replace(writer, threshold=threshold, decay=decay) for threshold, decay in trials), key=score)


def _fitness(case: _Case, writer: ParserHeadliner) -> Fitness:
    """One document's score under each vector of weights. Each distinct order is scored once."""
    draft = writer.draft(case.brief, case.sentences) or Draft(
        writer.fallback.write(case.brief), [], HeadlineLimit()
    )
    criteria = np.array([each.criteria for each in draft.noun_phrases], float).reshape(-1, len(CRITERIA))
    score = cache(case.score)

    def fitness(population: Floats) -> Floats:
        orders = np.argsort(-(population[:, None] * criteria).sum(axis=2), axis=1, kind="stable")
        scores = {order: score(draft.filled(order)) for order in set(map(tuple, orders.tolist()))}
        return np.array([scores[tuple(order)] for order in orders.tolist()])

    return fitness
