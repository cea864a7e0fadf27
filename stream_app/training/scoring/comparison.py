"""Scores systems on the same documents, and compares them with a baseline."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from stream_app.jit.compiler import Bools, Floats
from stream_app.training.corpora.example import Example, Target, shares
from stream_app.training.scoring.quotations import BROKEN_QUOTATIONS, BrokenQuotations, breaks_quotation
from stream_app.training.scoring.rouge import Measure
from stream_app.training.scoring.statistics import SIGNIFICANT, confidence_interval, paired_p_value
from stream_app.training.scoring.systems import Answer, System, Task
from stream_app.training.scoring.tokens import tokenize

AnyMeasure = Measure | BrokenQuotations

RECALL = (Measure("1"), Measure("2"))
# Recall rises with any filler that fits the length limit. F1 does not.
F1 = (Measure("1", "f"), Measure("2", "f"))
USUAL_MEASURES: tuple[AnyMeasure, ...] = (*RECALL, *F1, BROKEN_QUOTATIONS)

# By system: a row for each document and a column for each measure. NaN means no answer.
Scores = dict[str, Floats]


class Estimate(NamedTuple):
    documents: int  # fewer than the row's, if the system does not answer for all
    mean: float
    low: float
    high: float
    difference: float  # from the baseline, on the same documents
    p: float


class Row(NamedTuple):
    """A row with no corpus is a language across corpora. With neither, it is the mean of all corpora."""

    corpus: str | None
    language: str | None
    documents: int
    systems: dict[str, Estimate]

    @property
    def label(self) -> str:
        if self.corpus is not None:
            return self.corpus
        return "mean" if self.language is None else f"language {self.language}"


class Table(NamedTuple):
    subject: str
    measure: AnyMeasure
    baseline: str
    rows: list[Row]  # the last holds all documents

    @property
    def overall(self) -> dict[str, Estimate]:
        return self.rows[-1].systems

    def gain(self, estimate: Estimate) -> float:
        """The difference from the baseline, with a sign that is positive where it is an improvement."""
        return -estimate.difference if self.measure == BROKEN_QUOTATIONS else estimate.difference

    def standing(self, estimate: Estimate) -> int:
        """1 if it is significantly better than the baseline, -1 if significantly worse, and otherwise 0."""
        return 0 if estimate.p >= SIGNIFICANT else 1 if self.gain(estimate) > 0 else -1


def measure_named(name: str) -> AnyMeasure:
    return BROKEN_QUOTATIONS if name.lower() == str(BROKEN_QUOTATIONS) else Measure.named(name)


def measures_for(target: Target, measures: Sequence[AnyMeasure]) -> list[AnyMeasure]:
    """Quotations are measured only in summaries."""
    return [each for each in measures if target == "summaries" or each != BROKEN_QUOTATIONS]


def score_systems(
    examples: Sequence[Example], systems: Mapping[str, System], task: Task, measures: Sequence[AnyMeasure]
) -> Scores:
    """A system that gives no answer at all is left out."""
    scores = {name: np.full((len(examples), len(measures)), np.nan) for name in systems}
    for index, example in enumerate(examples):
        references = [tokenize(each) for each in task.references(example)]
        known: dict[Answer, list[float]] = {}
        for name, system in systems.items():
            if (answer := system(example, task)) is not None:
                if answer not in known:
                    tokens = tokenize(answer.text)
                    known[answer] = [
                        each.score(tokens, references)
                        if isinstance(each, Measure)
                        else breaks_quotation(example.text.source, answer.spans)
                        for each in measures
                    ]
                scores[name][index] = known[answer]
    return {name: values for name, values in scores.items() if not np.isnan(values).all()}


class Comparison:
    def __init__(self, examples: Sequence[Example], corpus_weights: Mapping[str, float]) -> None:
        self._shares = shares(examples, corpus_weights)
        self._corpora = np.array([example.corpus for example in examples])
        self._languages = np.array([example.language for example in examples])

    def tables(
        self,
        subject: str,
        scores: Scores,
        measures: Sequence[AnyMeasure],
        baseline: str,
        by_group: bool = True,
    ) -> list[Table]:
        groups = self._groups()[0 if by_group else -1 :]
        tables = []
        for column, measure in enumerate(measures):
            values = {name: matrix[:, column] for name, matrix in scores.items()}
            rows = [
                Row(corpus, language, int(members.sum()), self._estimates(values, baseline, members))
                for corpus, language, members in groups
            ]
            tables.append(Table(subject, measure, baseline, rows))
        return tables

    def mean(self, values: Floats, members: Bools | bool = True) -> float:
        members = members & ~np.isnan(values)
        return float(np.average(values[members], weights=self._shares[members])) if members.any() else np.nan

    def _groups(self) -> list[tuple[str | None, str | None, Bools]]:
        """Each corpus, each language whose documents differ from every corpus's, and all documents."""
        corpora = [(name, self._corpora == name) for name in dict.fromkeys(self._corpora.tolist())]
        groups = [(name, self._only_language(members), members) for name, members in corpora]
        everything = np.ones(len(self._corpora), np.bool_)
        covered = [everything, *(members for _, members in corpora)]
        languages = [
            (None, language, members)
            for language in sorted(set(self._languages.tolist()))
            for members in [self._languages == language]
            if not any(np.array_equal(members, other) for other in covered)
        ]
        return [*languages, *groups] if len(groups) == 1 else [*groups, *languages, (None, None, everything)]

    def _only_language(self, members: Bools) -> str | None:
        languages = set(self._languages[members].tolist())
        return languages.pop() if len(languages) == 1 else None

    def _estimates(self, values: Mapping[str, Floats], baseline: str, members: Bools) -> dict[str, Estimate]:
        estimates = {}
        for name, own in values.items():
            gaps = own - values[baseline]
            if (both := members & ~np.isnan(gaps)).any():
                parts = self._shares[both] / self._shares[both].sum()
                low, high = confidence_interval(own[both], parts, self._corpora[both])
                p = paired_p_value(gaps[both], parts)
                mean, difference = self.mean(own, both), self.mean(gaps, both)
                estimates[name] = Estimate(len(parts), mean, low, high, difference, p)
        return estimates
