"""How far the assessors agree, and the corpus that their extracts make (MUSE paper, section 4.3)."""

from collections import Counter
from collections.abc import Iterator, Mapping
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
    shared: int  # How many of those extracts the agreement was measured on.
    agreement: float | None
    kept: bool
    decision: bool | None  # A person's choice to keep or drop them.


def assess(marked: list[Marked], decisions: Mapping[str, bool]) -> dict[str, Assessor]:
    """Leave out the worst assessor and score again, because a careless one lowers everyone's agreement.

    Whoever is left out this way keeps the score that they had then.
    """
    counts = Counter(name for each in marked for name in each.extracts)
    kept = {name for name in counts if decisions.get(name, True)}
    scores: dict[str, list[float]] = {}
    while True:
        scores |= _scores(marked, kept)
        means = {name: mean(scores[name]) for name in sorted(kept - decisions.keys()) if scores[name]}
        if min(means.values(), default=1) >= MIN_AGREEMENT:
            break
        kept.remove(min(means, key=means.__getitem__))
    for name in counts.keys() - scores.keys():
        scores[name] = _scores(marked, kept | {name})[name]
    agreement = {name: mean(each) for name, each in scores.items() if each}
    return {
        name: Assessor(name, count, len(scores[name]), agreement.get(name), name in kept, decisions.get(name))
        for name, count in sorted(counts.items())
    }


def _scores(marked: list[Marked], names: set[str]) -> dict[str, list[float]]:
    """The ROUGE-1 recall of each of these assessors' extracts against the others' of the same text."""
    scores: dict[str, list[float]] = {name: [] for name in names}
    for document, extracts in marked:
        if len(present := [name for name in extracts if name in names]) > 1:
            texts = tuple(document.extract(extracts[name]) for name in present)
            for name, score in zip(present, _against_the_others(texts), strict=True):
                scores[name].append(score)
    return scores


@lru_cache(maxsize=10_000)  # Open pages poll for this, and few documents change between polls.
def _against_the_others(texts: tuple[str, ...]) -> list[float]:
    return [rouge(text, texts[:place] + texts[place + 1 :], "rouge-1") for place, text in enumerate(texts)]


def corpus(marked: list[Marked], assessors: dict[str, Assessor], everyone: bool) -> Iterator[dict[str, Any]]:
    for document, extracts in marked:
        if kept := {name: each for name, each in extracts.items() if everyone or assessors[name].kept}:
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


def export(marked: list[Marked], decisions: Mapping[str, bool], everyone: bool = False) -> bytes:
    records = corpus(marked, assess(marked, decisions), everyone)
    return b"".join(exact_json.dumps(record) + b"\n" for record in records)
