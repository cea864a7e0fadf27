"""The documents to mark and each assessor's extracts. Every call blocks, and any thread may make one."""

import json
import sqlite3
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from stream_app.console.errors import Gone, Outdated
from stream_app.console.marking.database import transaction
from stream_app.console.marking.documents import MarkingDocument, WordLimits
from stream_app.errors import UserError

LISTED = 100
NAME_CHARS = 60


class Extract(NamedTuple):
    chosen: list[int]
    finished: bool


class Marked(NamedTuple):
    document: MarkingDocument
    extracts: dict[str, list[int]]  # the finished ones, by assessor's name


@dataclass(frozen=True)
class MarkStore:
    path: Path
    limits: WordLimits

    def add(self, documents: Iterable[MarkingDocument]) -> int:
        """Store the documents, and return how many of them are new."""
        rows = [(each.key, each.label, each.script, each.lang, each.model_dump_json()) for each in documents]
        with transaction(self.path) as database:
            return database.executemany(
                "INSERT OR IGNORE INTO documents VALUES (?, ?, ?, ?, ?)", rows
            ).rowcount

    def remove(self, key: str) -> None:
        with transaction(self.path) as database:
            if database.execute("SELECT 1 FROM extracts WHERE document = ?", [key]).fetchone():
                raise UserError("this document has marks, so it stays")
            database.execute("DELETE FROM documents WHERE key = ?", [key])

    def queue(self, assessor: str) -> dict[str, Any]:
        """The oldest documents that this assessor has left to do, and the newest that are done."""
        mine = (
            "FROM documents LEFT JOIN extracts ON document = key AND assessor = ? WHERE (finished IS 1) = ?"
        )
        columns = "key, label, script, lang, chosen IS NOT NULL AS started"
        groups = {}
        with transaction(self.path) as database:
            for name, finished, order in (("open", 0, "ASC"), ("finished", 1, "DESC")):
                values = (_identity(assessor), finished)
                listing = f"SELECT {columns} {mine} ORDER BY documents.rowid {order} LIMIT {LISTED}"
                groups[name] = {
                    "documents": [dict(row) for row in database.execute(listing, values)],
                    "count": database.execute(f"SELECT count(*) {mine}", values).fetchone()[0],
                }
        return groups

    def open(self, key: str, assessor: str) -> tuple[MarkingDocument, Extract]:
        with transaction(self.path) as database:
            return _document(database, key), _extract(database, key, assessor)

    def choose(self, key: str, assessor: str, sentence: int, chosen: bool) -> Extract:
        """Change one sentence only, so that two browser tabs cannot overwrite each other's choices."""
        with transaction(self.path) as database:
            if not 0 <= sentence < len(_document(database, key).sentences):
                raise UserError("the document has no such sentence")
            before = _extract(database, key, assessor)
            after = sorted({*before.chosen, sentence} if chosen else {*before.chosen} - {sentence})
            return before if after == before.chosen else _save(database, key, assessor, Extract(after, False))

    def finish(self, key: str, assessor: str, seen: list[int]) -> Extract:
        with transaction(self.path) as database:
            document, chosen = _document(database, key), _extract(database, key, assessor).chosen
            if chosen != sorted(seen):
                raise Outdated("this extract was changed in another tab; look at it again before you finish")
            (least, most), words = document.limits(self.limits), document.words(chosen)
            if not chosen or not least <= words <= most:
                raise UserError(f"the extract has {words} words, and needs {least} to {most}")
            return _save(database, key, assessor, Extract(chosen, True))

    def marked(self) -> list[Marked]:
        """The documents that have a finished extract."""
        with transaction(self.path) as database:
            rows = database.execute(
                "SELECT document, name, chosen FROM extracts JOIN assessors ON key = assessor"
                " WHERE finished ORDER BY document, name"
            )
            return [
                Marked(_document(database, key), {row["name"]: json.loads(row["chosen"]) for row in group})
                for key, group in groupby(rows, key=lambda row: row["document"])
            ]


def _document(database: sqlite3.Connection, key: str) -> MarkingDocument:
    if not (row := database.execute("SELECT sheet FROM documents WHERE key = ?", [key]).fetchone()):
        raise Gone("this document is not among those to mark")
    return MarkingDocument.model_validate_json(row["sheet"])


def _extract(database: sqlite3.Connection, key: str, assessor: str) -> Extract:
    query = "SELECT chosen, finished FROM extracts WHERE document = ? AND assessor = ?"
    row = database.execute(query, [key, _identity(assessor)]).fetchone()
    return Extract(json.loads(row["chosen"]), bool(row["finished"])) if row else Extract([], False)


def _save(database: sqlite3.Connection, key: str, assessor: str, extract: Extract) -> Extract:
    identity = _identity(assessor)
    database.execute("INSERT OR IGNORE INTO assessors VALUES (?, ?)", [identity, " ".join(assessor.split())])
    database.execute("DELETE FROM extracts WHERE document = ? AND assessor = ?", [key, identity])
    if extract.chosen:
        row = [key, identity, json.dumps(extract.chosen), extract.finished]
        database.execute("INSERT INTO extracts VALUES (?, ?, ?, ?)", row)
    return extract


def _identity(assessor: str) -> str:
    """The key of an assessor, which ignores the case and spacing of the name."""
    identity = " ".join(unicodedata.normalize("NFKC", assessor).casefold().split())
    if not identity or len(assessor) > NAME_CHARS:
        raise UserError(f"an assessor's name has 1 to {NAME_CHARS} characters")
    return identity
