"""The MUSE paper's four baselines, and an oracle that shows how much an extract could score."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from stream_app.compiled import Floats, Ints
from stream_app.summarizer.greedy import take_best
from stream_app.summarizer.room import EXCLUDED, Room
from stream_app.training.example import Example
from stream_app.training.settings import Settings
from stream_app.training.systems import System, Task
from stream_app.training.tally import Tally

# The oracle tries so many extracts at a time, which bounds its memory on a long document.
_TRIALS = 256


@dataclass
class _Given:
    scores: Floats

    def choose(self, room: Room, taken: Ints) -> Ints:
        return take_best(self.scores, room)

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
        "oracle": lambda example, task: task.summary(example, _oracle(example, task, settings)),
    }


def _by_place(score: Callable[[Example, Floats], Floats]) -> System:
    def write(example: Example, task: Task) -> str:
        places = np.arange(len(example.text.sentence_starts), dtype=np.float64)
        return task.summary(example, _Given(score(example, places)))

    return write


@dataclass
class _Oracle(_Given):
    """Reads the references. It fills the room by gain, and by gain per word, and keeps the better."""

    tally: Tally

    def choose(self, room: Room, taken: Ints) -> Ints:
        costs = np.ones(len(room.words)), np.maximum(room.words, 1.0)
        _, chosen = max(self._fill(room, cost) for cost in costs)
        return np.array(chosen, np.int32)

    def _fill(self, room: Room, costs: Floats) -> tuple[float, list[int]]:
        score = 0.0
        chosen: list[int] = []
        while (left := room.claim(chosen)[1]).max_sentences:
            fits = (
                (left.originals != EXCLUDED) & (left.words <= left.max_words) & (left.chars < left.max_chars)
            )
            scores = _with_each_sentence(self.tally, chosen, len(costs))
            gains = np.where(fits, (scores - score) / costs, 0)
            if gains.max() <= 0:
                break
            chosen.append(int(gains.argmax()))
            score = scores.item(chosen[-1])
        return score, chosen


def _oracle(example: Example, task: Task, settings: Settings) -> _Oracle:
    tally = Tally(example.sentences, task.references(example), settings.fitness)
    return _Oracle(_with_each_sentence(tally, [], len(example.text.sentence_starts)), tally)


def _with_each_sentence(tally: Tally, chosen: list[int], count: int) -> Floats:
    scores = []
    for first in range(0, count, _TRIALS):
        trials = np.eye(min(_TRIALS, count - first), count, first, dtype=np.bool_)
        trials[:, chosen] = True
        scores.append(tally.score(trials))
    return np.concatenate(scores)
