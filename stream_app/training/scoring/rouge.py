"""ROUGE-N, L, W, S and SU (Lin, 2004). Matches are pooled over references, as in MUSE's formula 10."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from stream_app.errors import UserError
from stream_app.jit.compiler import Floats, Ints, kernel
from stream_app.training.scoring.tokens import tokenize

Tokens = Sequence[str]
Unit = tuple[str, ...]

_NAME = re.compile(r"rouge-?([1-9]|l|w|su?[0-9]{0,2})(?:-(recall|precision|f))?")
_W_EXPONENT = 1.2
# With no limit on the gap, the number of pairs is quadratic.
_MOST_SKIPPED = 2000


@dataclass(frozen=True)
class Measure:
    """`kind` is 1 to 9, l, w, or s or su with the most words that a pair may skip, as in su4."""

    kind: str = "1"
    aspect: str = "recall"

    @classmethod
    def named(cls, name: str) -> Self:
        if not (found := _NAME.fullmatch(name.lower())):
            raise UserError(
                f"unknown measure {name!r}; use rouge-1 to rouge-9, rouge-l, rouge-w, rouge-s4 or rouge-su4, "
                "and add -precision or -f for other than recall"
            )
        return cls(found[1], found[2] or "recall")

    def __str__(self) -> str:
        return f"rouge-{self.kind}" + ("" if self.aspect == "recall" else f"-{self.aspect}")

    @property
    def title(self) -> str:
        return f"ROUGE-{self.kind.upper()} {'F1' if self.aspect == 'f' else self.aspect}"

    @property
    def counts_units(self) -> bool:
        """ROUGE-L and ROUGE-W count no units, and use the longest common subsequence."""
        return self.kind not in ("l", "w")

    @property
    def exponent(self) -> float:
        return _W_EXPONENT if self.kind == "w" else 1.0

    def units(self, tokens: Tokens) -> list[Unit]:
        if self.kind.isdigit():
            return list(zip(*(tokens[shift:] for shift in range(int(self.kind))), strict=False))
        skip = int(self.kind.lstrip("su") or len(tokens))
        if skip > _MOST_SKIPPED:
            raise UserError(
                f"{self} takes texts of up to {_MOST_SKIPPED} words; limit the gap, as in rouge-su4"
            )
        pairs: list[Unit] = [
            pair for gap in range(1, skip + 2) for pair in zip(tokens, tokens[gap:], strict=False)
        ]
        return pairs + [(token,) for token in tokens] if self.kind.startswith("su") else pairs

    def value(self, matches: Floats, sizes: Floats | Ints, reference_sizes: Sequence[int]) -> Floats:
        """The scores of several candidates, from their matches with all references and their sizes."""
        wanted = sum(size**self.exponent for size in reference_sizes)
        recall: Floats = (matches / max(wanted, 1)) ** (1 / self.exponent)
        if self.aspect == "recall":
            return recall
        offered = len(reference_sizes) * sizes**self.exponent
        precision: Floats = (matches / np.maximum(offered, 1)) ** (1 / self.exponent)
        if self.aspect == "precision":
            return precision
        return 2 * precision * recall / np.maximum(precision + recall, 1e-300)

    def score(self, candidate: Tokens, references: Sequence[Tokens]) -> float:
        matches: float
        if self.counts_units:
            got, *wanted = (Counter(self.units(tokens)) for tokens in (candidate, *references))
            matches = sum((got & each).total() for each in wanted)
            size, *reference_sizes = (each.total() for each in (got, *wanted))
        else:
            first, *others = numbered([candidate, *references])
            matches = sum(weighted_lcs(first, other, self.exponent) for other in others)
            size, *reference_sizes = map(len, (candidate, *references))
        return self.value(np.array([matches], float), np.array([size], float), reference_sizes).item()


def rouge(candidate: str, references: Sequence[str], measure: str = "rouge-1") -> float:
    return Measure.named(measure).score(tokenize(candidate), [tokenize(each) for each in references])


def numbered(sequences: Sequence[Tokens]) -> list[Ints]:
    numbers: dict[str, int] = {}
    return [np.array([numbers.setdefault(t, len(numbers)) for t in each], np.int32) for each in sequences]


@kernel
def weighted_lcs(first: Ints, second: Ints, exponent: float) -> float:
    """A run of k matches in a row is worth k ** exponent. With 1, this is the plain length."""
    lengths, runs = np.zeros(len(second) + 1), np.zeros(len(second) + 1, np.int32)
    for token in first:
        diagonal, diagonal_run = 0.0, 0
        for place in range(1, len(second) + 1):
            above, above_run = lengths[place], runs[place]
            if token == second[place - 1]:
                lengths[place] = diagonal + (diagonal_run + 1.0) ** exponent - diagonal_run**exponent
                runs[place] = diagonal_run + 1
            else:
                lengths[place], runs[place] = max(above, lengths[place - 1]), 0
            diagonal, diagonal_run = above, above_run
    return float(lengths[len(second)])
