"""Reads corpora. A bad record is reported with its place, and the others are still read."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from stream_app.errors import DocumentError
from stream_app.messages.analyzed import analyze_document
from stream_app.messages.document import is_blank
from stream_app.messages.field_map import FieldMap, Paths, by_preference, follow_first
from stream_app.messages.reader import MAX_BYTES, DocumentReader
from stream_app.sources.files import KINDS, Files, suffix, walk
from stream_app.sources.record import Record
from stream_app.training.corpora.example import TARGETS, Example, Target
from stream_app.training.corpora.folder_corpus import read_pairs
from stream_app.training.scoring.tokens import tokenize

_SINGULAR = {"summaries": "summary", "headlines": "headline"}
_NUMBERED = {"summaries": r"summar(y|ies)[ _.-]*\d*", "headlines": r"headlines?[ _.-]*\d*"}


class CorpusReader:
    """`fields` maps a document's fields, `summaries` and `headlines` to JSON paths or CSV columns."""

    def __init__(
        self,
        on_problem: Callable[[str], None],
        fields: Paths | None = None,
        encoding: str | None = None,
        max_bytes: int = MAX_BYTES,
    ) -> None:
        self._on_problem = on_problem
        self._fields = dict(fields or {})
        document_fields = {name: path for name, path in self._fields.items() if name not in TARGETS}
        self._mapping = DocumentReader(document_fields, max_bytes=max_bytes)
        # A table's header is checked for the references' columns too.
        columns = {
            f"meta.{name}" if name in (*TARGETS, "meta") else name: path
            for name, path in self._fields.items()
        }
        self._files = Files(
            encoding, max_bytes, max_html_bytes=self._mapping.limit.html, fields=FieldMap(columns)
        )

    def read(self, paths: Iterable[Path], needs: Sequence[Target] = ()) -> list[Example]:
        """With `needs`, a document must have references of one of those kinds."""
        examples: list[Example] = []
        for path in dict.fromkeys(paths):
            taken = {example.corpus for example in examples}
            corpora = [(name, records) for name, records in self._corpora(path) if records]
            if not corpora:
                self._on_problem(f"{path}: it holds no document")
            for name, records in corpora:
                examples += self._examples(_unique(name, path, taken), records, needs)
        return examples

    def _corpora(self, path: Path) -> Iterator[tuple[str, list[Record]]]:
        """In a folder, each file of several records is a corpus, and the other files together form one."""
        if not path.is_dir():
            yield _stem(path), self._records(path)
            return
        files = list(walk(path, lambda error: self._on_problem(f"{error.filename}: {error.strerror}")))
        listing = {file for file in files if KINDS.get(suffix(file)) in ("json", "csv", "feed")}
        loose = list(
            read_pairs(path, [file for file in files if file not in listing], self._files, bool(listing))
        )
        for file in sorted(listing):
            if len(records := self._records(file)) == 1:
                loose += records
            else:
                yield file.relative_to(path).with_name(_stem(file)).as_posix(), records
        yield path.resolve().name, loose

    def _records(self, file: Path) -> list[Record]:
        if suffix(file) not in ("", *KINDS) and file.exists():
            cause = "a corpus is JSON Lines (.jsonl), CSV (.csv) or a folder"
            return [Record(str(file), DocumentError("invalid_document", cause))]
        return list(self._files.records([file]))

    def _examples(self, corpus: str, records: list[Record], needs: Sequence[Target]) -> list[Example]:
        by_text: dict[str, Example] = {}
        bare: list[Record] = []
        for record in records:
            try:
                example = self._example(corpus, record)
            except DocumentError as error:
                self._on_problem(f"{record.place}: {error}")
                continue
            if needs and not any(map(example.references, needs)):
                bare.append(record)
            else:
                by_text[example.text.source] = _merged(by_text.get(example.text.source), example)
        lacking = " or ".join(needs)
        if len(bare) > 1 and not by_text:
            self._on_problem(
                f"{corpus}: no document has {lacking}; --field {needs[0]}=NAME says where they are"
            )
        else:
            for record in bare:
                self._on_problem(f"{record.place}: the document has no {lacking}")
        return list(by_text.values())

    def _example(self, corpus: str, record: Record) -> Example:
        fields = record.fields()
        paths = self._fields if isinstance(record.body, bytes) else {}
        document = record.document(self._mapping)
        if paths is self._fields and is_blank(self._mapping.fields.apply(fields).get("text")):
            raise DocumentError("empty_text", '"text" is missing, and a title alone is nothing to train on')
        find = _in_columns if KINDS.get(suffix(Path(record.file))) == "csv" else _in_object
        summaries, headlines = (_references(find(fields, each, paths.get(each)), each) for each in TARGETS)
        return Example(corpus, analyze_document(document), summaries, headlines)


def _in_object(fields: Mapping[str, Any], target: Target, paths: str | Sequence[str] | None) -> Any:
    if paths is None:
        return fields.get(target, fields.get(_SINGULAR[target]))
    return follow_first(fields, by_preference(paths))


def _in_columns(row: Mapping[str, Any], target: Target, names: str | Sequence[str] | None) -> list[str]:
    """Each column with the given name, or else such as summary, summary 1 and summary 2."""
    for pattern in [_NUMBERED[target]] if names is None else map(re.escape, by_preference(names)):
        cells = [
            cell for column, cell in row.items() if cell and re.fullmatch(pattern, column, re.IGNORECASE)
        ]
        if cells:
            return [each for cell in cells for each in (cell if isinstance(cell, list) else [cell])]
    return []


def _references(value: Any, target: Target) -> tuple[str, ...]:
    texts = [] if value is None else value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) for text in texts):
        raise DocumentError("invalid_document", f'"{target}" must be a list of strings')
    return tuple(text for text in texts if tokenize(text))


def _merged(earlier: Example | None, later: Example) -> Example:
    """A text that comes twice is one document, or it could be both trained on and held out."""
    if earlier is None:
        return later
    summaries = tuple(each for each in later.summaries if each not in earlier.summaries)
    headlines = tuple(each for each in later.headlines if each not in earlier.headlines)
    return replace(earlier, summaries=earlier.summaries + summaries, headlines=earlier.headlines + headlines)


def _stem(file: Path) -> str:
    return Path(file.name.removesuffix(".gz")).stem


def _unique(name: str, path: Path, taken: set[str]) -> str:
    """`train/news` and `test/news` stay two corpora."""
    folder = path.resolve() if path.is_dir() and path.resolve().name != name else path.resolve().parent
    return f"{folder.name}/{name}" if name in taken else name
