"""Streams the records of files and folders. What cannot be read becomes a record that says why."""

import io
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from stream_app.errors import DocumentError
from stream_app.messages.field_map import FieldMap
from stream_app.messages.reader import MAX_BYTES, SizeLimit
from stream_app.sources.csv_files import NoHeader, find_header, read_csv
from stream_app.sources.feeds.reading import expand_json_feeds, read_feed
from stream_app.sources.json_files import read_json, read_wrapped
from stream_app.sources.opening import (
    STDIN,
    STDIN_NAME,
    as_text,
    check_encoding,
    encoding_of,
    open_bytes,
    undecodable,
)
from stream_app.sources.pages import read_page, read_text
from stream_app.sources.record import Record

KINDS = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "json"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys((".txt", ".text", ".md"), "text"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".rss", ".atom", ".rdf", ".xml"), "feed"),
}
_OPENINGS = {
    "html": re.compile(r"\s*+(<\?xml[^>]*+>\s*+)?(<!--[^>]*+>\s*+)*<(!doctype html|html)\b", re.IGNORECASE),
    "feed": re.compile(r"\s*<(\?xml|rss|feed|rdf:RDF)\b"),
    "json": re.compile(r"\s*([{[]|$)"),
}
_READABLE = "JSON, CSV, .txt, .html, RSS or Atom"


@dataclass(frozen=True)
class Files:
    """Reads files. `plain_text` takes each as one text. `on_skip` gets a folder's unsupported files.

    `fields` names the columns of tables, and `records_path` the array in JSON that has a wrapper.
    """

    encoding: str | None = None
    max_bytes: int = MAX_BYTES
    plain_text: bool = False
    on_skip: Callable[[Path], None] = lambda path: None
    max_html_bytes: int | None = None
    fields: FieldMap = field(default_factory=FieldMap)
    records_path: str | None = None

    def __post_init__(self) -> None:
        check_encoding(self.encoding)

    def records(self, paths: Iterable[Path]) -> Iterator[Record]:
        """The records of each file or folder in turn. The path `-` is standard input."""
        for path in paths:
            yield from self._folder(path) if is_folder(path) else self._file(path)

    def _folder(self, folder: Path) -> Iterator[Record]:
        problems: list[OSError] = []
        found = False
        for path in walk(folder, problems.append):
            if not self.plain_text and suffix(path) not in KINDS:
                self.on_skip(path)
                continue
            was_found, found = found, True
            for record in self._file(path):
                # A table with no column for the text may be an index of the other files.
                if isinstance(record.body, NoHeader):
                    found = was_found
                    self.on_skip(path)
                else:
                    yield record
        yield from (_unreadable(problem.filename, problem.strerror) for problem in problems)
        if not found and not problems:
            yield _unreadable(str(folder), f"the folder has no file in {_READABLE}")

    def _file(self, path: Path) -> Iterator[Record]:
        name = STDIN_NAME if path == STDIN else str(path)
        try:
            with open_bytes(path) as stream:
                yield from self._read(stream, name, self._kind(path, stream))
        except DocumentError as error:
            yield Record(name, error)
        except UnicodeError:
            yield Record(name, undecodable(self.encoding))
        except (EOFError, zlib.error):
            yield _unreadable(name, "the gzip data is damaged or cut short")
        except OSError as error:
            yield _unreadable(name, error.strerror or str(error))

    def _read(self, stream: io.BufferedReader, name: str, kind: str) -> Iterator[Record]:
        limit = SizeLimit(self.max_bytes, self.max_html_bytes or self.max_bytes)
        if kind == "feed":
            yield from read_feed(stream, name, self.encoding)
        elif kind == "html":
            yield Record(name, read_page(stream, self.encoding, limit))
        else:
            with as_text(stream, self.encoding) as text:
                if kind == "csv":
                    yield from read_csv(text, name, self.encoding, limit, self.fields)
                elif kind == "json" and self.records_path:
                    yield from read_wrapped(text, name, self.encoding, limit, self.records_path)
                elif kind == "json":
                    yield from expand_json_feeds(read_json(text, name, self.encoding, limit))
                else:
                    yield Record(name, read_text(text, self.encoding, limit))

    def _kind(self, path: Path, stream: io.BufferedReader) -> str:
        if kind := "text" if self.plain_text else KINDS.get(suffix(path)):
            return kind
        opening = stream.peek(4096)[:4096].decode(encoding_of(stream, self.encoding), errors="replace")
        for kind, pattern in _OPENINGS.items():
            if pattern.match(opening):
                return kind
        if find_header(opening.splitlines()[:1], self.fields):
            return "csv"
        if suffix(path):
            raise DocumentError("invalid_document", f"not {_READABLE}; for plain text, add --plain-text")
        return "json"


def is_folder(path: Path) -> bool:
    return path != STDIN and os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises where opening would explain)


def suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def walk(folder: Path, on_error: Callable[[OSError], None]) -> Iterator[Path]:
    """Every file that is not hidden, in the order of names. A link to a folder is listed, not followed."""
    for parent, folders, files in os.walk(folder, onerror=on_error):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (Path(parent, name) for name in sorted(files + links) if not name.startswith("."))


def _unreadable(name: str, cause: str | None) -> Record:
    return Record(name, DocumentError("invalid_document", cause or "cannot be read"))
