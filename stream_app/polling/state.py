"""The SQLite file that says what has been sent, and how each feed is doing."""

import fcntl
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from stream_app.errors import UserError
from stream_app.polling.entries import Entry

FORMAT = 1
APPLICATION = int.from_bytes(b"MUSP")
REMEMBER_SECONDS = 90 * 86400  # After an entry has left its feed.

_SCHEMA = f"""
    BEGIN;
    CREATE TABLE feeds (destination TEXT, feed TEXT, state TEXT NOT NULL, PRIMARY KEY (destination, feed));
    CREATE TABLE entries (
        destination TEXT, feed TEXT, key TEXT, digest TEXT, id TEXT NOT NULL, seen REAL NOT NULL,
        PRIMARY KEY (destination, feed, key, digest));
    CREATE INDEX entries_by_id ON entries (id);
    PRAGMA application_id = {APPLICATION};
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""
_OF_FEED = "destination = ? AND feed = ?"


@dataclass
class FeedState:
    """Times are seconds since 1970, and 0 is never."""

    feed: str
    destination: str
    etag: str | None = None
    last_modified: str | None = None
    asked_interval: float = 0
    last_poll: float = 0
    last_success: float = 0
    next_poll: float = 0
    retry_at: float = 0  # The server asked for no request before it.
    failures: int = 0  # In a row.
    error: str | None = None
    sent: int = 0
    refused: int = 0
    teasers: int = 0  # Entries that were sent without the article that they link to.


class StateFile:
    """Each destination has its own state, so that a trial on standard output takes nothing from Kafka."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._claims: dict[str, str] = {}  # The feed of each id that is on its way.

    def feeds(self) -> list[FeedState]:
        rows = self._database.execute("SELECT state FROM feeds ORDER BY destination, feed")
        return [FeedState(**json.loads(state)) for (state,) in rows]

    def feed(self, name: str, destination: str) -> FeedState:
        row = self._database.execute(
            f"SELECT state FROM feeds WHERE {_OF_FEED}", (destination, name)
        ).fetchone()
        return FeedState(**json.loads(row[0])) if row else FeedState(name, destination)

    def save(self, state: FeedState) -> None:
        with self._database:
            row = (state.destination, state.feed, json.dumps(asdict(state)))
            self._database.execute("REPLACE INTO feeds VALUES (?, ?, ?)", row)

    def unsent(self, state: FeedState, entries: Iterable[Entry]) -> list[Entry]:
        """Those that are new or changed, each with an id that no other feed's entry has."""
        query = f"SELECT key, digest, id FROM entries WHERE {_OF_FEED}"
        rows = self._database.execute(query, (state.destination, state.feed)).fetchall()
        sent, ids = {(key, digest) for key, digest, _ in rows}, {key: id for key, _, id in rows}
        return [
            _with_id(entry, ids.get(entry.key) or self._new_id(state, entry))
            for entry in entries
            if (entry.key, entry.digest) not in sent
        ]

    def mark_sent(self, state: FeedState, entries: list[Entry], now: float) -> None:
        rows = [
            (state.destination, state.feed, each.key, each.digest, each.document.id, now) for each in entries
        ]
        self._database.executemany("REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?)", rows)
        state.sent += len(entries)
        self.save(state)
        for entry in entries:
            self._claims.pop(str(entry.document.id), None)

    def mark_seen(self, state: FeedState, entries: list[Entry], now: float) -> None:
        """Forgets the versions that these entries replace, and entries that left the feed long ago."""
        feed = (state.destination, state.feed)
        with self._database as database:
            database.executemany(
                f"UPDATE entries SET seen = ? WHERE {_OF_FEED} AND key = ? AND digest = ?",
                [(now, *feed, each.key, each.digest) for each in entries],
            )
            database.execute(
                f"DELETE FROM entries WHERE {_OF_FEED} AND seen != ? AND"
                f" (seen < ? OR key IN (SELECT key FROM entries WHERE {_OF_FEED} AND seen = ?))",
                (*feed, now, now - REMEMBER_SECONDS, *feed, now),
            )

    def _new_id(self, state: FeedState, entry: Entry) -> str:
        """A URI names the same thing in any feed, but two feeds may both have an entry 17."""
        if ":" in entry.key:
            return entry.key
        query = "SELECT 1 FROM entries WHERE id = ? AND destination = ?"
        is_taken = self._database.execute(query, (entry.key, state.destination)).fetchone()
        if is_taken or self._claims.setdefault(entry.key, state.feed) != state.feed:
            return f"{state.feed}#{entry.key}"
        return entry.key


def _with_id(entry: Entry, id: str) -> Entry:
    return entry._replace(document=entry.document.model_copy(update={"id": id}))


@contextmanager
def open_state(path: Path, read_only: bool = False) -> Iterator[StateFile]:
    """Any number of readers, but one poller: a second would send each entry again."""
    if read_only and not path.is_file():
        raise UserError(f"no feed has been polled with the state file {path}; see --state")
    if not path.parent.is_dir():
        raise UserError(f"the folder of {path} does not exist; see --state")
    try:
        with ExitStack() as stack:
            if not read_only:
                lock = stack.enter_context(Path(f"{path.resolve()}.lock").open("w"))
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise UserError(f"another poller is using {path}; see --state") from None
            database = stack.enter_context(closing(sqlite3.connect(path, timeout=30)))
            _check_format(database, path, may_create=not read_only)
            yield StateFile(database)
    except sqlite3.Error as error:
        raise UserError(f"cannot keep the poller's state in {path}: {error}; see --state") from error


def _check_format(database: sqlite3.Connection, path: Path, may_create: bool) -> None:
    (application,) = database.execute("PRAGMA application_id").fetchone()
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if may_create and not application and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        database.executescript(_SCHEMA)
    elif application != APPLICATION:
        raise UserError(f"{path} is not a poller's state file; see --state")
    elif version != FORMAT:
        raise UserError(f"{path} holds state in format {version}, and this release reads format {FORMAT}")
