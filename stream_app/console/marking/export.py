"""How far the assessors agree, and the corpus that their extracts make (MUSE paper, section 4.3)."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from statistics import mean
from typing import Any, NamedTuple

from stream_app.console.marking.store import Marked
from stream_app.messages.codecs import exact_json
from stream_app.training.scoring.rouge import rouge

LEAST_AGREEMENT = 0.5


class Assessor(NamedTuple):
    name: str
    extracts: int
    shared: int  # of those, the ones whose document someone else has marked too
    agreement: float | None

    @property
    def is_kept(self) -> bool:
        """With nobody to compare with, there is no ground for leaving someone out."""
        return self.agreement is None or self.agreement >= LEAST_AGREEMENT


def assess(marked: list[Marked]) -> dict[str, Assessor]:
    """Agreement is the mean ROUGE-1 recall of someone's extracts against the others' of the same text."""
    scores = defaultdict(list)
    for sheet, extracts in marked:
        if len(extracts) > 1:
            texts = tuple(map(sheet.extract, extracts.values()))
            for name, score in zip(extracts, _against_the_others(texts), strict=True):
                scores[name].append(score)
    counts = Counter(name for each in marked for name in each.extracts)
    return {
        name: Assessor(name, count, len(scores[name]), mean(scores[name]) if scores[name] else None)
        for name, count in sorted(counts.items())
    }


@lru_cache(maxsize=10_000)  # Open pages keep asking, and one document at most has changed.
def _against_the_others(texts: tuple[str, ...]) -> list[float]:
    return [rouge(text, texts[:place] + texts[place + 1 :], "rouge-1") for place, text in enumerate(texts)]


def corpus(marked: list[Marked], assessors: dict[str, Assessor], everyone: bool) -> Iterator[dict[str, Any]]:
    for sheet, extracts in marked:
        if kept := {name: each for name, each in extracts.items() if everyone or assessors[name].is_kept}:
            yield {
                **sheet.model_dump(include={"id", "title", "lang", "source", "text"}, exclude_none=True),
                # So that `train` fits the model at the length that the assessors worked to.
                "options": {"max_words": max(1, *map(sheet.words, kept.values()))},
                "summaries": [sheet.extract(chosen) for chosen in kept.values()],
                "assessors": [
                    {"name": name, "agreement": assessors[name].agreement, "sentences": chosen}
                    for name, chosen in kept.items()
                ],
            }


def export(marked: list[Marked], everyone: bool) -> bytes:
    return b"".join(exact_json.dumps(record) + b"\n" for record in corpus(marked, assess(marked), everyone))
