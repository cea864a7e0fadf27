"""ROUGE for many extracts of one document at once. The text is turned into integers only once."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, chain

import numpy as np

from stream_app.jit.compiler import Bools, Floats, Ints, kernel
from stream_app.training.scoring.rouge import Measure, Tokens, numbered, weighted_lcs
from stream_app.training.scoring.tokens import tokenize

Scorer = Callable[[Bools], Floats]


class BatchRouge:
    """A weighted mean of measures. It leaves out n-grams and pairs that span two sentences."""

    def __init__(
        self, sentences: Sequence[str], references: Sequence[str], measures: Mapping[Measure, float]
    ) -> None:
        offered, wanted = list(map(tokenize, sentences)), list(map(tokenize, references))
        total = sum(measures.values())
        self._parts = [(_scorer(each, offered, wanted), weight / total) for each, weight in measures.items()]

    def score(self, chosen: Bools) -> Floats:
        """`chosen` has a row for each extract and a column for each sentence."""
        return sum((share * scorer(chosen) for scorer, share in self._parts), np.zeros(len(chosen)))


def _scorer(measure: Measure, sentences: Sequence[Tokens], references: Sequence[Tokens]) -> Scorer:
    if not measure.counts_units:
        return _by_subsequence(measure, sentences, references)
    counts = [Counter(measure.units(tokens)) for tokens in references]
    offered = [measure.units(tokens) for tokens in sentences]
    in_references = set(chain(*counts))
    shared = dict.fromkeys(unit for unit in chain(*offered) if unit in in_references)
    number_of = {unit: number for number, unit in enumerate(shared)}
    wanted = np.array([[each[unit] for each in counts] for unit in shared], np.int32).reshape(-1, len(counts))
    starts, units = _packed([[number_of[u] for u in each if u in number_of] for each in offered])
    sizes, reference_sizes = np.array(list(map(len, offered)), np.int32), [each.total() for each in counts]
    return lambda chosen: measure.value(
        _match_units(chosen, starts, units, wanted), chosen @ sizes, reference_sizes
    )


def _by_subsequence(measure: Measure, sentences: Sequence[Tokens], references: Sequence[Tokens]) -> Scorer:
    rows = numbered([*sentences, *references])
    starts, tokens = _packed([row.tolist() for row in rows])
    sizes, reference_sizes = np.array(list(map(len, sentences)), np.int32), list(map(len, references))
    return lambda chosen: measure.value(
        _match_subsequences(chosen, starts, tokens, measure.exponent), chosen @ sizes, reference_sizes
    )


def _packed(rows: Sequence[Sequence[int]]) -> tuple[Ints, Ints]:
    return np.array([0, *accumulate(map(len, rows))], np.int32), np.array(list(chain(*rows)), np.int32)


@kernel
def _match_units(chosen: Bools, starts: Ints, units: Ints, wanted: Ints) -> Floats:
    """`wanted` says how often each reference has each unit. Repeats beyond that earn nothing."""
    matches, seen = np.zeros(len(chosen)), np.zeros(len(wanted), np.int32)
    for extract in range(len(chosen)):
        count = 0
        for unit in range(len(seen)):
            seen[unit] = 0
        for sentence in range(chosen.shape[1]):
            if chosen[extract, sentence]:
                for place in range(starts[sentence], starts[sentence + 1]):
                    unit = units[place]
                    for reference in range(wanted.shape[1]):
                        count += seen[unit] < wanted[unit, reference]
                    seen[unit] += 1
        matches[extract] = count
    return matches


@kernel
def _match_subsequences(chosen: Bools, starts: Ints, tokens: Ints, exponent: float) -> Floats:
    """The rows of `starts` are the sentences, then the references."""
    matches, joined = np.zeros(len(chosen)), np.zeros(len(tokens), np.int32)
    for extract in range(len(chosen)):
        size = 0
        for sentence in range(chosen.shape[1]):
            if chosen[extract, sentence]:
                for place in range(starts[sentence], starts[sentence + 1]):
                    joined[size] = tokens[place]
                    size += 1
        for row in range(chosen.shape[1], len(starts) - 1):
            matches[extract] += weighted_lcs(joined[:size], tokens[starts[row] : starts[row + 1]], exponent)
    return matches
