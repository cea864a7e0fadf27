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


class _ParsedExample(NamedTuple):
    headline_input: HeadlineInput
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
    model = parse_model_file(content).build(settings.parser)
    weights = shares(english, settings.corpus_weights)
    progress(f"parsing {len(english)} English documents")
    documents = [_parse(example, model, writer, settings) for example in english]
    patterns = _count_patterns([each for example in english for each in example.headlines], writer.parser)
    progress("choosing the threshold and the decay")
    writer = _best_threshold_and_decay(replace(writer, patterns=patterns), documents, weights)
    fitnesses = [_fitness(document, writer) for document in documents]

    def fitness(population: Floats) -> Floats:
        return sum((w * each(population) for w, each in zip(weights, fitnesses, strict=True)), np.zeros(1))

    optimum = optimize(fitness, np.array(writer.weights, float), settings.search, settings.seed, progress)
    headline = section.model_dump(mode="json", exclude_defaults=True) | {
        "threshold": writer.threshold,
        "decay": writer.decay,
        "weights": dict(zip(CRITERIA, optimum.vector.round(_DIGITS).tolist(), strict=True)),
        "patterns": patterns,
    }
    return {**content, "headline": headline, "training": optimum.record()}


def _parse(example: Example, model: Model, writer: ParserHeadliner, settings: Settings) -> _ParsedExample:
    given = Pipeline(model, settings.length.options(example)).summarize(example.analyzed).headline_input
    assert given
    return _ParsedExample(given, writer.parse(given), list(map(tokenize, example.headlines)), settings)


def _count_patterns(headlines: list[str], parser: Parser) -> dict[str, float]:
    """How often people's noun phrases have each sequence of tags, as a share of the commonest."""
    counts: Counter[str] = Counter()
    for text in map(analyze, headlines):
        sentences = parse_summary(HeadlineInput(text, weigh_terms(text), [], [0], HeadlineLimit()), parser)
        counts.update(pattern_of(words) for head in noun_heads(sentences) if (words := base_phrase(head)))
    commonest = counts.most_common(_MOST_PATTERNS)
    return {pattern: round(count / commonest[0][1], _DIGITS) for pattern, count in commonest if count > 1}


def _best_threshold_and_decay(
    writer: ParserHeadliner, documents: list[_ParsedExample], weights: Floats
) -> ParserHeadliner:
    def score(trial: ParserHeadliner) -> float:
        scores = [each.score(trial.write_parsed(each.headline_input, each.sentences)) for each in documents]
        return float(np.dot(weights, scores))

    trials = product(_THRESHOLDS, _DECAYS)
    return max((replace(writer, threshold=threshold, decay=decay) for threshold, decay in trials), key=score)


def _fitness(document: _ParsedExample, writer: ParserHeadliner) -> Fitness:
    """One document's score under each vector of weights. Each distinct order is scored once."""
    draft = writer.draft(document.headline_input, document.sentences) or Draft(
        writer.fallback.write(document.headline_input), [], HeadlineLimit()
    )
    criteria = np.array([each.criteria for each in draft.noun_phrases], float).reshape(-1, len(CRITERIA))
    score = cache(document.score)

    def fitness(population: Floats) -> Floats:
        orders = np.argsort(-(population[:, None] * criteria).sum(axis=2), axis=1, kind="stable")
        scores = {order: score(draft.filled(order)) for order in set(map(tuple, orders.tolist()))}
        return np.array([scores[tuple(order)] for order in orders.tolist()])

    return fitness
