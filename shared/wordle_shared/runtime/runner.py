"""The loop over one partition: rebuild, then read, decide and commit until told to stop."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import chain
from typing import Any

import structlog

from wordle_shared.process import metrics
from wordle_shared.process.slow_log import SLOW_SECONDS, SlowLog
from wordle_shared.process.tasks import Tasks, Wakeup
from wordle_shared.process.tracing import tracer_of
from wordle_shared.protocol.refusal import Refusal, unavailable
from wordle_shared.runtime.batch_trace import BatchTrace
from wordle_shared.runtime.commit import Commit
from wordle_shared.runtime.inbox import Invalid, Origin, time_of
from wordle_shared.runtime.lease import DeposedError, DivergedError, Lease, position_field
from wordle_shared.runtime.poison import PoisonError, Poisons
from wordle_shared.runtime.reader import Reader
from wordle_shared.runtime.service import Batch, Input, Service
from wordle_shared.store import Listener, Store, UnavailableError, keys
from wordle_shared.store.keys import Partition

RETRY_SECONDS = 0.1
TIDY_MS = 10_000
KEEP_READ_MS = 60_000
"""An entry of an output stream stays for this long even after all its readers have read it. A
reader that loses its last commits in a failover has to read it again."""

RequireFilled = Callable[[], Awaitable[None]]
"""Raises `UnavailableError` if Redis lacks something that the other stores have."""

_NO_TRACE = nullcontext()

log = structlog.get_logger()


class Runner:
    def __init__(
        self,
        store: Store,
        listener: Listener,
        lease: Lease,
        make_service: Callable[[], Service[Any]],
        require_filled: RequireFilled | None,
    ) -> None:
        self.lease = lease
        self.service: Service[Any] | None = None
        self._partition = lease.partition
        self._lag = metrics.STREAM_LAG_SECONDS.labels(lease.partition.service)
        self._store = store
        self._listener = listener
        self._make_service = make_service
        self._require_filled = require_filled
        self._poisons = Poisons()
        tracer = tracer_of(lease.partition.service)
        self._trace = BatchTrace(tracer, lease.partition, self._decide) if tracer else None
        self._slow_log = SlowLog("slow_batch")
        self._wakeup = Wakeup()
        self._tasks = Tasks()
        self._channels: list[str] = []
        self._stopping = False
        self._stale = False

    def stop(self) -> None:
        """Make `run` return once the current batch is committed."""
        self._stopping = True
        self._wakeup.set()

    def wake(self) -> None:
        self._wakeup.set()

    def rebuild(self) -> None:
        self._stale = True
        self._wakeup.set()

    async def run(self) -> None:
        try:
            while not self._stopping:
                try:
                    await self._serve()
                except DeposedError:
                    return
                except (DivergedError, PoisonError):
                    continue
                except UnavailableError:
                    await asyncio.sleep(RETRY_SECONDS)
                except Exception:
                    log.exception("partition_failed", partition=self._partition.name)
                    await asyncio.sleep(10 * RETRY_SECONDS)
        finally:
            for channel in self._channels:
                self._listener.unsubscribe(channel)
            await self._tasks.stop()

    async def _serve(self) -> None:
        self._stale = False
        service = self.service = self._make_service()
        self._channels = [self._partition.inbox, *service.sources]
        saved = await self.lease.open(self._channels)
        if self._require_filled:
            # A Redis from an older backup lacks the last commit, and so always leads to a rebuild.
            await self._require_filled()
        reader = Reader(self._store, self.lease, service, saved, self._poisons, self.wake)
        for stream in service.sources:
            # This is not awaited, because the stream's shard may not be answering. The stream is
            # read as soon as Redis has confirmed the subscription.
            on_entry = partial(self._on_new_entry, reader, stream)
            self._listener.subscribe(stream, on_entry).add_done_callback(on_entry)
        await self._listener.subscribe(self._partition.inbox, reader.on_announcement)
        await service.recover(saved.now)

        clock = asyncio.get_running_loop().time
        tidy_at = saved.now + TIDY_MS
        while not (self._stopping or self._stale):
            batch, invalid, moved = await reader.read()
            read_at = clock()
            with self._trace or _NO_TRACE:
                await self._step(service, batch, invalid, moved)
            if batch.now >= tidy_at:
                tidy_at = batch.now + TIDY_MS
                for stream, readers in service.outputs.items():
                    self._tasks.spawn(self._trim(stream, readers, batch.now))
                # Pub/sub messages can be lost, so the sources are also read on a timer.
                reader.sources.note(*service.sources)
            if batch.drained:
                wake_at = min(service.wake_at() or tidy_at, tidy_at)
                await self._wakeup.wait((wake_at - batch.now + 1) / 1000 - (clock() - read_at))

    def _on_new_entry(self, reader: Reader, stream: str, _: object) -> None:
        reader.sources.note(stream)
        self.wake()

    async def _step(
        self,
        service: Service[Any],
        batch: Batch[Any],
        invalid: list[Input[Invalid]],
        moved: dict[str, bytes],
    ) -> None:
        began = time.monotonic()
        await self._prepare(service, batch.inputs)
        fetched = time.monotonic()
        commit = Commit(self._partition)
        decide = self._trace.decide if self._trace else self._decide
        decided: dict[str, Origin] = {}
        committing = 0.0
        for item in chain(service.agenda(batch, commit), invalid):
            decide(service, item, batch.now, commit)
            if item.origin and not isinstance(item.message, Invalid):
                decided[item.origin.stream] = item.origin
            if commit.is_full:
                committing += await self._commit(commit, {}, decided.values())
        service.conclude(commit)
        if self._partition.inbox in moved:
            commit.write("XTRIM", self._partition.inbox, "MINID", moved[self._partition.inbox])
        committing += await self._commit(commit, moved)
        self._poisons.errors.clear()
        self.lease.pulse = batch.heard_at
        if commit.wants_reports:
            self._store.call("SPUBLISH", keys.REPORT_REQUESTS, self._partition.name)
        if batch.inputs:
            self._measure(batch, fetched - began, time.monotonic() - fetched, committing)

    async def _commit(
        self, commit: Commit, moved: dict[str, bytes], decided: Iterable[Origin] = ()
    ) -> float:
        """Store what has been decided so far, and return the seconds that it took."""
        began = time.monotonic()
        await self.lease.commit(commit, moved, decided)
        seconds = time.monotonic() - began
        if self._trace:
            self._trace.note_committed(seconds)
        return seconds

    def _measure(
        self, batch: Batch[Any], fetching: float, after_fetching: float, committing: float
    ) -> None:
        waited = max(batch.now - batch.inputs[0].at, 0) / 1000
        self._lag.observe(waited)
        if waited + fetching + after_fetching > SLOW_SECONDS:
            deciding = after_fetching - committing
            parts = {"waited": waited, "fetch": fetching, "decide": deciding, "commit": committing}
            self._slow_log.write(parts, partition=self._partition.name, inputs=len(batch.inputs))

    async def _prepare(self, service: Service[Any], inputs: list[Input[Any]]) -> None:
        async def guarded(item: Input[Any], fetching: Awaitable[None]) -> None:
            try:
                await fetching
            except UnavailableError:
                raise
            except Exception as error:
                self._poisons.add(item, error)

        fetches = [
            guarded(item, work) for item in inputs if (work := service.prepare(item.message))
        ]
        if fetches:
            await asyncio.gather(*fetches)
            if self._trace:
                self._trace.note_fetched()

    def _decide(self, service: Service[Any], item: Input[Any], now: int, commit: Commit) -> None:
        reply: object
        if self._poisons.errors and item in self._poisons:
            self._poisons.set_aside(item, self._partition, commit)
            service.contain(item.message, now, commit)
            reply = unavailable().problem
        else:
            try:
                reply = service.decide(item, now, commit)
            except Refusal as refusal:
                reply = refusal.problem
            except Exception as error:
                self._poisons.add(item, error)
                raise PoisonError from error
        if (origin := item.origin) and origin.gateway and origin.ref is not None:
            commit.reply(origin.gateway, origin.ref, reply)

    async def _trim(self, stream: str, readers: Sequence[Partition], now: int) -> None:
        field = position_field(stream)
        positions = await asyncio.gather(
            *(self._store.call("HGET", r.lease, field) for r in readers)
        )
        if all(positions):
            oldest = min(now - KEEP_READ_MS, *map(time_of, positions))
            await self._store.call("XTRIM", stream, "MINID", max(oldest, 0))
