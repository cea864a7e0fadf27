"""Adds a corpus to the documents to mark. It takes whatever `train` reads, with or without references."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from stream_app.console.explain.explanation import check_size
from stream_app.console.marking.documents import MarkingDocument
from stream_app.console.marking.store import MarkStore
from stream_app.errors import UserError
from stream_app.messages.analyzed import AnalyzedDocument, analyze_document
from stream_app.training.corpora.reader import CorpusReader

_MARKDOWN_TITLE = re.compile(r"\s*+#{1,6}[ \t]++(\S.*)\n\s*+(?=\S)")


def import_corpus(
    store: MarkStore,
    paths: Iterable[Path],
    on_problem: Callable[[str], None],
    fields: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> tuple[int, int]:
    """How many documents were read, and how many of them are new."""
    documents = []
    for example in CorpusReader(on_problem, fields, encoding).read(paths):
        try:
            documents.append(MarkingDocument.of(check_size(_with_title(example.analyzed))))
        except UserError as error:
            on_problem(f"{example.corpus}, {example.analyzed.document.id}: {error}")
    return len(documents), store.add(documents)


def _with_title(analyzed: AnalyzedDocument) -> AnalyzedDocument:
    """A Markdown heading that opens a text is its title, and not a sentence to mark."""
    document = analyzed.document
    if document.title or not (heading := _MARKDOWN_TITLE.match(document.text)):
        return analyzed
    title = heading[1].rstrip()
    if title.rstrip("#").endswith(" "):  # A heading may also close with #s, but "C#" keeps its own.
        title = title.rstrip("#").rstrip()
    return analyze_document(
        document.model_copy(update={"title": title, "text": document.text[heading.end() :]})
    )
