"""Pairs a folder's texts with their summary and headline files, as laid out by DUC and MultiLing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from stream_app.errors import DocumentError
from stream_app.sources.files import KINDS, Files, suffix
from stream_app.sources.record import Record
from stream_app.training.duc_markup import read_duc_document, read_duc_summaries
from stream_app.training.example import Target

Key = tuple[str, ...]

_NAME_MARKS: dict[str, Target] = {
    **dict.fromkeys(("summary", "summaries", "summ", "abstract", "perdocs"), "summaries"),
    **dict.fromkeys(("headline", "headlines"), "headlines"),
}
_FOLDER_MARKS: dict[str, Target] = {
    **_NAME_MARKS,
    **dict.fromkeys(("abstracts", "reference", "references", "model", "models", "gold"), "summaries"),
}
_NOT_DOCUMENTS = {"readme", "license", "licence", "copyright"}
_NOT_TEXT = {".pdf", ".doc", ".docx", ".xls", ".xlsx", ".zip", ".tar", ".tgz", ".png", ".jpg", ".db", ".ini"}


def read_pairs(folder: Path, paths: Sequence[Path], files: Files, only_if_paired: bool) -> Iterator[Record]:
    """`only_if_paired` passes over texts that come with no reference file, such as notes beside the data."""
    targets = {path: _target(path.relative_to(folder)) for path in paths if _may_hold_text(path)}
    if only_if_paired and not any(targets.values()):
        return
    documents = {path: _read(path, files) for path, target in targets.items() if not target}
    by_key: dict[Key, list[Path]] = defaultdict(list)
    for path, record in documents.items():
        by_key[tuple(word for word in _words(path.name) if word not in ("body", "text"))].append(path)
        if isinstance(record.body, dict):
            record.body.update(read_duc_document(record.body["text"]), summaries=[], headlines=[])
    for path, target in targets.items():
        if target:
            try:
                text = _read(path, files).fields()["text"]
                for name, reference in read_duc_summaries(text) or [(path.name, text)]:
                    body: Any = documents[_owner(name, path, by_key)].body
                    if isinstance(body, dict):
                        body[target].append(reference)
            except DocumentError as error:
                yield Record(str(path), error)
    yield from documents.values()


def _may_hold_text(path: Path) -> bool:
    return path.stem.lower() not in _NOT_DOCUMENTS and suffix(path) not in _NOT_TEXT


def _read(path: Path, files: Files) -> Record:
    return next(replace(files, plain_text=KINDS.get(suffix(path)) != "html").records([path]))


def _words(name: str) -> Key:
    name = name.casefold().removesuffix(".gz")
    return tuple(re.findall(r"[^\s._-]+", Path(name).stem if Path(name).suffix in KINDS else name))


def _target(relative: Path) -> Target | None:
    """What a file holds, by the nearest folder that says, else by the end of its name. None is a text."""
    marks = [_FOLDER_MARKS.get(word) for folder in reversed(relative.parts[:-1]) for word in _words(folder)]
    marks += [_NAME_MARKS.get(word) for word in _words(relative.name)[-2:]]
    return next(filter(None, marks), None)


def _owner(name: str, reference: Path, by_key: dict[Key, list[Path]]) -> Path:
    """The text whose name is the longest part of the reference's. Among equals, the one in like folders."""
    words = _words(name)
    keys = {words[start:end] for end in range(len(words) + 1) for start in range(end)}
    closeness = {
        path: (len(key), key == words[: len(key)], len(set(path.parent.parts) & set(reference.parent.parts)))
        for key in keys
        for path in by_key.get(key, ())
    }
    owners = sorted(path for path in closeness if closeness[path] == max(closeness.values()))
    if len(owners) == 1:
        return owners[0]
    cause = f"could belong to {owners[0]} or {owners[1]}" if owners else "belongs to no text in the folder"
    raise DocumentError("invalid_document", f"the reference {name!r} {cause}")
