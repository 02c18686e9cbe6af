"""A worker is one process's part in a service. It holds an even share of the partitions."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import Any

import structlog

from wordle_shared.process.tasks import Tasks, Wakeup
from wordle_shared.protocol.ids import new_id
from wordle_shared.runtime.lease import LEASE_MS, Lease
from wordle_shared.runtime.runner import RequireFilled, Runner
from wordle_shared.runtime.service import Service
from wordle_shared.store import Script, Store, UnavailableError, keys
from wordle_shared.store.deployment import read_deployment
from wordle_shared.store.keys import Partition, ServiceName

RENEW_SECONDS = 0.5
EAGER_RENEW_SECONDS = 0.1
"""The shorter interval of a worker that is waiting for another to let go of a partition."""
HANDOVER_SECONDS = 2

ServiceFactory = Callable[[Partition, int], Service[Any]]
"""Makes a partition's service, given the number of match partitions."""

_REGISTER = Script.load("register_worker")

log = structlog.get_logger()


def share_of(worker: str, workers: list[str], partitions: int) -> int:
    """Return how many partitions a worker should hold.

    The oldest workers get those that are left over, so a new standby takes nothing from them.
    """
    each, remainder = divmod(partitions, len(workers))
    return each + (sorted(workers).index(worker) < remainder)


class Worker:
    def __init__(
        self,
        store: Store,
        service: ServiceName,
        factory: ServiceFactory,
        rng: Random,
    ) -> None:
        self.service = service
        self.id = ""
        self.owned: dict[Partition, tuple[Runner, asyncio.Task[None]]] = {}
        self._store = store
        self._factory = factory
        self._rng = rng
        self._require_filled: RequireFilled | None = None
        self._listener = store.listener(self._rebuild)
        self._tasks = Tasks()
        self._renewals = Tasks()
        self._wakeup = Wakeup()
        self._match_partitions = 0
        self._share = 0
        self._balancing = asyncio.Lock()
        self._registered_at = float("-inf")

    @property
    def ready(self) -> bool:
        """Return whether the worker has reached Redis lately, and so is working or standing by."""
        age = asyncio.get_running_loop().time() - self._registered_at
        return age < LEASE_MS / 1000 and self._listener.hears(keys.workers(self.service))

    async def start(self, require_filled: RequireFilled | None = None) -> None:
        self._require_filled = require_filled
        self.id = f"{(await read_deployment(self._store)).now:013d}-{new_id(self._rng)}"
        with suppress(UnavailableError):
            await self._listener.subscribe(keys.workers(self.service), self._wakeup.set)
            await self._balance()
        self._renewals.spawn(self._keep_renewing())

    async def stop(self) -> None:
        """Commit the current batches, and hand every partition over."""
        with suppress(UnavailableError, TimeoutError):
            # A claim or a handover that was cut off half way would leave its lease to run out.
            async with asyncio.timeout(HANDOVER_SECONDS), self._balancing:
                await self._renewals.stop()
                await self._store.call("ZREM", keys.workers(self.service), self.id)
                await self._give_up(list(self.owned))
        await self._renewals.stop()
        await self._tasks.stop()
        await self._listener.close()

    async def _keep_renewing(self) -> None:
        while True:
            eager = len(self.owned) < self._share
            await self._wakeup.wait(EAGER_RENEW_SECONDS if eager else RENEW_SECONDS)
            # These are not awaited, so that a silent shard does not hold up the others' leases.
            for runner, _ in self.owned.values():
                self._renewals.spawn(self._renew(runner))
            self._renewals.spawn(self._balance())

    async def _renew(self, runner: Runner) -> None:
        if runner.lease.partition in self.owned and not await runner.lease.claim():
            runner.stop()

    async def _balance(self) -> None:
        count, workers = await self._store.script(
            _REGISTER, [keys.workers(self.service), keys.DEPLOYMENT], [self.id, LEASE_MS]
        )
        self._registered_at = asyncio.get_running_loop().time()
        if not count:
            return  # Redis has come back empty, and recovery has yet to set it up.
        if count != self._match_partitions:
            self._match_partitions = count
            if self.service != "match":
                self._rebuild()
        partitions = (
            [keys.match(number) for number in range(count)]
            if self.service == "match"
            else [Partition(self.service)]
        )
        self._share = share_of(self.id, [worker.decode() for worker in workers], len(partitions))
        if self._balancing.locked():
            return
        async with self._balancing:
            if len(self.owned) > self._share:
                await self._give_up(list(self.owned)[self._share :])
            elif len(self.owned) < self._share:
                await self._take([p for p in partitions if p not in self.owned])

    async def _take(self, partitions: list[Partition]) -> None:
        leases = [Lease(self._store, partition, self.id, self._rng) for partition in partitions]
        answers = await asyncio.gather(*(one.is_free() for one in leases), return_exceptions=True)
        free = [lease for lease, answer in zip(leases, answers, strict=True) if answer is True]
        # Workers that look for free partitions at the same moment should not all try the same ones.
        self._rng.shuffle(free)
        wanted = free[: max(self._share - len(self.owned), 0)]
        await asyncio.gather(*map(self._claim, wanted))

    async def _claim(self, lease: Lease) -> None:
        with suppress(UnavailableError):
            if not await lease.claim():
                return
            partition = lease.partition
            runner = Runner(
                self._store,
                self._listener,
                lease,
                lambda: self._factory(partition, self._match_partitions),
                self._require_filled,
            )
            self.owned[partition] = (runner, self._tasks.spawn(self._run(runner)))
            log.debug("partition_taken", partition=partition.name)

    async def _run(self, runner: Runner) -> None:
        try:
            await runner.run()
        finally:
            del self.owned[runner.lease.partition]
            log.debug("partition_left", partition=runner.lease.partition.name)
        # The lease is released even if this worker was deposed. A renewal may have won it back
        # since, and then nobody would be using it.
        await runner.lease.release()

    async def _give_up(self, partitions: list[Partition]) -> None:
        leaving = [self.owned[partition] for partition in partitions]
        for runner, _ in leaving:
            runner.stop()
        if leaving:
            await asyncio.wait([task for _, task in leaving])
        await self._store.call("SPUBLISH", keys.workers(self.service), "")

    def _rebuild(self) -> None:
        for runner, _ in self.owned.values():
            runner.rebuild()
