"""What a watchlist would find in some documents, for a person to check before it goes into use."""

from collections import defaultdict
from dataclasses import dataclass, field

from stream_app.focus.entries import Entry, Term
from stream_app.focus.matching.scan import TITLE
from stream_app.focus.suggestions import context
from stream_app.focus.watchlist import Watchlist
from stream_app.text.analysis import AnalyzedText


@dataclass
class Form:
    """One way in which documents spell an entry."""

    hits: int = 0
    examples: list[tuple[str, str]] = field(default_factory=list)  # a document's id, and the hit in context


@dataclass
class EntryHits:
    documents: int = 0
    forms: dict[str, Form] = field(default_factory=lambda: defaultdict(Form))


@dataclass
class Trial:
    watchlist: Watchlist
    most_examples: int
    documents: int = 0
    documents_hit: int = 0
    entries: dict[Entry | Term, EntryHits] = field(default_factory=lambda: defaultdict(EntryHits))

    def read(self, document_id: str, text: AnalyzedText, language: str | None) -> None:
        hits = self.watchlist.find(text, language)
        self.documents += 1
        self.documents_hit += bool(hits)
        for entry, matches in hits:
            self.entries[entry].documents += 1
            for start, end, _, sentence in matches:
                source = text.title if sentence == TITLE else text.source
                form = self.entries[entry].forms[" ".join(source[start:end].split())]
                form.hits += 1
                # Examples from different documents tell more.
                if len(form.examples) < self.most_examples and document_id not in dict(form.examples):
                    form.examples.append((document_id, context(source, start, end)))
