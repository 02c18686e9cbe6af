"""The three stores of a run, as things that can be backed up, emptied and looked into.

The database is SQLite in memory, under the production queries. The archive is a dictionary of
files, under the production `Archive`. Work that would go to a thread takes some virtual time.
"""

import asyncio
import gzip
import pickle
import sqlite3
from contextlib import closing
from functools import cache

import orjson

from wordle_shared.archive import MARKER
from wordle_shared.history import Database, DatabaseError
from wordle_shared.history.engines import Engine, Sqlite
from wordle_shared.history.journal import extent_in
from wordle_shared.journal.copies import position_of
from wordle_shared.journal.in_archive import EXTENT_FILE, FOLDER
from wordle_shared.journal.in_redis import events_in
from wordle_shared.store import keys

_IN_MEMORY = "file:simulation?mode=memory&cache=shared"


class _SharedMemory(Engine):
    def _connect(self):
        return sqlite3.connect(_IN_MEMORY, uri=True, isolation_level=None)

    def _is_busy(self, error):
        return False

    def _begin(self, sql, seconds, *, writes):
        sql.exec_driver_sql("BEGIN")


@cache
def _engine():
    """All runs share one, so that each statement is compiled once."""
    return _SharedMemory("sqlite"), sqlite3.connect(_IN_MEMORY, uri=True, isolation_level=None)


def _lacks(redis, epochs):
    return any(
        last > position_of(redis.ask("HGET", keys.JOURNAL_EXTENT, epoch) or b"0-0")
        for epoch, last in epochs.items()
    )


class Tables:
    """The database's server."""

    name = "database"

    def __init__(self):
        self.away_until = 0.0
        self.engine, self._sql = _engine()
        self.empty()

    def backup(self):
        copy = sqlite3.connect(":memory:")
        self._sql.backup(copy)
        with closing(copy):
            return copy.serialize() if self.ask("SELECT 1 FROM sqlite_master") else b""

    def put_back(self, backup):
        with closing(sqlite3.connect(":memory:")) as copy:
            if backup:
                copy.deserialize(backup)
            copy.backup(self._sql)

    def empty(self):
        self.put_back(b"")

    def ask(self, query):
        """Straight from the data, past every fault. A table that is missing has no rows."""
        try:
            return self._sql.execute(query).fetchall()
        except sqlite3.OperationalError as error:
            if "no such table" not in str(error):
                raise
            return []

    def events(self):
        return [orjson.loads(event) for (event,) in self.ask("SELECT event FROM journal")]

    def is_ahead_of(self, redis):
        _, epochs = extent_in(dict(self.ask("SELECT name, value FROM progress")))
        return _lacks(redis, epochs)


class SimulatedDatabase(Database):
    """With a `url` it is a real SQLite file, such as the one that a rebuild fills aside."""

    def __init__(self, url="", *, tables=None):
        super().__init__(url)
        self._tables = tables
        self._engine = None if tables else Sqlite(self.file)

    async def _run(self, work, seconds, *, writes):
        loop, tables = asyncio.get_running_loop(), self._tables

        def transact():
            if tables and loop.time() < tables.away_until:
                raise DatabaseError("The database does not answer")
            return (tables.engine if tables else self._engine).transact(work, 60, writes=writes)

        return await loop.run_in_executor(None, transact)


class Files:
    """The archive's `Storage`."""

    name = "archive"
    url = "simulated://archive"

    def __init__(self, clock):
        self.away_until = 0.0
        self.files = {}
        self.refusals = []
        """The time of each call that it did not answer."""
        self._clock = clock

    def get(self, name):
        return self._reached().get(name)

    def put(self, name, data):
        self._reached()[name] = data

    def holds(self, name):
        return name in self._reached()

    def names(self, under=""):
        yield from sorted(name for name in self._reached() if name.startswith(under))

    def backup(self):
        return dict(self.files)

    def put_back(self, backup):
        self.files = dict(backup)

    def empty(self):
        self.files = {}

    def mark(self):
        """The operator says that this is the archive, and not a disk that is not mounted."""
        self.files[MARKER] = b"1\n"

    def events(self):
        segments = (n for n in self.files if n.startswith(FOLDER) and n != EXTENT_FILE)
        return [e for n in segments for _, e in orjson.loads(gzip.decompress(self.files[n]))]

    def is_ahead_of(self, redis):
        """Return whether its note of the journal's extent shows something that Redis lacks."""
        return _lacks(redis, orjson.loads(self.files.get(EXTENT_FILE, b"{}")).get("epochs", {}))

    def logs(self):
        names = (n for n in self.files if n.endswith(".ndjson.gz") and "superseded" not in n)
        logs = ([*map(orjson.loads, gzip.decompress(self.files[n]).splitlines())] for n in names)
        return {log[0]["tournament"]: log for log in logs}

    def _reached(self):
        if self._clock() < self.away_until:
            self.refusals.append(self._clock())
            raise OSError("it does not answer")
        return self.files


class Keyspace:
    """Redis, as one of the three stores."""

    name = "redis"

    def __init__(self, redis):
        self._redis = redis

    def backup(self):
        return pickle.dumps((self._redis.values, self._redis.expiries))

    def put_back(self, backup):
        self._redis.values, self._redis.expiries = pickle.loads(backup)

    def empty(self):
        self._redis.values, self._redis.expiries = {}, {}

    def events(self):
        return [event for _, event in events_in(self._redis.ask("XRANGE", keys.JOURNAL, "-", "+"))]
