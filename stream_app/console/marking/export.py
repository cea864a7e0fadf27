"""How far the assessors agree, and the corpus that their extracts make (MUSE paper, section 4.3)."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from statistics import mean
from typing import Any, NamedTuple

from stream_app.console.marking.store import Marked
from stream_app.messages.codecs import exact_json
from stream_app.training.scoring.rouge import rouge

MIN_AGREEMENT = 0.5


class Assessor(NamedTuple):
    name: str
    extracts: int
    shared: int  # How many of those extracts are of a document that someone else has marked too.
    agreement: float | None

    @property
    def is_kept(self) -> bool:
        """An assessor who cannot be compared with anyone is kept."""
        return self.agreement is None or self.agreement >= MIN_AGREEMENT


def assess(marked: list[Marked]) -> dict[str, Assessor]:
    """Agreement is the mean ROUGE-1 recall of someone's extracts against the others' of the same text."""
    scores = defaultdict(list)
    for document, extracts in marked:
        if len(extracts) > 1:
            texts = tuple(map(document.extract, extracts.values()))
            for name, score in zip(extracts, _against_the_others(texts), strict=True):
                scores[name].append(score)
    counts = Counter(name for each in marked for name in each.extracts)
    return {
        name: Assessor(name, count, len(scores[name]), mean(scores[name]) if scores[name] else None)
        for name, count in sorted(counts.items())
    }


@lru_cache(maxsize=10_000)  # Open pages poll for this, and few documents change between polls.
def _against_the_others(texts: tuple[str, ...]) -> list[float]:
    return [rouge(text, texts[:place] + texts[place + 1 :], "rouge-1") for place, text in enumerate(texts)]


def corpus(marked: list[Marked], assessors: dict[str, Assessor], everyone: bool) -> Iterator[dict[str, Any]]:
    for document, extracts in marked:
        if kept := {name: each for name, each in extracts.items() if everyone or assessors[name].is_kept}:
            yield {
                **document.model_dump(include={"id", "title", "lang", "source", "text"}, exclude_none=True),
                # This makes `train` fit the model at the length of the assessors' extracts.
                "options": {"max_words": max(1, *map(document.words, kept.values()))},
                "summaries": [document.extract(chosen) for chosen in kept.values()],
                "assessors": [
                    {"name": name, "agreement": assessors[name].agreement, "sentences": chosen}
                    for name, chosen in kept.items()
                ],
            }


def export(marked: list[Marked], everyone: bool) -> bytes:
    return b"".join(exact_json.dumps(record) + b"\n" for record in corpus(marked, assess(marked), everyone))
