"""All that differs between SQLite and PostgreSQL. Every call here blocks."""

import sqlite3
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import Connection, QueuePool, Table, create_engine, event, exc
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.pool import ConnectionPoolEntry

from wordle_shared.history.limits import LOCK_SECONDS, THREADS, BusyError, DatabaseError
from wordle_shared.history.tables import NAMES, SCHEMA, progress

_WRITE_LOCK = int.from_bytes(b"wordle")
_LOCK_NOT_AVAILABLE = "55P03"
_BUSY_SECONDS = 30

T = TypeVar("T")


def upsert(dialect: str, table: Table) -> sqlite.Insert | postgresql.Insert:
    """Return an INSERT that has `on_conflict_do_update` and `on_conflict_do_nothing`."""
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


def purge_old_rows(sql: Connection) -> None:
    """Have SQLite wipe the old contents of changed rows from its files after this transaction.

    In PostgreSQL this does nothing, since its vacuum decides when that happens.
    """
    sql.info["purge"] = True


class Engine(ABC):
    def __init__(self, dialect: str, **options: Any) -> None:
        self._engine = create_engine(
            f"{dialect}://",
            creator=self._connect,
            poolclass=QueuePool,
            pool_size=THREADS,
            hide_parameters=True,
            **options,
        )

    def transact(self, work: Callable[[Connection], T], seconds: float, *, writes: bool) -> T:
        try:
            with self._engine.begin() as sql:
                self._begin(sql, seconds, writes=writes)
                return work(sql)
        except (exc.DBAPIError, OSError) as error:
            cause = getattr(error, "orig", error)
            if self._is_busy(cause):
                raise BusyError("An open transaction holds a lock on the game's tables") from error
            self.close()  # The connections may be to a server or a file that has been replaced.
            why = str(cause).partition("\n")[0]
            raise DatabaseError(f"The database failed: {why}") from error

    def close(self) -> None:
        self._engine.dispose()

    @abstractmethod
    def _connect(self) -> Any: ...

    @abstractmethod
    def _is_busy(self, error: object) -> bool:
        """Return whether the driver's error says that a wait for a lock ran out."""

    @abstractmethod
    def _begin(self, sql: Connection, seconds: float, *, writes: bool) -> None:
        """Set the time limit, and take the write lock or a snapshot."""


class Sqlite(Engine):
    def __init__(self, file: Path) -> None:
        super().__init__("sqlite")
        self._file = file
        self._inode = 0
        event.listen(self._engine, "checkin", self._purge_if_asked)

    def transact(self, work: Callable[[Connection], T], seconds: float, *, writes: bool) -> T:
        if self._inode != self._inode_now():
            self.close()  # Open connections would go on using a file that has been deleted.
        return super().transact(work, seconds, writes=writes)

    @staticmethod
    def _purge_if_asked(connection: sqlite3.Connection | None, entry: ConnectionPoolEntry) -> None:
        """Empty the write-ahead log if `purge_old_rows` has asked for that.

        If a long read is in the way, it is tried again at the end of a later transaction.
        """
        if connection and entry.info.get("purge"):
            with suppress(sqlite3.Error):
                connection.execute("PRAGMA busy_timeout = 100")
                checkpoint = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                # The first column is 1 if a reader was in the way, so the purge stays due.
                entry.info["purge"], _, _ = checkpoint.fetchone()
            connection.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")

    def _inode_now(self) -> int:
        try:
            return self._file.stat().st_ino
        except OSError:
            return 0

    def _connect(self) -> sqlite3.Connection:
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        connection = sqlite3.connect(
            self._file, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        # With a write-ahead log, readers and the writer do not wait for each other. The mode is
        # stored in the file, so it is not set in a site's file that `schema.prepare` will refuse.
        names = {name for (name,) in connection.execute("SELECT lower(name) FROM sqlite_master")}
        if progress.name in names or not names & NAMES:
            connection.execute("PRAGMA journal_mode = WAL")
        # An erased nickname is overwritten in the file, and the log keeps no earlier transaction.
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("PRAGMA wal_autocheckpoint = 1")
        connection.execute("PRAGMA journal_size_limit = 0")
        self._inode = self._inode_now()
        return connection

    def _is_busy(self, error: object) -> bool:
        return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY

    def _begin(self, sql: Connection, seconds: float, *, writes: bool) -> None:
        deadline = time.monotonic() + seconds
        sql.connection.set_progress_handler(lambda: time.monotonic() > deadline, 1_000_000)
        sql.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")


class Postgres(Engine):
    def __init__(self, url: str) -> None:
        # Queries name the schema, since poolers such as PgBouncer refuse a `search_path` option.
        in_our_schema = {"schema_translate_map": {None: SCHEMA}}
        super().__init__("postgresql+psycopg", pool_pre_ping=True, execution_options=in_our_schema)
        self._url = url

    def _connect(self) -> Any:
        # This is imported late because it imports psycopg.
        from wordle_shared.history.postgres_connection import connect

        return connect(self._url)

    def _is_busy(self, error: object) -> bool:
        return getattr(error, "sqlstate", None) == _LOCK_NOT_AVAILABLE

    def _begin(self, sql: Connection, seconds: float, *, writes: bool) -> None:
        # The second limit takes the lock away from a process that froze while holding it.
        limits = (
            f"SET LOCAL statement_timeout = {round(seconds * 1000)}; "
            "SET LOCAL idle_in_transaction_session_timeout = 10000"
        )
        # The limit on locks is set last, so that it does not cut short a wait for our own writers.
        sql.exec_driver_sql(
            f"{limits}; SELECT pg_advisory_xact_lock({_WRITE_LOCK}); "
            f"SET LOCAL lock_timeout = {round(LOCK_SECONDS * 1000)}"
            if writes
            else f"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY; {limits}"
        )
