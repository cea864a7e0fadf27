"""Fits the headline writer's weights: pruning.py DATA

Word chances are learned from people's headlines. Gains and costs are a conditional random field over all the
prunings that fit, learned from `prunings.tsv`.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from stream_app.features.topic.term_weights import weigh_terms
from stream_app.headlines.clauses.choices import NEVER, find_choices
from stream_app.headlines.clauses.clause import read_clause
from stream_app.headlines.clauses.grammar import subjectless_chance
from stream_app.headlines.clauses.opening import find_opening
from stream_app.headlines.clauses.signals import OFFSETS, chance_of, read_signals
from stream_app.headlines.clauses.spelling import Room
from stream_app.headlines.clauses.table import Words
from stream_app.limits import DEFAULT_CHARS, UNLIMITED
from stream_app.models.sections.headline import SHIPPED
from stream_app.text.analyzer import analyze
from stream_app.training.fit.headline_weights import by_signal, labelled_words, logistic_regression
from tools.syntax.corpus import records

_PRUNINGS = Path(__file__).with_name("prunings.tsv")
_SIZE = int(OFFSETS[-1])
_SHRINKAGE = 2.0
_MOST_MISMATCH = 0.12  # the share of words in which the nearest pruning of the tree may differ from the label
# These are set on held-out gold trees, since the labels do not show what a bad parse costs.
_MORE = {"pause": 0.5, "bare": 1.0, "chance": 0.0, "fill": 0.0, "risk": 7.0}
_SET = {"caution": 1.3, "confidence": 0.4, "least_fill": 0.35}


class Labelled(NamedTuple):
    table: Words
    limit: int
    keeping: np.ndarray  # a row of features for keeping each word
    cutting: np.ndarray  # and for leaving out its subtree
    top: int
    kept: np.ndarray
    cut: np.ndarray


def fit_words(articles: dict[str, dict]) -> np.ndarray:
    read = [labelled_words(analyze(each["text"]), each["headlines"], {}) for each in articles.values()]
    rows, labels = map(np.concatenate, zip(*read, strict=True))
    return logistic_regression(rows, labels, np.ones(len(labels)))


def read_prunings(articles: dict[str, dict], words: np.ndarray) -> Iterator[Labelled]:
    for line in _PRUNINGS.read_text().splitlines()[1:]:
        name, ranges = line.split("\t")
        spans = np.array([each.split("-") for each in ranges.split()], int)
        text = analyze(articles[name]["text"])
        term_weights = weigh_terms(text)
        if (table := find_opening(text, term_weights)) is None or (arcs := read_clause(text, table)) is None:
            continue
        starts = text.word_starts[table["number"], None]
        wanted = ((spans[:, 0] <= starts) & (starts < spans[:, 1])).any(1)
        room = Room(text.codes, 32 if text.language == "ja" else DEFAULT_CHARS, UNLIMITED)
        limit = find_choices(table, arcs, room, subjectless_chance(text.language))
        top, kept, cut, mismatch = _nearest_pruning(table, wanted)
        if mismatch > _MOST_MISMATCH * len(wanted):
            continue
        limit = max(limit, int(table["length"] @ kept))
        signals = read_signals(text, term_weights, table)
        keeping, cutting = np.zeros((2, len(wanted), 2 * _SIZE + len(_MORE)))
        np.put_along_axis(keeping, signals[:, :-1], 1, 1)
        np.put_along_axis(cutting, signals[:, :-1] + _SIZE, -1, 1)
        keeping[:, -3], keeping[:, -2] = [chance_of(row, words) for row in signals], table["length"] / limit
        keeping[table["silent"] > 0], cutting[:, -1] = 0, -table["risk"] * (table["risk"] < NEVER)
        cutting[:, -5], cutting[:, -4] = -table["abruptness"], -table["bare"]
        yield Labelled(table, limit, keeping, cutting, top, kept, cut)


def _nearest_pruning(table: Words, wanted: np.ndarray) -> tuple[int, np.ndarray, np.ndarray, int]:
    """The top, the kept words and the cut subtrees that the search could reach, and the words that differ."""
    gains = np.where(wanted, 1.0, -1.0) * (1 - table["silent"])
    most = int((gains > 0).sum())
    stays = table["risk"] >= NEVER
    for word in table["order"][:0:-1]:
        stays[word] |= gains[word] > 0
        gains[table["parent"][word]] += gains[word] * stays[word]
    top = max([table["order"][0], *np.flatnonzero(table["alone"])], key=lambda word: gains[word])
    kept, cut = np.zeros((2, len(wanted)))
    kept[top] = 1
    for word in table["order"][table["place"][top] + 1 : table["place"][top] + table["extent"][top]]:
        (kept if stays[word] else cut)[word] = kept[table["parent"][word]]
    return top, kept, cut, most - int(gains[top])


def _expected(each: Labelled, weights: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    """The log of the sum over prunings, and each word's chance of being kept and of being cut."""
    table, sizes, width = each.table, each.table["length"], each.limit + 1
    keeps, cuts = (
        np.exp(each.keeping @ weights),
        np.exp(each.cutting @ weights) * (each.table["risk"] < NEVER),
    )
    cuts[each.top] = 0
    first = table["place"][each.top]
    end = first + table["extent"][each.top]
    before, after = np.zeros((2, end + 1, width))  # by place in the order, and by the room that is used
    before[first, 0], after[end] = 1, 1
    steps = [
        (place, word, max(0, width - sizes[word]))
        for place, word in enumerate(table["order"][first:end], first)
    ]
    for place, word, rest in steps:
        before[place + 1, width - rest :] += keeps[word] * before[place, :rest]
        before[place + table["extent"][word]] += cuts[word] * before[place]
    total, (kept, cut) = before[end].sum(), np.zeros((2, len(sizes)))
    for place, word, rest in reversed(steps):
        keeping, cutting = (
            keeps[word] * after[place + 1, width - rest :],
            cuts[word] * after[place + table["extent"][word]],
        )
        kept[word], cut[word] = before[place, :rest] @ keeping / total, before[place] @ cutting / total
        after[place] = cutting
        after[place, :rest] += keeping
    return float(np.log(total)), kept, cut


def fit_prunings(labelled: list[Labelled]) -> np.ndarray:
    shrinkage = np.append(np.full(2 * _SIZE, _SHRINKAGE), [0.05] * len(_MORE))
    observed = sum(each.kept @ each.keeping + each.cut @ each.cutting for each in labelled)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = shrinkage @ weights**2 / 2 - observed @ weights, shrinkage * weights - observed
        for each in labelled:
            total, kept, cut = _expected(each, weights)
            value, gradient = value + total, gradient + kept @ each.keeping + cut @ each.cutting
        return value, gradient

    return np.asarray(
        minimize(loss, np.zeros(len(shrinkage)), jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    )


def main(data: Path) -> None:
    articles = {each["id"]: each for path in sorted(data.glob("headlines/train/*")) for each in records(path)}
    words = fit_words(articles)
    labelled = list(read_prunings(articles, words))
    weights = fit_prunings(labelled)
    learned = zip(_MORE.items(), weights[2 * _SIZE :].tolist(), strict=True)
    content = {
        "words": by_signal(words), "keeping": by_signal(weights[:_SIZE]),
        "cutting": by_signal(weights[_SIZE : 2 * _SIZE]),
        **{name: round(weight + more, 3) for (name, more), weight in learned}, **_SET,
    }  # fmt: skip
    SHIPPED.write_text(json.dumps(content, separators=(",", ":")).replace("],", "],\n") + "\n")
    print(f"learned from {len(articles)} headlines and {len(labelled)} prunings")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
