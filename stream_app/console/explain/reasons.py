"""Says in words why each sentence is in the summary or not, whatever kind of model made it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from stream_app.pipeline import Summarized
from stream_app.selection.budget import RemainingBudget
from stream_app.selection.explanation import explain_choices
from stream_app.selection.units import Units


def sentence_reasons(result: Summarized) -> list[dict[str, Any]]:
    """For each sentence: the reason, and the query terms and watchlist entries that it has."""
    extract, hits = result.extract, result.matches.hits or []
    queried = _by_sentence((match.sentence, match.term) for match in result.matches.queried or [])
    watched = _by_sentence((match.sentence, hit.entry.name) for hit in hits for match in hit.matches)
    reasons = explain_choices(extract, extract.units or _single_sentences(extract.budget), first=1)
    if not extract.truncated:
        for sentence in set(extract.indexes).intersection(extract.preferred):
            reasons[sentence] = (
                f"chosen because it matches the {'query' if queried[sentence] else 'watchlist'}"
            )
    return [
        {"reason": reason, "query": queried[sentence], "watchlist": watched[sentence]}
        for sentence, reason in enumerate(reasons)
    ]


def _by_sentence(matches: Iterable[tuple[int, str]]) -> dict[int, list[str]]:
    names = defaultdict(list)
    for sentence, name in dict.fromkeys(matches):
        names[sentence].append(name)
    return names


def _single_sentences(budget: RemainingBudget) -> Units:
    """The units of a model that is not `standalone`, for which no sentence needs another."""
    no_reasons = np.zeros_like(budget.words)
    return Units(
        budget.words, budget.chars, budget.duplicate_group, budget.units, budget.unit_sizes, no_reasons, -1
    )
