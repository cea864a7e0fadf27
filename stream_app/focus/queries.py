"""Queries and watchlists: what they match, and which sentences are preferred as a result."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from stream_app.errors import UserError
from stream_app.focus.matching import find_phrases, index_phrases
from stream_app.jit.compiler import Floats
from stream_app.text.analysis import CLOSED_CLASS, AnalyzedText

MAX_TERM_CHARS = 200
# A document's own query outranks any number of watchlist terms that it is likely to hit.
QUERY_WEIGHT = 1000

_QUERY_PART = re.compile(r"""(?<!\w)["“„«»]([^"“”„«»]+)["”“»«]|[「『]([^」』]+)[」』]|([^\s,，、「『]+)""")


class Match(NamedTuple):
    start: int
    end: int
    term: str
    sentence: int


class Terms:
    """Phrases to look for. A phrase in `unquoted` is ignored where it is a word such as "the"."""

    def __init__(self, terms: Sequence[str], unquoted: frozenset[str] = frozenset()) -> None:
        self.terms = tuple(terms)
        self._unquoted = unquoted
        # In Arabic, the article loses its first letter after the prefix "li".
        with_article = [term for term in terms if term.startswith("ال")]
        self._names = [*terms, *with_article]
        self._index = index_phrases([*terms, *(f"ل{term[1:]}" for term in with_article)])

    def find(self, text: AnalyzedText) -> list[Match]:
        found: dict[tuple[str, int], Match] = {}
        for phrase, sentence, word, start, end in find_phrases(self._index, text).tolist():
            term = self._names[phrase]
            is_one_word = term in self._unquoted and end == text.word_ends[word]
            if not (is_one_word and text.term_flags[text.terms[word]] & CLOSED_CLASS):
                found.setdefault((term, end), Match(start, end, term, sentence))
        return list(found.values())


class Watchlist(Terms):
    """Names to look for in every document of the stream."""

    def __init__(self, terms: Sequence[str]) -> None:
        for term in terms:
            if len(term) > MAX_TERM_CHARS or not any(map(str.isalnum, term)):
                raise UserError(
                    f"the watchlist term {term[:40]!a} needs a letter or digit, "
                    f"and {MAX_TERM_CHARS} characters at most"
                )
        super().__init__([term.strip() for term in terms])


@lru_cache(maxsize=64)
def parse_query(query: str | tuple[str, ...]) -> Terms:
    """A string holds words and quoted phrases. In a list, each item is a phrase."""
    if not isinstance(query, str):
        return Terms([item.strip() for item in query])
    parts = _QUERY_PART.findall(query)
    unquoted = frozenset(word for _, _, word in parts if len(parts) > 1 and not word.isupper())
    return Terms(["".join(part).strip() for part in parts], unquoted)


class Matches(NamedTuple):
    """Each is None if there was nothing to look for."""

    queried: list[Match] | None = None
    watched: list[Match] | None = None


def find_matches(text: AnalyzedText, query: str | list[str] | None, watchlist: Terms | None) -> Matches:
    terms = parse_query(query if isinstance(query, str) else tuple(query)) if query else None
    return Matches(terms.find(text) if terms else None, watchlist.find(text) if watchlist else None)


def prefer(found: Matches, scores: Floats) -> list[int]:
    """The sentences with a match: those with more terms first, then with rarer ones, then by score."""
    priorities: dict[int, float] = defaultdict(float)
    for matches, weight in ((found.queried, QUERY_WEIGHT), (found.watched, 1)):
        holders = defaultdict(set)
        for match in matches or ():
            holders[match.term].add(match.sentence)
        for sentences in holders.values():
            for sentence in sentences:
                priorities[sentence] += weight * (1 + 1 / len(sentences))
    return sorted(priorities, key=lambda sentence: (-priorities[sentence], -scores.item(sentence), sentence))
