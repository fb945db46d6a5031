"""SQLite files in the cache. A cache that is unwritable, damaged or outdated never fails a run."""

import contextlib
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from repo_doctor.core.errors import TransientError
from repo_doctor.repo.cache_folder import cache_root, writable_project_folder
from repo_doctor.repo.repository import Repository

Value = TypeVar("Value")

_BUSY_SECONDS = 10.0
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")  # The last: a table is missing or malformed.


def format_version(sources: Iterable[Path], *more: str) -> str:
    """Changes whenever the code that fills a database does, so nobody has to remember to raise a number."""
    return f"{zlib.crc32(b''.join([*(source.read_bytes() for source in sorted(sources)), *map(str.encode, more)])):08x}"


class Database:
    """One cache file, shared by any number of processes. `schema` must be safe to run twice."""

    def __init__(self, repository: Repository, name: str, version: str, schema: str, warn: Callable[[str], None]):
        self._schema = schema
        self._warn = warn
        self._file: Path | None = None
        self.has_grown = False
        self.generation = 0
        try:
            self._file = writable_project_folder(repository) / f"{name}-{version}.sqlite"
            if not self._file.exists():
                _delete(self._file.parent, f"{name}-*", keep=self._file.name)
            self._connection = self._connect_or_rebuild()
        except (OSError, sqlite3.Error) as error:
            self._use_memory(error)

    def rows(self, statement: str, parameters: Sequence[Any] = ()) -> list[Any]:
        return self._guarded(lambda: self._connection.execute(statement, parameters).fetchall())

    def write(self, change: Callable[[sqlite3.Connection], Value]) -> Value:
        """Runs `change` in one transaction. Keep it short: other processes wait for it."""

        def transaction() -> Value:
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                return change(self._connection)

        self.has_grown = True
        return self._guarded(transaction)

    def discard(self) -> None:
        """Start again with an empty database."""
        self._connection.close()
        try:
            if self._file:
                _delete(self._file.parent, f"{self._file.name}*")
            self._connection = self._connect()
        except (OSError, sqlite3.Error) as error:
            self._use_memory(error)

    def close(self) -> None:
        self._connection.close()

    def _guarded(self, work: Callable[[], Value]) -> Value:
        """After a fault the database is empty, so the step that met it has to start again."""
        try:
            return work()
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise
        except sqlite3.DatabaseError as error:
            if _is_damage(error):
                self._warn("The cache was damaged and is being rebuilt.")
                self.discard()
            else:
                self._connection.close()
                self._use_memory(error)
            raise TransientError(f"The cache failed: {error}.") from error

    def _connect_or_rebuild(self) -> sqlite3.Connection:
        try:
            return self._connect()
        except sqlite3.DatabaseError as error:
            if not self._file or not _is_damage(error):
                raise
            self._warn("The cache was damaged and is being rebuilt.")
            _delete(self._file.parent, f"{self._file.name}*")
            return self._connect()

    def _connect(self) -> sqlite3.Connection:
        self.generation += 1
        connection = sqlite3.connect(self._file or ":memory:", timeout=_BUSY_SECONDS, isolation_level=None)
        connection.executescript("PRAGMA trusted_schema = OFF; PRAGMA synchronous = NORMAL")
        if not connection.execute("PRAGMA user_version").fetchone()[0]:
            with contextlib.suppress(sqlite3.OperationalError):  # Another process is switching it at this moment.
                connection.execute("PRAGMA journal_mode = WAL")
            connection.executescript(f"BEGIN IMMEDIATE; {self._schema}; PRAGMA user_version = 1; COMMIT")
        return connection

    def _use_memory(self, error: Exception) -> None:
        cause = getattr(error, "strerror", None) or error
        self._warn(f"The cache in {cache_root()} cannot be used ({cause}), so this run works without it.")
        self._file = None
        self._connection = self._connect()


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    """An error with no code is Python's, about a stored text that is not UTF-8."""
    return getattr(error, "sqlite_errorname", "SQLITE_CORRUPT").startswith(_DAMAGE)


def _delete(folder: Path, pattern: str, keep: str | None = None) -> None:
    for file in folder.glob(pattern):
        if not (keep and file.name.startswith(keep)):
            with contextlib.suppress(OSError):
                file.unlink()
