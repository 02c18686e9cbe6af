"""Reads a partition's inputs after its saved positions, when their doorbells have rung."""

import asyncio
from typing import Any

from wordle_shared.runtime.inbox import inputs_of, time_of
from wordle_shared.runtime.lease import Lease, Saved
from wordle_shared.runtime.service import Batch, Input, Service
from wordle_shared.store import Store

BATCH_ENTRIES = 256


class Reader:
    def __init__(self, store: Store, lease: Lease, service: Service, saved: Saved) -> None:
        self._store = store
        self._lease = lease
        self._service = service
        self._inbox = lease.partition.inbox
        self._positions = saved.positions
        self._now = saved.now
        self.rung = set(service.sources)
        """The sources that may have more."""

    async def read(self) -> tuple[Batch, dict[str, bytes]]:
        """A batch, and the positions that it moved."""
        heard_before = time_of(self._positions[self._inbox])
        # Read before the time is, no entry is decided at a time before it was written.
        early = self.rung and not self._service.sources_first
        entries = await self._read_sources() if early else {}
        now, commands = await self._lease.read(self._positions[self._inbox], BATCH_ENTRIES)
        if self._service.sources_first:
            if commands:
                # Read after the commands, they hold every result that a sender could have known of.
                self.rung.update(self._service.sources)
            entries = await self._read_sources() if self.rung else {}
        behind = [stream for stream, read in entries.items() if len(read) == BATCH_ENTRIES]
        self.rung.update(behind)
        if behind and self._service.sources_first:
            commands = []
        if commands:
            entries[self._inbox] = commands

        inputs: list[Input] = []
        moved = {}
        for stream, read in entries.items():
            moved[stream] = read[-1][0]
            for entry in read:
                inputs += inputs_of(stream, entry)
        self._positions.update(moved)
        heard_at = time_of(self._positions[self._inbox])
        # A failover may set the clock back; decisions never go back with it.
        self._now = max(self._now, now, heard_at)
        drained = len(commands) < BATCH_ENTRIES and not behind
        batch = Batch(inputs, self._now, drained, heard_at, heard_before if commands else None)
        return batch, moved

    async def _read_sources(self) -> dict[str, list[Any]]:
        streams = sorted(self.rung)
        self.rung.clear()
        replies = await asyncio.gather(
            *(
                self._store.call(
                    "XRANGE", stream, b"(" + self._positions[stream], "+", "COUNT", BATCH_ENTRIES
                )
                for stream in streams
            )
        )
        return {stream: read for stream, read in zip(streams, replies, strict=True) if read}
