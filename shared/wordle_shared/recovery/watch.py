"""Notices that Redis is empty or has gone back in time, and has one process fill it."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random

import structlog
from prometheus_client import Gauge

from wordle_shared.errors import UserError
from wordle_shared.journal.copies import Copy, Extent
from wordle_shared.journal.in_redis import RedisExtent
from wordle_shared.journal.stores import ForeignStoreError, Stores, Survey
from wordle_shared.process.tasks import Tasks, Wakeup
from wordle_shared.protocol.ids import new_id
from wordle_shared.ratings.ranking import Ranking
from wordle_shared.recovery import filling
from wordle_shared.recovery.identity import (
    Identity,
    LostSecretsError,
    choose_identity,
    read_identity,
    read_secrets_file,
    write_secrets_file,
)
from wordle_shared.store import Arg, Listener, Script, UnavailableError, keys
from wordle_shared.store.deployment import (
    STORAGE_VERSION,
    being_filled,
    claim_turn,
    read_deployment,
    request_recovery,
    set_fields_if,
)

RECOVERING = Gauge("wordle_recovering", "1 while this process knows that Redis is not filled.")

LOOK_SECONDS = 1
WAIT_SECONDS = 0.2
"""The time between two looks while Redis is not filled."""
HOLD_MS = 4000
"""How long workers stay off their partitions after a recovery's last sign of life."""
DOUBT_SECONDS = 1
"""The longest that a worker waits for the stores to be compared. One of them may be hanging, or in
a Cluster the journal's shard may be down, and neither of those may stop the games."""
YIELD_SECONDS = 2
"""How long a process that lacks a store leaves a recovery to one that may have it."""

_HOLD = Script.load("hold_lease")

log = structlog.get_logger()


class Recovery:
    """Every process runs one. Those that can reach no other store only wait for the rest."""

    def __init__(
        self,
        stores: Stores,
        rng: Random,
        *,
        ranking: Ranking | None = None,
        partitions: int = 1,
        secrets_file: Path | None = None,
        is_alone: bool = True,
    ) -> None:
        """`is_alone` is false where other services may run in other processes."""
        self.is_filled = asyncio.Event()
        self._stores = stores
        self._store = stores.store
        self._rng = rng
        self._ranking = ranking
        self._partitions = partitions
        self._secrets_file = secrets_file
        self._yields = not is_alone and stores.database is None
        self._yields_until = 0.0
        self._identity = self._in_file = read_secrets_file(secrets_file) if secrets_file else None
        self._seen = Extent()
        """What Redis had at the last look."""
        self._has_copies = bool(stores.lasting)
        self._is_in_doubt = False
        """True from a lost connection until the stores have been compared."""
        self._awaits_a_store = False
        """True if, at the last look, a recovery had yet to read a store that was down."""
        self._down: set[Copy] = set()
        """The stores that did not answer this process when they were last compared."""
        self._gaps = 0
        self._times_gone_back = 0
        self._listener: Listener | None = None
        self._wakeup = Wakeup()
        self._last_warning = ""

    async def open(self, *, accept_lost_secrets: bool = False) -> None:
        """Settle whose Redis this is, and mark it for recovery if another store is ahead of it.

        This raises `UserError`, with nothing changed, for lost secrets or a stranger's store.
        """
        try:
            await self._compare_stores(accept_lost_secrets=accept_lost_secrets)
        except ForeignStoreError as error:
            raise UserError(f"{error}.") from None

    async def finish(self) -> None:
        """Return once Redis is filled, by this process or another."""
        while not await self.step():
            await asyncio.sleep(WAIT_SECONDS)

    async def keep_watch(self) -> None:
        listener = self._listener = self._store.listener(self._on_gap)
        listener.subscribe(keys.DEPLOYMENT, self._wakeup.set)
        tasks, asking = Tasks(), None
        try:
            while True:
                try:
                    await self.step()
                    if self._awaits_a_store and (asking is None or asking.done()):
                        # This is not awaited, because a store that hangs must not hold up the
                        # looks at Redis.
                        asking = tasks.spawn(self._recover_if_store_is_back())
                except (UnavailableError, UserError) as error:
                    if not self.is_filled.is_set() or isinstance(error, UserError):
                        self._warn("recovery_waiting", str(error))
                except Exception:
                    log.exception("recovery_failed")
                    await asyncio.sleep(5 * LOOK_SECONDS)
                is_calm = self.is_filled.is_set() and not self._is_in_doubt
                await self._wakeup.wait(LOOK_SECONDS if is_calm else WAIT_SECONDS)
        finally:
            await tasks.stop()
            await listener.close()

    async def check_if_in_doubt(self) -> int:
        """Mark an older Redis for recovery now, if the connection has been lost since last time.

        Without this, a revoked key would work from Redis's return until the next look.
        The returned number grows whenever Redis is found to have gone back.
        """
        if self._may_be_replaced():
            await self._has_gone_back(self._seen, await self._stores.redis.extent())
        return self._times_gone_back

    async def require_filled(self) -> None:
        """Raise `UnavailableError` if Redis is behind. If that is not known yet, wait to learn it.

        Without this, a worker would play on from an older backup until the next look.
        """
        clock = asyncio.get_running_loop().time
        give_up_at = clock() + DOUBT_SECONDS
        while self._may_be_replaced() and clock() < give_up_at:
            await asyncio.sleep(WAIT_SECONDS / 10)
        if not self.is_filled.is_set():
            raise being_filled()

    def _may_be_replaced(self) -> bool:
        return self._is_in_doubt or not (self._listener and self._listener.hears(keys.DEPLOYMENT))

    async def _has_gone_back(self, seen: Extent, redis: RedisExtent) -> bool:
        """Return whether Redis lacks what it had before, and if so mark it for recovery."""
        if has_gone_back := bool(self._stores.lasting and redis.ids and not redis.covers(seen)):
            self._times_gone_back += 1
            self.is_filled.clear()
            await request_recovery(self._store)
        return has_gone_back

    def _on_gap(self) -> None:
        """The connection was lost, so the Redis that answers now may be another."""
        self._is_in_doubt = True
        self._gaps += 1
        self._wakeup.set()

    async def step(self) -> bool:
        """Look at Redis, and do what is due. Return whether it is filled."""
        store, stores, gaps = self._store, self._stores, self._gaps
        redis, identity, has_copies, is_incomplete = await asyncio.gather(
            stores.redis.extent(),
            read_identity(store),
            store.call("EXISTS", keys.JOURNAL_COPIED),
            self._is_incomplete(),
        )
        self._has_copies |= bool(has_copies)
        self._awaits_a_store = is_incomplete or bool(redis.lacks_names and stores.database)
        if await self._has_gone_back(self._seen, redis):
            self._is_in_doubt = True
        self._seen = redis
        if not redis.is_filled:
            self.is_filled.clear()  # Workers must not play on while a store is slow to answer.
        is_unsettled = identity is None or identity != self._identity or identity.is_provisional
        if self._is_in_doubt or is_unsettled:
            try:
                await self._compare_stores(accept_lost_secrets=True)
            except ForeignStoreError as error:
                self._warn("foreign_store", str(error))
            redis = await stores.redis.extent()
            self._is_in_doubt = gaps != self._gaps
        elif identity:
            self._save_secrets(identity)
        if not redis.is_filled:
            self.is_filled.clear()
            RECOVERING.set(1)
            if not await self._take_turn():
                return False
        elif redis.lacks_names and stores.database and stores.database not in self._down:
            with suppress(UnavailableError):
                await filling.add_names(stores)
        self._yields_until = 0.0
        RECOVERING.set(0)
        self.is_filled.set()
        return True

    async def _compare_stores(self, *, accept_lost_secrets: bool) -> None:
        survey = await self._stores.survey()
        while not await self._settle_identity(survey, accept_lost_secrets):
            survey = await self._stores.survey()
        survey = replace(survey, redis=await self._stores.redis.extent())
        await self._recover_if_due(survey)
        survey.refuse_foreign()

    async def _recover_if_store_is_back(self) -> None:
        await self._recover_if_due(await self._stores.survey())

    async def _recover_if_due(self, survey: Survey) -> None:
        self._down = set(survey.down)
        can_complete = not survey.down and survey.redis.is_filled and await self._is_incomplete()
        if survey.redis_is_behind or can_complete:
            await request_recovery(self._store)

    async def _is_incomplete(self) -> bool:
        """Return whether the last recovery lacked a store, and this process could run it again."""
        due = await self._store.call("HMGET", keys.DEPLOYMENT, "refold", "logs_due")
        return any(due) and self._stores.database is not None

    async def _settle_identity(self, survey: Survey, accept_lost_secrets: bool) -> bool:
        """Return False if another process has changed the identity meanwhile."""
        store, stored = self._store, await read_identity(self._store)
        has_past = bool(survey.redis.epochs or await store.call("XLEN", keys.JOURNAL))
        pasts = {extent.deployment for extent in survey.reached.values() if extent.epochs}
        identity, lacks_secrets = choose_identity(
            stored, has_past, self._identity, pasts, Identity.new(self._rng)
        )
        if not accept_lost_secrets:
            replace(survey, redis=replace(survey.redis, ids=identity.ids)).refuse_foreign()
            if lacks_secrets:
                raise LostSecretsError(self._secrets_file)
        # An empty archive shows nothing, since it may be a disk that this process has not mounted.
        database = self._stores.database
        is_known = database in survey.reached or any(x.deployment for x in survey.reached.values())
        if is_known and not survey.down:
            identity = replace(identity, is_provisional=False)
        if identity != stored:
            # Whatever Redis lacks, the gate must be shut before it has a version and looks usable.
            is_old = identity.ids != (stored.ids if stored else ()) and bool(
                self._identity or pasts
            )
            fields: dict[str, Arg] = {**identity.fields(), "storage_version": STORAGE_VERSION}
            if stored is None:
                present = await store.call("HGET", keys.DEPLOYMENT, "partitions")
                fields["partitions"] = max(int(present or 0), self._partitions)
            if is_old and self._has_copies:
                fields["recovering"] = "due"
                if archive := self._stores.logs.archive:
                    # From now on this archive counts as down if it has no marker.
                    fields["archive"] = archive.url.encode(errors="surrogateescape")
            if not await set_fields_if(
                store, "ids", " ".join(stored.ids if stored else ()), fields
            ):
                return False
            if lacks_secrets:
                why = "A past has turned up whose secrets are lost, so its guests' tokens are void."
                log.warning("secrets_lost", why=why)
        self._identity = identity
        self._save_secrets(identity)
        return True

    def _save_secrets(self, identity: Identity) -> None:
        if (file := self._secrets_file) is None:
            return
        try:
            if identity != self._in_file or not file.exists():
                write_secrets_file(file, identity)
                self._in_file = identity
        except OSError as error:
            why = f"Cannot write {file}: {error.strerror}. Only Redis has them."
            self._warn("secrets_not_saved", why)

    async def _take_turn(self) -> bool:
        """Fill Redis unless another process is doing so, and return whether this one did."""
        store, token = self._store, new_id(self._rng)
        state, refold = await store.call("HMGET", keys.DEPLOYMENT, "recovering", "refold")
        if state == b"due":
            await self._hold_partitions(HOLD_MS)
        if not (self._stores.lasting or refold):
            self._warn("recovery_waiting", "A process with the database or the archive must run.")
            return False
        now = asyncio.get_running_loop().time()
        self._yields_until = self._yields_until or now + YIELD_SECONDS
        # A process that still lacks the awaited store would only cause one more recovery.
        yields = (self._yields and not refold) or (self._awaits_a_store and self._down)
        if yields and now < self._yields_until:
            return False
        if not await claim_turn(store, "recovering", token):
            return False

        async def keep_turn() -> None:
            while True:
                await asyncio.sleep(LOOK_SECONDS)
                with suppress(UnavailableError):
                    if await claim_turn(store, "recovering", token):
                        await self._hold_partitions(HOLD_MS)

        tasks = Tasks()
        tasks.spawn(keep_turn())
        try:
            await self._hold_partitions(HOLD_MS)
            outcome = await filling.fill(self._stores, token, self._ranking)
        except BaseException:
            await tasks.stop()
            with suppress(UnavailableError):  # Another process may reach what this one cannot.
                await set_fields_if(store, "recovering", token, {"recovering": "due"})
            raise
        await tasks.stop()
        await self._hold_partitions(0)
        is_done = await set_fields_if(store, "recovering", token, {**outcome, "recovering": ""})
        await store.call("SPUBLISH", keys.DEPLOYMENT, "")
        self._last_warning = ""
        return is_done

    async def _hold_partitions(self, milliseconds: int) -> None:
        """Keep workers from deciding anything on a state that is not yet the whole truth."""
        count = (await read_deployment(self._store)).partitions
        partitions = chain([keys.LOBBY, keys.RATING], map(keys.match, range(count)))
        await asyncio.gather(
            *(self._store.script(_HOLD, [each.lease], [milliseconds]) for each in partitions)
        )

    def _warn(self, event: str, why: str) -> None:
        if why != self._last_warning:
            self._last_warning = why
            log.warning(event, why=why)
