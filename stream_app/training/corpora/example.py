"""A document of a corpus, with its reference summaries and headlines."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import mean
from typing import Literal

import numpy as np

from stream_app.jit.compiler import Floats
from stream_app.messages.analyzed import AnalyzedDocument
from stream_app.messages.document import Options
from stream_app.text.analysis import AnalyzedText

Target = Literal["summaries", "headlines"]
TARGETS: tuple[Target, ...] = ("summaries", "headlines")

# These allow a sentence or two, however short the references are.
_FEWEST_CHARS = 300
_FEWEST_IDEOGRAPHS = 120


@dataclass(frozen=True, eq=False)
class Example:
    """`analyzed.table` keeps the features, so that all folds and models share one computation."""

    corpus: str
    analyzed: AnalyzedDocument
    summaries: tuple[str, ...] = ()
    headlines: tuple[str, ...] = ()

    @property
    def text(self) -> AnalyzedText:
        return self.analyzed.text

    @property
    def language(self) -> str:
        """The tag without its region, else the guess from the text, else the script."""
        tag = (self.analyzed.document.lang or "").replace("_", "-").partition("-")[0].strip().lower()
        return tag or self.text.language or self.text.script

    @property
    def sentences(self) -> list[str]:
        spans = zip(self.text.sentence_starts.tolist(), self.text.sentence_ends.tolist(), strict=True)
        return [self.text.source[start:end] for start, end in spans]

    def references(self, target: Target) -> tuple[str, ...]:
        return self.summaries if target == "summaries" else self.headlines


@dataclass(frozen=True)
class Length:
    """How long summaries and headlines may be. A document's own options come first, as in a worker."""

    defaults: Options = Options()  # noqa: RUF009  # It is frozen.
    match_references: bool = False

    def options(self, example: Example) -> Options:
        defaults = self.defaults
        if self.match_references and example.summaries:
            fewest = _FEWEST_IDEOGRAPHS if example.text.script in ("Hani", "Jpan") else _FEWEST_CHARS
            chars = max(fewest, int(mean(map(len, example.summaries))))
            defaults = defaults.model_copy(update={"max_chars": chars})
        # A corpus may come from a stream that switched headlines off.
        return example.analyzed.document.options.over(defaults).model_copy(update={"summary_only": None})


def shares(examples: Sequence[Example], corpus_weights: Mapping[str, float]) -> Floats:
    """Each document's weight in a mean. A corpus counts by its weight (default 1), not by its size."""
    sizes = Counter(example.corpus for example in examples)
    parts = np.array([corpus_weights.get(each.corpus, 1.0) / sizes[each.corpus] for each in examples])
    parts /= parts.sum()
    return parts
