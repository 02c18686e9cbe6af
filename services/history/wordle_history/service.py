"""Copies the journal into the database, with the tables that follow from it.

A transaction saves rows together with the position that they bring the journal to, and only if
the position is still the one that was read from. So it needs no lease: of two processes that read
the same events, the slower one writes nothing. A database that is new, or has been put back from a
backup, is merely further behind, and reads from the archive what Redis no longer has.
"""

from collections.abc import AsyncIterator, Callable
from contextlib import nullcontext
from datetime import tzinfo
from functools import partial

import structlog
from sqlalchemy import Connection, delete

from wordle_history import accounts, cups, days, ledger, tournaments, views
from wordle_history.writing import Row, Write, put
from wordle_shared.archive import ArchiveError
from wordle_shared.history import Database, DatabaseError, schema
from wordle_shared.history.journal import EPOCH, extent_in
from wordle_shared.history.progress import PARTIAL, is_partial
from wordle_shared.history.progress import read as read_progress
from wordle_shared.history.tables import progress
from wordle_shared.journal.copies import Extent, Run, runs_beyond
from wordle_shared.journal.events import time_of
from wordle_shared.journal.in_database import JournalInDatabase
from wordle_shared.journal.metrics import Refill
from wordle_shared.journal.stores import Stores
from wordle_shared.process.tracing import tracer_of
from wordle_shared.ratings.ranking import Ranking, ranking_in_force
from wordle_shared.store import keys
from wordle_shared.store.deployment import read_deployment

PREPARE_SECONDS = 3600
"""This is long because a migration, or a change of time zone, may rewrite a whole table."""

Progress = dict[str, str]
"""The rows of the table `progress`, by name."""
OnProgress = Callable[[str, int], None]

log = structlog.get_logger()


class OvertakenError(Exception):
    """Another process has saved these events, or the database has been replaced."""


class HistoryService:
    def __init__(self, stores: Stores, zone: tzinfo, aside: Database | None = None) -> None:
        """A rebuild passes `aside`. That database is then filled instead, without the players."""
        assert stores.database
        self._stores = stores
        self._store = stores.store
        self._target = JournalInDatabase(aside) if aside else stores.database
        self._database = self._target.database
        self._is_aside = aside is not None
        self._zone = zone
        self._tracer = tracer_of("history")
        self.skipped: set[str] = set()
        """The tournaments whose logs a refill could not read."""

    async def prepare(self) -> None:
        """Make or migrate the tables, unless they are another deployment's."""

        def work(sql: Connection) -> None:
            schema.prepare(sql)
            saved = read_progress(sql)
            if "source" not in saved:
                put(sql, progress, _rows(self._refills_due(source)))
            # Requests are answered from here on, so an emptied or older database must say so now.
            is_older = survey.redis.held_through(Extent(*extent_in(saved))) < survey.redis.trimmed
            if had and (is_older or "source" not in saved):
                _mark_partial(sql)
            if read_progress(sql).get("time_zone") != str(self._zone):
                sum_periods(self._zone, sql)

        survey = await self._stores.survey([self._target])
        survey.refuse_foreign()
        source, had = await self._source(), await self._had_before()
        await self._database.write(work, PREPARE_SECONDS)

    async def follow(self) -> None:
        """Save all events that the database lacks."""
        await self._catch_up()

    async def _catch_up(self) -> bool:
        """Return whether the database now has all that Redis had when this began."""
        stores, target, had = self._stores, self._target, await self._had_before()
        redis, held = await stores.begin_copying(target)
        epochs, refill = dict(held.epochs), Refill(target.name)
        try:
            if not self._is_aside:
                if redis.held_through(held) < redis.trimmed:
                    await self._database.write(_mark_partial)
                await stores.note_copied(target, redis, held)
            async for run in runs_beyond(held, {stores.redis: redis}, skip_gaps=False):
                await self._save(run, redis.deployment)
                epochs[run.epoch] = run.through
                refill.add(run.count_through(had))
            if not (held := Extent(epochs=dict(epochs))).covers(redis):
                sources, are_all = await stores.sources()
                sources.pop(target, None)
                async for run in runs_beyond(held, sources, skip_gaps=are_all):
                    await self._save(run, redis.deployment)
                    epochs[run.epoch] = run.through
                    refill.add(len(run.events))
        except OvertakenError:
            return False
        finally:
            refill.report()
        if not self._is_aside:
            await stores.note_copied(target, redis, Extent(epochs=epochs))
        return Extent(epochs=epochs).covers(redis)

    async def unfinished_refills(self) -> Progress:
        saved = await self._database.read(read_progress, seconds=30)
        if saved.get("source") != (source := await self._source()):
            saved |= (due := self._refills_due(source))
            await self._database.write(lambda sql: put(sql, progress, _rows(due)))
        return {name: value for name, value in saved.items() if name.startswith("refill:")}

    async def refill(self, on_progress: OnProgress = lambda *_: None) -> None:
        """Copy all players or all logs again, if that is due.

        If the refill is requested again while it runs, it stays due.
        """
        for name, value in sorted((await self.unfinished_refills()).items()):
            what, done = name.removeprefix("refill:"), 0
            await self._stores.begin_copying(self._target)
            try:
                async for count, write in await self._batches(what):
                    await self._database.write(partial(_write_if, name, value, [write]))
                    on_progress(what, done := done + count)
                await self._database.write(
                    partial(_write_if, name, value, [partial(_delete, name)])
                )
            except OvertakenError:
                continue
            log.info("history_refilled", what=what, count=done)
        if await self._database.read(is_partial) and await self._catch_up():
            await self._database.write(_mark_whole_unless_due)

    async def drop_expired_guests(self) -> bool:
        """Delete the rows of some expired guests, and return whether there may be more.

        A guest who never played expires without an event, so these have to be looked for.
        """
        now = (await read_deployment(self._store)).now
        if ids := await self._database.read(partial(accounts.maybe_expired, now), seconds=60):
            await self._stores.begin_copying(self._target)
            await self._database.write(await accounts.copy(self._store, ids, drop_missing=True))
        return bool(ids)

    async def _had_before(self) -> int:
        return 0 if self._is_aside else await self._stores.copied_through(self._target)

    async def _source(self) -> str:
        """Return what the rows depend on besides the journal. If it changes, refills are due."""
        ranking = await ranking_in_force(self._store) or Ranking()
        recovery = await self._store.call("HGET", keys.DEPLOYMENT, "last_recovery") or b""
        return f"{ranking} {recovery.decode()}"

    def _refills_due(self, source: str) -> Progress:
        due = {"source": source, "refill:tournaments": source}
        return due if self._is_aside else due | {"refill:players": source}

    async def _batches(self, what: str) -> AsyncIterator[tuple[int, Write]]:
        if what == "players":
            return accounts.refill(self._store)
        matches = [*map(keys.match, range((await read_deployment(self._store)).partitions))]
        return tournaments.refill(self._stores.logs, self._database, matches, self.skipped)

    async def _save(self, run: Run, deployment: str) -> None:
        tracer = self._tracer
        with tracer.processing("journal", len(run.events)) if tracer else nullcontext():
            await self._write_rows(run, deployment)

    async def _write_rows(self, run: Run, deployment: str) -> None:
        events = [event for _, event in run.events]
        moved = {EPOCH + run.epoch: str(run.through), "deployment": deployment}
        writes = writes_for(run)
        if not self._is_aside:
            named = (player for event in events if isinstance(player := event.get("player"), str))
            writes.insert(0, await accounts.copy(self._store, named))
        # Tournaments that ended before there was a journal have events without a time. There may be
        # very many, so they are left to a refill.
        ended = {
            event["tournament"]
            for event in events
            if event["type"] == "tournament_ended" and time_of(event["id"])
        }
        try:
            writes.append(await tournaments.copy(self._stores.logs, ended, self.skipped))
        except ArchiveError:
            # The archive is down. A refill will read these logs later, because the journal's events
            # must get their second copy now.
            moved["refill:tournaments"] = str(run.through)
        writes.append(lambda sql: put(sql, progress, _rows(moved)))
        expected = str(run.after) if run.after else None
        await self._database.write(partial(_write_if, EPOCH + run.epoch, expected, writes))


def sum_periods(zone: tzinfo, sql: Connection) -> None:
    """Work out afresh all that depends on where days begin."""
    ledger.sum_points(zone, sql)
    days.count_afresh(sql, zone)
    put(sql, progress, _rows({"time_zone": str(zone)}))


def writes_for(run: Run) -> list[Write]:
    """Return the writes that need nothing but the events. They may be repeated."""
    return [partial(part.write, run) for part in (views, ledger, cups)]


def _rows(values: Progress) -> list[Row]:
    return [{"name": name, "value": value} for name, value in values.items()]


def _write_if(name: str, expected: str | None, writes: list[Write], sql: Connection) -> None:
    saved = read_progress(sql)
    if "time_zone" not in saved:
        raise DatabaseError("The database has been emptied")
    if saved.get(name) != expected:
        raise OvertakenError
    for write in writes:
        write(sql)


def _mark_partial(sql: Connection) -> None:
    put(sql, progress, _rows({PARTIAL: "1"}))


def _mark_whole_unless_due(sql: Connection) -> None:
    if not any(name.startswith("refill:") for name in read_progress(sql)):
        _delete(PARTIAL, sql)


def _delete(name: str, sql: Connection) -> None:
    sql.execute(delete(progress).where(progress.c.name == name))
