"""The SQLite file that holds the marks, and its format."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from stream_app.errors import UserError

FORMAT = 1
APPLICATION = int.from_bytes(b"MUSE")
WAIT_SECONDS = 30

_SCHEMA = (
    "CREATE TABLE documents (key TEXT PRIMARY KEY, label TEXT NOT NULL, script TEXT NOT NULL,"
    " lang TEXT, sheet TEXT NOT NULL)",
    "CREATE TABLE assessors (key TEXT PRIMARY KEY, name TEXT NOT NULL)",
    "CREATE TABLE extracts (document TEXT NOT NULL, assessor TEXT NOT NULL, chosen TEXT NOT NULL,"
    " finished INTEGER NOT NULL, PRIMARY KEY (document, assessor))",
    f"PRAGMA application_id = {APPLICATION}",
    f"PRAGMA user_version = {FORMAT}",
)


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
    """An exclusive transaction. It is written to disk when the block ends, or undone if that raises."""
    try:
        with closing(sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level=None)) as database:
            database.row_factory = sqlite3.Row
            database.execute("BEGIN IMMEDIATE")
            _check_format(database, path)
            yield database
            database.execute("COMMIT")
    except sqlite3.Error as error:
        raise UserError(f"cannot keep marks in {path}: {error}; see --marks") from error


def _check_format(database: sqlite3.Connection, path: Path) -> None:
    (application,) = database.execute("PRAGMA application_id").fetchone()
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if not application and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        for statement in _SCHEMA:
            database.execute(statement)
    elif application != APPLICATION:
        raise UserError(f"{path} is another program's database; see --marks")
    elif version != FORMAT:
        raise UserError(f"{path} holds marks in format {version}, and this release reads format {FORMAT}")
