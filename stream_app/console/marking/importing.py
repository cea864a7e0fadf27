"""Adds a corpus to the documents to mark. It takes whatever `train` reads, with or without references."""

from collections.abc import Callable, Iterable
from pathlib import Path

from stream_app.console.explain.explanation import check_size
from stream_app.console.marking.documents import MarkingDocument
from stream_app.console.marking.store import MarkStore
from stream_app.errors import UserError
from stream_app.training.corpora.reader import CorpusReader


def import_corpus(
    store: MarkStore, paths: Iterable[Path], on_problem: Callable[[str], None]
) -> tuple[int, int]:
    """How many documents were read, and how many of them are new."""
    documents = []
    for example in CorpusReader(on_problem).read(paths):
        try:
            documents.append(MarkingDocument.of(check_size(example.analyzed)))
        except UserError as error:
            on_problem(f"{example.corpus}, {example.analyzed.document.id}: {error}")
    return len(documents), store.add(documents)
