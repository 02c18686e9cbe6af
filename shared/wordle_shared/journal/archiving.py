"""Copies the journal to the archive, and refills an archive that has been lost or put back."""

import asyncio

import structlog

from wordle_shared.archive import ArchiveError
from wordle_shared.archive.signing_keys import archive_public_keys
from wordle_shared.journal.copies import Extent, Run, runs_between, runs_beyond, time_at
from wordle_shared.journal.in_archive import FILES_AT_ONCE, JournalInArchive, Segment
from wordle_shared.journal.metrics import Refill
from wordle_shared.journal.stores import ForeignStoreError, Stores
from wordle_shared.store import UnavailableError, keys
from wordle_shared.store.deployment import read_deployment

PAUSE_SECONDS = 1.5
"""The time between two files. With the writing itself, it must stay well under five seconds."""
HEARD_SECONDS = 3
"""How long after a history service's last sign a match worker goes on leaving the work to it."""
BACKUP_MS = 60_000
"""A backup is made file by file, so it may lack logs that are this much older than its journal."""

log = structlog.get_logger()


async def keep_archiving_journal(stores: Stores, *, stands_by: bool) -> None:
    """Copy the journal to the archive until cancelled.

    That is the history service's work. A match worker `stands_by`, and does it while none runs.
    """
    archiver, failure = stores.archive and JournalArchiver(stores, stores.archive), ""
    while True:
        try:
            if not stands_by:
                stores.store.call("SET", keys.HISTORY_HEARD, 1, "EX", HEARD_SECONDS)
            is_needed = not (stands_by and await stores.store.call("EXISTS", keys.HISTORY_HEARD))
            if archiver and is_needed:
                await archiver.copy_journal()
            failure = ""
        except (ArchiveError, ForeignStoreError) as error:
            if not failure:
                log.warning("journal_not_archived", why=(failure := str(error)))
        except UnavailableError:
            pass  # Redis is away or being filled, which others report.
        except Exception as error:
            if not failure:
                log.exception("journal_not_archived", why=(failure := repr(error)))
        await asyncio.sleep(PAUSE_SECONDS)


class JournalArchiver:
    def __init__(self, stores: Stores, target: JournalInArchive) -> None:
        self._stores = stores
        self._target = target
        self._refill = Refill(target.name)
        self._written: Extent | None = None
        """What the archive had after the last step. None until its files have been listed."""
        self._newest: list[Segment] = []
        """The last file of an earlier step, and the first and last of the latest that added any."""
        self._has_added = False
        self._was_away = False

    async def copy_journal(self) -> None:
        try:
            await self._copy_journal()
            if self._was_away:
                # It may have come back from a backup that has the whole journal, but not every log.
                await self._archive_logs_again((await read_deployment(self._stores.store)).now)
                self._was_away = False
        except ArchiveError:
            self._was_away = True
            raise

    async def _copy_journal(self) -> None:
        stores, target = self._stores, self._target
        had = await stores.copied_through(target)
        redis, held = await stores.begin_copying(target)
        if not await self._is_as_left(held):
            await stores.logs.mark_archive()
            held = await self._check_files(held, redis.deployment)
        if not held.covers(redis):
            await stores.note_copied(target, redis, held)
            held = await self._catch_up(held, had, redis.deployment)
        self._written = held
        self._refill.report()
        await stores.note_copied(target, await stores.redis.extent(), held)

    async def _is_as_left(self, held: Extent) -> bool:
        """Return whether the archive still has what this process saw in it last.

        Its extent alone cannot tell, since a step may have written that anew just after a loss.
        """
        if self._written is None or not (held.deployment and held.covers(self._written)):
            return False
        for segment in self._newest if self._has_added else ():
            if await self._target.archive.read_file(segment.file) is None:
                return False
        self._has_added = False
        return True

    async def _add(self, run: Run) -> None:
        await self._target.add(run)
        if not self._has_added:
            self._has_added, self._newest = True, self._newest[-1:]
        self._newest = [*self._newest[:2], Segment(run.epoch, run.after, run.through)]

    async def _catch_up(self, held: Extent, had: int, deployment: str) -> Extent:
        """The `deployment` is not read again, since Redis may have come back empty by now."""
        stores, target = self._stores, self._target
        redis, epochs = await stores.redis.extent(), dict(held.epochs)
        # The database is asked only for what Redis no longer has.
        async for run in runs_beyond(held, {stores.redis: redis}, skip_gaps=False):
            await self._add(run)
            epochs[run.epoch] = run.through
            self._refill.add(run.count_through(had))
            # A backup that is only seconds old can lack a log, and yet have the whole journal.
            ended = [e["tournament"] for _, e in run.events if e["type"] == "tournament_ended"]
            for first in range(0, len(ended), FILES_AT_ONCE):
                some = ended[first : first + FILES_AT_ONCE]
                await asyncio.gather(*map(self._archive_again_if_lost, some))
        held = Extent(deployment, dict(epochs))
        await target.note_extent(held)
        if not held.covers(redis):
            sources, are_all = await stores.sources()
            sources.pop(target, None)
            # A match worker has no way to the database, which may hold what seems to be lost.
            is_final = are_all and stores.database is not None
            async for run in runs_beyond(held, sources, skip_gaps=is_final):
                await self._add(run)
                epochs[run.epoch] = run.through
                self._refill.add(len(run.events))
            held = Extent(deployment, epochs)
            await target.note_extent(held)
        return held

    async def _check_files(self, claimed: Extent, deployment: str) -> Extent:
        """List the archive's files, fill the gaps among them, and return what it really has."""
        stores, target = self._stores, self._target
        found, gaps = await target.list_segments()
        if gaps:
            sources, _ = await stores.sources()
            sources.pop(target, None)
            for gap in gaps:
                async for run in runs_between(*gap, sources, skip_gaps=False):
                    await target.add(run)
                    self._refill.add(len(run.events))
        held = Extent(deployment, found.epochs)
        if held != claimed:
            await target.note_extent(held)
        await archive_public_keys(stores.store, target.archive)
        # Files after a gap may have been written since the loss.
        reached = [gap.after for gap in gaps] or sorted(found.epochs.values())[-1:]
        await self._archive_logs_again(time_at(min(reached, default=0)))
        self._newest, self._has_added = [], False
        return held

    async def _archive_logs_again(self, reached_at: int) -> None:
        """Have match workers copy the logs that are still in Redis, if the archive has lost them.

        `reached_at` is the time of the archive's last event, and so about that of its backup. The
        search goes from the newest log backwards, and stops at one that the archive holds from
        before then. A newer one says nothing, since it may have been written after the loss.
        """
        store, lost = self._stores.store, 0
        for partition in map(keys.match, range((await read_deployment(store)).partitions)):
            flat = await store.call("ZREVRANGE", keys.archived(partition), 0, -1, "WITHSCORES")
            for tournament, since in zip(flat[::2], flat[1::2], strict=True):
                if await self._archive_again_if_lost(tournament.decode()):
                    lost += 1
                elif float(since) < reached_at - BACKUP_MS:
                    break
        if lost:
            log.info("store_refilled", store=self._target.name, logs=lost)

    async def _archive_again_if_lost(self, tournament: str) -> bool:
        """Return whether the archive has lost a log that Redis still has."""
        store, partition = self._stores.store, keys.match_of(tournament)
        since = await store.call("ZSCORE", keys.archived(partition), tournament)
        if since is None or await self._target.archive.holds_log(tournament):
            return False
        await store.call("ZADD", keys.finished(partition), since, tournament)
        await store.call("SPUBLISH", keys.results(partition), "")
        return True
