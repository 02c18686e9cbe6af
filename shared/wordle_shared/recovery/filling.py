"""Reads the journal from every store, and folds into Redis the events that it lacks.

Every step may be repeated, and Redis's extent is raised only at the end. So a recovery that is
broken off simply runs again.
"""

import asyncio
from collections.abc import Sequence
from contextlib import closing, suppress

import orjson
import structlog

from wordle_shared import history
from wordle_shared.accounts.admin_keys import fold_key
from wordle_shared.archive import ArchiveError
from wordle_shared.archive.signing_keys import restore_public_keys
from wordle_shared.history import Database
from wordle_shared.journal.copies import Extent, Sources, entry_id_of, runs_beyond, union
from wordle_shared.journal.events import Event, list_action
from wordle_shared.journal.in_redis import RedisExtent, events_after
from wordle_shared.journal.metrics import EVENTS_RESTORED
from wordle_shared.journal.scratch import Scratch
from wordle_shared.journal.stores import Stores
from wordle_shared.journal.transaction import Transaction
from wordle_shared.moderation.current_words import ChangedWords, fold_words, save_words
from wordle_shared.moderation.reports import fold_report
from wordle_shared.ratings.ranking import Ranking
from wordle_shared.recovery.accounts import PERSONAL_DATA, restore_accounts
from wordle_shared.recovery.archived import ArchivedLogs
from wordle_shared.recovery.cups import restore_cups
from wordle_shared.recovery.games import restore_games
from wordle_shared.recovery.merge import Merge, filed_under
from wordle_shared.recovery.ratings import restore_ratings
from wordle_shared.recovery.running import tournaments_in_doubt
from wordle_shared.store import Arg, UnavailableError, keys
from wordle_shared.store.deployment import read_deployment, request_recovery, set_fields_if

PROGRESS_SECONDS = 2
PLAYERS_A_QUERY = 2000

log = structlog.get_logger()


async def fill(stores: Stores, token: str, ranking: Ranking | None) -> dict[str, Arg]:
    """Fill Redis, and return the changes to the deployment's fields that complete the recovery."""
    store, survey = stores.store, await stores.survey()
    redis = survey.redis
    refold, logs_due = await store.call("HMGET", keys.DEPLOYMENT, "refold", "logs_due")
    reached = {copy: extent for copy, extent in survey.reached.items() if redis.admits(extent)}
    if not (reached or refold):
        causes = "; ".join(map(str, survey.down.values()))
        raise UnavailableError(f"Redis must be filled, and no other store can be read. {causes}")
    archived = ArchivedLogs()
    if stores.archive in reached and stores.archive:
        archived = ArchivedLogs(stores.archive.archive)
        try:
            # A copy of the archive may have more files than its note of them says.
            listed, _ = await stores.archive.list_segments()
            reached[stores.archive] = union([reached[stores.archive], listed])
        except ArchiveError:
            if stores.database not in reached:
                raise
            archived.has_failed = True  # The database is enough to go on with.
        with suppress(ArchiveError):
            await restore_public_keys(store, stores.archive.archive)
    whole = union([redis, *reached.values()])
    # Without the database, only the archive's logs may show which games have ended.
    if redis.covers(whole) and not (refold or logs_due or stores.database in survey.down):
        return {}

    log.warning("recovery_started", store="Redis", sources=[copy.name for copy in reached])
    clock, has_names = asyncio.get_running_loop().time, stores.database in reached
    began_at = clock()
    with closing(Scratch()) as scratch:
        merge = Merge(stores, scratch, token, (await read_deployment(store)).now, archived)
        known = Extent() if refold else redis
        missing, has_gaps = await _gather(merge, redis, known, {stores.redis: redis, **reached})
        if stores.database and has_names and reached[stores.database].epochs:
            await _gather_personal_data(stores.database.database, scratch)
        await scratch.sort()
        in_doubt = await tournaments_in_doubt(store)
        await restore_accounts(merge)
        log.info("recovery_progress", restored="accounts")
        await restore_ratings(merge, ranking, in_doubt)
        log.info("recovery_progress", restored="ratings")
        await _restore_others(merge)
        await restore_cups(merge)
        await restore_games(merge)

        async def note_extent(epochs: Sequence[str], transaction: Transaction) -> None:
            for epoch in epochs:
                last = entry_id_of(whole.epochs[epoch])
                transaction.write("HSET", keys.JOURNAL_EXTENT, epoch, last)

        behind = [
            epoch for epoch, last in whole.epochs.items() if last > redis.epochs.get(epoch, 0)
        ]
        await merge.write_each(behind, note_extent)
    EVENTS_RESTORED.labels("redis").inc(missing)
    log.warning(
        "store_refilled", store="Redis", events=missing, seconds=round(clock() - began_at, 1)
    )
    # What a store that is down may have is read when it is back.
    outcome: dict[str, Arg] = {"last_recovery": token, "refold": "", "logs_due": ""}
    # A file that can never be read must not cause one recovery after another.
    if stores.archive in survey.down or (archived.has_failed and not logs_due):
        outcome["logs_due"] = 1
    if stores.archive and stores.archive in reached and reached[stores.archive].epochs:
        # Logs may have left Redis in the past that it had lost.
        outcome["archive"] = stores.archive.archive.url.encode(errors="surrogateescape")
    if has_gaps and not has_names:
        outcome["refold"] = 1
    if has_names or behind:
        outcome["names_due"] = "" if has_names else token
    return outcome


async def add_names(stores: Stores) -> None:
    """Give Redis the nicknames and `sub`s of a database that was down during the recovery."""
    assert stores.database
    store, survey = stores.store, await stores.survey([stores.database])
    due = await store.call("HGET", keys.DEPLOYMENT, "names_due")
    if survey.down or not due:
        return
    survey.refuse_foreign()
    if survey.redis_is_behind:
        await request_recovery(store)
        return
    with closing(Scratch()) as scratch:
        if survey.reached[stores.database].epochs:
            await _gather_personal_data(stores.database.database, scratch)
        await scratch.sort()
        now = (await read_deployment(store)).now
        await restore_accounts(Merge(stores, scratch, "", now, ArchivedLogs()))
    await set_fields_if(
        store, "names_due", due.decode(), {"names_due": "", "last_recovery": b"+" + due}
    )
    log.info("names_restored")


async def _gather(
    merge: Merge, redis: RedisExtent, known: Extent, sources: Sources
) -> tuple[int, bool]:
    """Put the whole journal in the scratch file.

    Return how many events Redis lacks, and whether there is a stretch that no source has.
    """
    clock, read, missing, has_gaps = asyncio.get_running_loop().time, 0, 0, False
    report_at = clock() + PROGRESS_SECONDS

    def add(events: list[tuple[int, Event]], folded_through: float) -> int:
        found = [(position, event, position > folded_through) for position, event in events]
        merge.scratch.add((*filed_under(each[1]), each) for each in found)
        merge.scratch.add(("actions", e[1]["id"], e) for e in found if e[2] and "action" in e[1])
        return sum(is_missing for _, _, is_missing in found)

    async for run in runs_beyond(Extent(), sources, skip_gaps=True):
        read, has_gaps = read + len(run.events), has_gaps or not run.events
        missing += add(run.events, known.epochs.get(run.epoch, 0))
        if clock() >= report_at:
            report_at = clock() + PROGRESS_SECONDS
            log.info("recovery_progress", events_read=read)
    async for events in events_after(merge.stores.store, redis.sealed_through):
        missing += add(events, float("inf") if known is redis else 0)
    return missing, has_gaps


async def _gather_personal_data(database: Database, scratch: Scratch) -> None:
    async def players_after(player: str) -> list[tuple[str, str | None, str | None]]:
        return await database.read(
            lambda sql: history.journal.personal_data(sql, player, PLAYERS_A_QUERY), seconds=30
        )

    last = ""
    while rows := await players_after(last):
        last = rows[-1][0]
        scratch.add(
            ("accounts", player, (0, {"type": PERSONAL_DATA, "names": names, "sub": sub}, False))
            for player, names, sub in rows
        )


async def _restore_others(merge: Merge) -> None:
    store = merge.stores.store
    words: ChangedWords = orjson.loads(
        await store.call("HGET", keys.CHANGED_WORDS, "words") or "{}"
    )

    async def fold(events: Sequence[Event], transaction: Transaction) -> None:
        for event in events:
            if event["type"] == "key_created" or event["type"] == "key_revoked":
                fold_key(transaction, event)
            elif event["type"] == "words_changed":
                fold_words(words, event)
            elif event["type"] == "start_noted":
                transaction.write("ZADD", keys.NOTED_STARTS, 0, event["start"])
            elif (
                event["type"] == "report_filed"
                or event["type"] == "report_moved"
                or event["type"] == "report_closed"
            ):
                await fold_report(transaction, event)

    async def list_actions(events: Sequence[Event], transaction: Transaction) -> None:
        for event in events:
            list_action(transaction, event)

    async def store_words(transaction: Transaction) -> None:
        if words:
            save_words(transaction, words)

    for topic, change in {"others": fold, "actions": list_actions}.items():
        groups = merge.groups(topic)
        await merge.write_each(
            (f.event for _, some in groups for f in some if f.is_missing), change
        )
    await merge.write(store_words)
