"""Pairs a folder's texts with their summary and headline files, as laid out by DUC and MultiLing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from stream_app.errors import DocumentError
from stream_app.sources.files import KINDS, Files, suffix
from stream_app.sources.record import Record
from stream_app.training.corpora.duc_markup import read_duc_document, read_duc_summaries
from stream_app.training.corpora.example import Target

Key = tuple[str, ...]

_NAME_MARKS: dict[str, Target] = {
    **dict.fromkeys(("summary", "summaries", "summ", "abstract"), "summaries"),
    **dict.fromkeys(("headline", "headlines"), "headlines"),
}
_FOLDER_MARKS: dict[str, Target] = {
    **_NAME_MARKS,
    **dict.fromkeys(("abstracts", "reference", "references", "model", "models", "gold"), "summaries"),
}
_NOT_DOCUMENTS = {"readme", "license", "licence", "copyright"}
_NOT_TEXT = {".pdf", ".doc", ".docx", ".xls", ".xlsx", ".zip", ".tar", ".tgz", ".png", ".jpg", ".db", ".ini"}


def read_pairs(folder: Path, paths: Sequence[Path], files: Files, only_if_paired: bool) -> Iterator[Record]:
    """With `only_if_paired`, read nothing if there is no reference file: such texts are only notes."""
    targets = _targets(folder, list(filter(_may_hold_text, paths)))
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
            yield from _attach(_read(path, files), target, documents, by_key)
    yield from documents.values()


def _attach(
    record: Record, target: Target, documents: dict[Path, Record], by_key: dict[Key, list[Path]]
) -> Iterator[Record]:
    """Adds a file's references to their texts, and yields a record for each error."""
    if not isinstance(record.body, dict):
        yield record
        return
    path, text = Path(record.file), record.body["text"]
    for name, reference in read_duc_summaries(text) or [(path.name, text)]:
        try:
            if isinstance(body := documents[_owner(name, path, by_key)].body, dict):
                body[target].append(reference)
        except DocumentError as error:
            yield Record(record.file, error)


def _may_hold_text(path: Path) -> bool:
    return path.stem.lower() not in _NOT_DOCUMENTS and suffix(path) not in _NOT_TEXT


def _read(path: Path, files: Files) -> Record:
    return next(replace(files, plain_text=KINDS.get(suffix(path)) != "html").records([path]))


def _words(name: str) -> Key:
    name = name.casefold().removesuffix(".gz")
    return tuple(re.findall(r"[^\s._-]+", Path(name).stem if Path(name).suffix in KINDS else name))


def _targets(folder: Path, paths: list[Path]) -> dict[Path, Target | None]:
    """Each file's kind of reference, or None for a text. Folder names win, as file names can mislead."""
    by_folder = {path: _target_by_folder(path.relative_to(folder)) for path in paths}
    if any(by_folder.values()):
        return by_folder
    return {path: _last_mark(_words(path.name)[-2:], _NAME_MARKS) for path in paths}


def _target_by_folder(relative: Path) -> Target | None:
    if relative.name == "perdocs":
        return "summaries"
    return _last_mark([word for part in relative.parts[:-1] for word in _words(part)], _FOLDER_MARKS)


def _last_mark(words: Sequence[str], marks: dict[str, Target]) -> Target | None:
    return next((marks[word] for word in reversed(words) if word in marks), None)


def _owner(name: str, reference: Path, by_key: dict[Key, list[Path]]) -> Path:
    """The text whose name is the longest part of the reference's. Shared folder names break a tie."""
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
