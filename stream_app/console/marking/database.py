"""The SQLite file that holds the marks, and its format."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from stream_app.errors import UserError

APPLICATION = int.from_bytes(b"MUSE")
WAIT_SECONDS = 30

# Item n leads from format n to format n + 1. A new file is in format 0.
_MIGRATIONS = (
    (
        "CREATE TABLE documents (key TEXT PRIMARY KEY, label TEXT NOT NULL, script TEXT NOT NULL,"
        " lang TEXT, sheet TEXT NOT NULL)",
        "CREATE TABLE assessors (key TEXT PRIMARY KEY, name TEXT NOT NULL)",
        "CREATE TABLE extracts (document TEXT NOT NULL, assessor TEXT NOT NULL, chosen TEXT NOT NULL,"
        " finished INTEGER NOT NULL, PRIMARY KEY (document, assessor))",
        f"PRAGMA application_id = {APPLICATION}",
    ),
    (
        "ALTER TABLE documents ADD COLUMN removed INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE assessors ADD COLUMN keep INTEGER",  # NULL leaves it to their agreement.
    ),
)
FORMAT = len(_MIGRATIONS)


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
    """An exclusive transaction. It is written to disk when the block ends, or undone if that raises."""
    try:
        with closing(sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level=None)) as database:
            database.row_factory = sqlite3.Row
            database.execute("BEGIN IMMEDIATE")
            _migrate(database, _format(database, path))
            yield database
            database.execute("COMMIT")
    except sqlite3.Error as error:
        raise UserError(f"cannot keep marks in {path}: {error}; see --marks") from error


def _format(database: sqlite3.Connection, path: Path) -> int:
    (application,) = database.execute("PRAGMA application_id").fetchone()
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if not application and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        return 0
    if application != APPLICATION:
        raise UserError(f"{path} is another program's database; see --marks")
    if not 1 <= version <= FORMAT:
        raise UserError(
            f"{path} holds marks in format {version}, and this release reads up to format {FORMAT}"
        )
    return int(version)


def _migrate(database: sqlite3.Connection, version: int) -> None:
    for number, statements in enumerate(_MIGRATIONS[version:], version + 1):
        for statement in (*statements, f"PRAGMA user_version = {number}"):
            database.execute(statement)
