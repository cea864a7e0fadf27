"""What a document's query and the watchlist found, and the sentences that this puts first."""

from collections import defaultdict
from typing import NamedTuple

from stream_app.focus.matching.scan import TITLE
from stream_app.focus.queries import Match, parse_query
from stream_app.focus.watchlist import Hit, Watchlist
from stream_app.jit.compiler import Floats
from stream_app.text.analysis import AnalyzedText

# A document's own query outranks any number of watchlist terms that it is likely to hit.
QUERY_WEIGHT = 1000


class Matches(NamedTuple):
    """Each is None if there was nothing to look for."""

    queried: list[Match] | None = None
    hits: list[Hit] | None = None


def find_matches(
    text: AnalyzedText, query: str | list[str] | None, watchlist: Watchlist | None, language: str | None
) -> Matches:
    terms = parse_query(query if isinstance(query, str) else tuple(query)) if query else None
    return Matches(terms.find(text) if terms else None, watchlist.find(text, language) if watchlist else None)


def prefer(found: Matches, scores: Floats) -> list[int]:
    """The sentences with a match: those with more terms first, then with rarer ones, then by score."""
    focused = [match for hit in found.hits or () if hit.entry.focus for match in hit.matches]
    priorities: dict[int, float] = defaultdict(float)
    for matches, weight in ((found.queried or [], QUERY_WEIGHT), (focused, 1)):
        holders = defaultdict(set)
        for match in matches:
            if match.sentence != TITLE:
                holders[match.term].add(match.sentence)
        for sentences in holders.values():
            for sentence in sentences:
                priorities[sentence] += weight * (1 + 1 / len(sentences))
    return sorted(priorities, key=lambda sentence: (-priorities[sentence], -scores.item(sentence), sentence))
