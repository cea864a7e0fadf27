"""The feed's text filter, which matches as entries of a watchlist do."""

from stream_app.focus.entries import MAX_TERM_CHARS, Entry
from stream_app.focus.queries import split_query
from stream_app.focus.watchlist import Watchlist
from stream_app.text.analyzer import analyze


class TextSearch:
    """A text must have every word and every quoted phrase of the query, in any form."""

    def __init__(self, query: str) -> None:
        # In lower case, a word is not taken for a name, which would have to have a capital in the text.
        phrases = (phrase[:MAX_TERM_CHARS] for phrase in split_query(query.lower()))
        self._wanted = Watchlist(Entry(each) for each in phrases if any(map(str.isalnum, each)))

    def matches(self, text: str, language: str) -> bool:
        hits = self._wanted.find(analyze(text), language or None) if text.strip() else []
        return len(hits) == len(self._wanted.entries)
