"""The documents to mark and each assessor's extracts. Every call blocks, and any thread may make one."""

import json
import sqlite3
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from stream_app.console.errors import Gone, Outdated
from stream_app.console.marking.database import transaction
from stream_app.console.marking.documents import MarkingDocument, WordLimits
from stream_app.errors import UserError

PAGE = 100
NAME_CHARS = 60

# Which documents each list holds, and whether the oldest or the newest comes first.
_LISTS = {
    "open": ("NOT removed AND finished IS NOT 1", "ASC"),
    "finished": ("finished", "DESC"),
    "removed": ("removed", "DESC"),
}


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
                "INSERT INTO documents (key, label, script, lang, sheet) VALUES (?, ?, ?, ?, ?)"
                " ON CONFLICT (key) DO UPDATE SET removed = 0 WHERE removed",
                rows,
            ).rowcount

    def set_removed(self, key: str, removed: bool) -> None:
        """A removed document stays in the file, so that anyone can restore it."""
        with transaction(self.path) as database:
            if removed and database.execute("SELECT 1 FROM extracts WHERE document = ?", [key]).fetchone():
                raise UserError("this document has marks, so it stays")
            database.execute("UPDATE documents SET removed = ? WHERE key = ?", [removed, key])

    def queue(self, assessor: str, starts: Mapping[str, int] | None = None) -> dict[str, Any]:
        """A page of each of this assessor's lists. A start past the end gives the last page."""
        columns = "key, label, script, lang, chosen IS NOT NULL AS started"
        values, groups = [_identity(assessor)], {}
        with transaction(self.path) as database:
            for name, (condition, order) in _LISTS.items():
                mine = (
                    f"FROM documents LEFT JOIN extracts ON document = key AND assessor = ? WHERE {condition}"
                )
                count = database.execute(f"SELECT count(*) {mine}", values).fetchone()[0]
                start = max(0, min((starts or {}).get(name, 0), count - 1)) // PAGE * PAGE
                listing = f"SELECT {columns} {mine} ORDER BY documents.rowid {order} LIMIT ? OFFSET ?"
                documents = [dict(row) for row in database.execute(listing, [*values, PAGE, start])]
                groups[name] = {"documents": documents, "count": count, "start": start, "size": PAGE}
        return groups

    def open(self, key: str, assessor: str) -> tuple[MarkingDocument, Extract]:
        with transaction(self.path) as database:
            return _document(database, key), _extract(database, key, assessor)

    def is_removed(self, key: str) -> bool:
        with transaction(self.path) as database:
            return _is_removed(database, key)

    def choose(self, key: str, assessor: str, sentence: int, chosen: bool) -> Extract:
        """Change one sentence only, so that two browser tabs cannot overwrite each other's choices."""
        with transaction(self.path) as database:
            if not 0 <= sentence < len(_document(database, key).sentences):
                raise UserError("the document has no such sentence")
            if _is_removed(database, key):
                raise Outdated("someone has removed this document")
            if (before := _extract(database, key, assessor)).finished:
                raise Outdated("this extract is finished; press Edit to change it")
            after = sorted({*before.chosen, sentence} if chosen else {*before.chosen} - {sentence})
            return _save(database, key, assessor, Extract(after, False))

    def finish(self, key: str, assessor: str, seen: list[int]) -> Extract:
        with transaction(self.path) as database:
            document, chosen = _document(database, key), _extract(database, key, assessor).chosen
            if chosen != sorted(seen):
                raise Outdated("this extract was changed in another tab; look at it again before you finish")
            (least, most), words = document.limits(self.limits), document.words(chosen)
            if not chosen or not least <= words <= most:
                raise UserError(f"the extract has {words} words, and needs {least} to {most}")
            return _save(database, key, assessor, Extract(chosen, True))

    def reopen(self, key: str, assessor: str) -> Extract:
        with transaction(self.path) as database:
            return _save(database, key, assessor, _extract(database, key, assessor)._replace(finished=False))

    def rename(self, assessor: str, name: str) -> None:
        """If someone has that name already, the two become one assessor."""
        old, new = _identity(assessor), _identity(name)
        shared = "SELECT 1 FROM extracts WHERE assessor IN (?, ?) GROUP BY document HAVING count(*) > 1"
        with transaction(self.path) as database:
            if database.execute(shared, [old, new]).fetchone():
                raise UserError("another assessor has that name, and has marked some of the same documents")
            database.execute("UPDATE extracts SET assessor = ? WHERE assessor = ?", [new, old])
            database.execute("UPDATE OR IGNORE assessors SET key = ? WHERE key = ?", [new, old])
            database.execute("DELETE FROM assessors WHERE key = ? AND key != ?", [old, new])
            database.execute("UPDATE assessors SET name = ? WHERE key = ?", [" ".join(name.split()), new])

    def decide(self, assessor: str, keep: bool | None) -> None:
        """Keep or drop an assessor whatever their agreement. None leaves it to the agreement again."""
        with transaction(self.path) as database:
            query = "UPDATE assessors SET keep = ? WHERE key = ?"
            if not database.execute(query, [keep, _identity(assessor)]).rowcount:
                raise Gone("no assessor has this name")

    def decisions(self) -> dict[str, bool]:
        with transaction(self.path) as database:
            rows = database.execute("SELECT name, keep FROM assessors WHERE keep IS NOT NULL")
            return {row["name"]: bool(row["keep"]) for row in rows}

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


def _is_removed(database: sqlite3.Connection, key: str) -> bool:
    return bool(database.execute("SELECT 1 FROM documents WHERE key = ? AND removed", [key]).fetchone())


def _extract(database: sqlite3.Connection, key: str, assessor: str) -> Extract:
    query = "SELECT chosen, finished FROM extracts WHERE document = ? AND assessor = ?"
    row = database.execute(query, [key, _identity(assessor)]).fetchone()
    return Extract(json.loads(row["chosen"]), bool(row["finished"])) if row else Extract([], False)


def _save(database: sqlite3.Connection, key: str, assessor: str, extract: Extract) -> Extract:
    identity = _identity(assessor)
    database.execute(
        "INSERT OR IGNORE INTO assessors (key, name) VALUES (?, ?)", [identity, " ".join(assessor.split())]
    )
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
