"""Connections, transactions, and SQLite's failures in words that a user can act on."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from upwell.errors import LibraryError
from upwell.library import schema
from upwell.library.folder import PERMISSIONS, create_privately

_PATIENCE_SECONDS = 60.0
_BUSY = "is kept busy by another program; try again when that has finished"
_NO_ROOM = "free some disk space and try again; all that was saved before is safe"
_EXPLANATIONS = {
    sqlite3.SQLITE_BUSY: _BUSY,
    sqlite3.SQLITE_PROTOCOL: _BUSY,
    sqlite3.SQLITE_FULL: f"cannot grow because the disk is full: {_NO_ROOM}",
    sqlite3.SQLITE_IOERR: f"could not be written or read, perhaps because the disk or your quota is full: {_NO_ROOM}",
    sqlite3.SQLITE_READONLY: f"cannot be written: {PERMISSIONS}",
    sqlite3.SQLITE_CANTOPEN: f"cannot be opened: {PERMISSIONS}",
    sqlite3.SQLITE_NOTADB: "is not an Upwell library; move it away, or choose another folder with --library",
    sqlite3.SQLITE_CORRUPT: "is damaged; restore a backup, or see Recovery in docs/library.md",
}


def _primary_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


class Database:
    """One connection to write and one to read, so that no thread's reading waits for a writer."""

    def __init__(self, folder: Path | None) -> None:
        """Without a folder, everything is held in memory."""
        self._folder = folder
        self._name = str(create_privately(folder)) if folder else ":memory:"
        self._write_lock = threading.RLock()
        self._read_lock = threading.RLock() if folder else self._write_lock
        self._outside_revision = 0
        with self._explained(), ExitStack() as connections:
            self._writer = self._connect(connections)
            is_current = schema.stored_version(self._writer, self._name) == len(schema.MIGRATIONS)
            self._use_write_ahead_log()
            if not is_current:
                with self.writing() as connection:
                    schema.migrate(connection, self._name)
            self._writer.execute("PRAGMA foreign_keys = ON")
            # The index must never have seen a change that a power cut takes back.
            self._writer.execute("PRAGMA synchronous = FULL")
            self._writer.execute("PRAGMA cache_size = -40000")
            self._writer.execute("PRAGMA journal_size_limit = 8000000")
            self._reader = self._connect(connections) if folder else self._writer
            self._connections = connections.pop_all()

    def close(self) -> None:
        with self._write_lock, self._read_lock:
            self._connections.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view of what is committed."""
        with self._read_lock, self._transaction(self._reader, "BEGIN"):
            yield self._reader

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing."""
        with self._write_lock, self._transaction(self._writer, "BEGIN IMMEDIATE"):
            yield self._writer

    def outside_revision(self) -> int:
        # While one of our threads writes, the previous answer stands: the caller is a screen and cannot wait.
        if self._write_lock.acquire(blocking=False):
            try:
                with self._explained():
                    (self._outside_revision,) = self._writer.execute("PRAGMA data_version").fetchone()
            finally:
                self._write_lock.release()
        return self._outside_revision

    @contextmanager
    def exclusive(self, job: str) -> Iterator[bool]:
        """Whether the lock on `job` was free, and is now ours. It ends with the process, even a killed one."""
        name = str(create_privately(self._folder, f"{job}.lock")) if self._folder else ":memory:"
        with ExitStack() as stack:
            with self._explained():
                lock = sqlite3.connect(name, timeout=0.1, isolation_level=None)
                stack.callback(lock.close)
                is_ours = _try(lock, "PRAGMA journal_mode = OFF") and _try(lock, "BEGIN IMMEDIATE")
            yield is_ours

    def _connect(self, connections: ExitStack) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self._name, timeout=_PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
        )
        connections.callback(connection.close)
        return connection

    def _use_write_ahead_log(self) -> None:
        """SQLite does not wait its turn for this statement when two programs create the library at once."""
        give_up = time.monotonic() + _PATIENCE_SECONDS
        while not _try(self._writer, "PRAGMA journal_mode = WAL"):
            if time.monotonic() > give_up:
                raise LibraryError(f"{self._name} {_BUSY}.")
            time.sleep(0.01)

    @contextmanager
    def _transaction(self, connection: sqlite3.Connection, begin: str) -> Iterator[None]:
        with self._explained():
            try:
                connection.execute(begin)
                yield
                connection.commit()
            finally:
                connection.rollback()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if explanation := _EXPLANATIONS.get(_primary_code(error)):
                raise LibraryError(f"{self._name} {explanation}.") from error
            raise


def _try(connection: sqlite3.Connection, statement: str) -> bool:
    """Run a statement, unless another connection is in the way."""
    try:
        connection.execute(statement)
    except sqlite3.OperationalError as error:
        if _primary_code(error) != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True
