"""The MUSE paper's four baselines, and an oracle that shows how much an extract could score."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from stream_app.features.table import FeatureTable
from stream_app.jit.compiler import Floats, Ints
from stream_app.models.model import Model
from stream_app.models.model_file import load_model
from stream_app.selection.budget import RemainingBudget, spend
from stream_app.selection.duplicates import EXCLUDED
from stream_app.selection.greedy import take_best
from stream_app.training.corpora.example import Example
from stream_app.training.scoring.batch_rouge import BatchRouge
from stream_app.training.scoring.systems import Answer, System, Task
from stream_app.training.settings import Settings

# The oracle tries this many extracts at a time, which bounds its memory on a long document.
_TRIALS = 256


@dataclass
class _FixedScores:
    """A selector whose scores are known beforehand."""

    scores: Floats

    def rank(self, table: FeatureTable) -> Self:
        return self

    def as_model(self) -> Model:
        return replace(load_model("lead"), selector=self)

    def choose(self, budget: RemainingBudget, taken: Ints) -> Ints:
        return take_best(self.scores, budget)

    def contributions(self) -> list[dict[str, float]]:
        return [{} for _ in self.scores]


def baselines(settings: Settings) -> dict[str, System]:
    def shuffled(example: Example, places: Floats) -> Floats:
        seeds = [settings.seed, zlib.crc32(example.text.source.encode())]
        return np.random.default_rng(seeds).random(len(places))

    return {
        "first": _by_place(lambda example, places: -places),
        "middle": _by_place(lambda example, places: -np.abs(places - places.mean())),
        "last": _by_place(lambda example, places: places),
        "random": _by_place(shuffled),
        "oracle": lambda example, task: task.answer(example, _oracle(example, task, settings).as_model()),
    }


def _by_place(score: Callable[[Example, Floats], Floats]) -> System:
    def write(example: Example, task: Task) -> Answer:
        places = np.arange(len(example.text.sentence_starts), dtype=np.float64)
        return task.answer(example, _FixedScores(score(example, places)).as_model())

    return write


@dataclass
class _Oracle(_FixedScores):
    """Uses the references. It fills the budget by gain, then by gain per word, and keeps the better."""

    rouge: BatchRouge

    def choose(self, budget: RemainingBudget, taken: Ints) -> Ints:
        costs = np.ones(len(budget.words)), np.maximum(budget.words, 1.0)
        _, chosen = max(self._fill(budget, cost) for cost in costs)
        return np.array(chosen, np.int32)

    def _fill(self, budget: RemainingBudget, costs: Floats) -> tuple[float, list[int]]:
        score = 0.0
        chosen: list[int] = []
        while (left := spend(budget, np.array(chosen, np.int32))).max_sentences:
            fits = (left.words <= left.max_words) & (left.chars < left.max_chars)
            fits &= left.duplicate_group != EXCLUDED
            scores = _with_each_sentence(self.rouge, chosen, len(costs))
            gains = np.where(fits, (scores - score) / costs, 0)
            if gains.max() <= 0:
                break
            chosen.append(int(gains.argmax()))
            score = scores.item(chosen[-1])
        return score, chosen


def _oracle(example: Example, task: Task, settings: Settings) -> _Oracle:
    rouge = BatchRouge(example.sentences, task.references(example), settings.fitness)
    return _Oracle(_with_each_sentence(rouge, [], len(example.text.sentence_starts)), rouge)


def _with_each_sentence(rouge: BatchRouge, chosen: list[int], count: int) -> Floats:
    scores = []
    for first in range(0, count, _TRIALS):
        trials = np.eye(min(_TRIALS, count - first), count, first, dtype=np.bool_)
        trials[:, chosen] = True
        scores.append(rouge.score(trials))
    return np.concatenate(scores)
