"""A document's query: the words and phrases that it asks for, and where they stand."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from stream_app.focus.matching.index import Phrase, index_phrases
from stream_app.focus.matching.readings import EXACT, STEM
from stream_app.focus.matching.scan import find_phrases
from stream_app.focus.matching.tokens import CLOSED_WORD, ENDS_INSIDE, INFLECTED, NEW_SENTENCE, STARTS_INSIDE
from stream_app.text.analysis import AnalyzedText

# A term matches within one sentence, whatever punctuation stands between its words.
TERM_RULES = NEW_SENTENCE | STARTS_INSIDE | ENDS_INSIDE | INFLECTED

_QUERY_PART = re.compile(
    r"""(?<!\w)["“„«»]([^"“”„«»]+)["”“»«]|[「『]([^」』]+)[」』]|((?:[SMFsmf]t\. (?=\w))?[^\s,，、「『]+)"""
)


class Match(NamedTuple):
    start: int
    end: int
    term: str
    sentence: int  # TITLE if the offsets are into the title


def literal_phrases(text: str, style: int, ruled_out: int, unlimited: bool = False) -> list[Phrase]:
    """What to look for to find a text as it is spelled. A * at its end stands for any ending."""
    phrase = Phrase(text, style | STEM if text.endswith("*") else style, ruled_out, unlimited)
    # In Arabic, the article loses its first letter after the prefix "li".
    return [phrase, phrase._replace(text=f"ل{text[1:]}")] if text.startswith("ال") else [phrase]


class Query:
    """Phrases to look for. A phrase in `unquoted` is ignored where it is a word such as "the"."""

    def __init__(self, terms: Sequence[str], unquoted: frozenset[str] = frozenset()) -> None:
        self._terms: list[str] = []
        phrases: list[Phrase] = []
        for term in terms:
            phrases += literal_phrases(term, EXACT, TERM_RULES | CLOSED_WORD * (term in unquoted))
            self._terms += [term] * (len(phrases) - len(self._terms))
        self.index = index_phrases(phrases)

    def find(self, text: AnalyzedText) -> list[Match]:
        found: dict[tuple[str, int, int], Match] = {}
        for phrase, sentence, start, end in find_phrases(self.index, text).rows.tolist():
            term = self._terms[phrase]
            found.setdefault((term, sentence, end), Match(start, end, term, sentence))
        return list(found.values())


@lru_cache(maxsize=16)
def parse_query(query: str | tuple[str, ...]) -> Query:
    """A string holds words and quoted phrases. In a list, each item is a phrase."""
    if not isinstance(query, str):
        return Query([item.strip() for item in query])
    parts = _QUERY_PART.findall(query)
    unquoted = frozenset(word for _, _, word in parts if len(parts) > 1 and not word.isupper())
    return Query(split_query(query), unquoted)


def split_query(query: str) -> list[str]:
    """Its words, and its quoted phrases without their quotation marks."""
    return ["".join(part).strip() for part in _QUERY_PART.findall(query)]
