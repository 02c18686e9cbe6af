"""Reads a partition's inputs after its saved positions, and gives them their types."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any

from pydantic import ValidationError

from wordle_shared.runtime.inbox import (
    REPORT_PREFIX,
    HeardReport,
    Invalid,
    announced,
    messages_of,
    order_of,
    time_of,
)
from wordle_shared.runtime.lease import Lease, Saved
from wordle_shared.runtime.poison import Poisons
from wordle_shared.runtime.service import Batch, Input, Service
from wordle_shared.runtime.sources import BATCH_ENTRIES, Sources
from wordle_shared.store import Store

PROMPT_SECONDS = 0.1
"""If Redis takes longer than this to answer, the time in its answer is too old to go by."""
STALE_MS = 500
"""An answer that ends a silence, and then waits this long for a stalled process, is asked for
again. Its time would cut the outage short, and the rest might be too short to count as one."""
MAX_WAITING_REPORTS = 1024


class Reader:
    def __init__(
        self,
        store: Store,
        lease: Lease,
        service: Service[Any],
        saved: Saved,
        poisons: Poisons,
        wake: Callable[[], None],
    ) -> None:
        self.sources = Sources(store, lease.partition, service.sources, saved.positions, wake)
        self._lease = lease
        self._service = service
        self._poisons = poisons
        self._wake = wake
        self._inbox = lease.partition.inbox
        self._positions = saved.positions
        self._decided = saved.decided
        self._announcements: list[bytes] = []
        self._reports: deque[HeardReport] = deque(maxlen=MAX_WAITING_REPORTS)
        self._heard_at = max(lease.pulse, time_of(saved.positions[self._inbox]))
        self._time = asyncio.get_running_loop().time
        self._now = saved.now
        self._offset: float | None = None
        """Adding this to the process's clock gives the game's time or a little less, never more."""

    def on_announcement(self, message: bytes) -> None:
        """Take in a message from the inbox's channel: a new entry, or a gateway's report."""
        if message.startswith(REPORT_PREFIX):
            self._reports.append(HeardReport.parse(message))
        elif len(self._announcements) < BATCH_ENTRIES:
            self._announcements.append(message)
        self._wake()

    async def read(self) -> tuple[Batch[Any], list[Input[Invalid]], dict[str, bytes]]:
        """Return a batch, the invalid messages that were left out of it, and the new positions."""
        sources, sources_first = self.sources, self._service.sources_first
        # Read the sources first and the clock second, so that `now` is never earlier than an input.
        entries = {} if sources_first else await sources.read()
        shortcut = None if sources_first or entries else self._take_announced()
        now, read_to, commands = shortcut or await self._read_inbox()
        if sources_first:
            # These are read after the commands, so that they hold every result that the commands'
            # senders could have known of. They are then decided before the commands.
            entries = await sources.read(every=bool(commands))
        behind = any(len(read) == BATCH_ENTRIES for read in entries.values())
        if commands and not (behind and sources_first):
            entries[self._inbox] = commands

        moved = {stream: read[-1][0] for stream, read in entries.items()}
        self._positions.update(moved)
        last_entry_at = time_of(self._positions[self._inbox])
        drained = len(commands) < BATCH_ENTRIES and not behind
        read_to = max(read_to, last_entry_at) if drained else last_entry_at
        reports = self._take_reports(read_to)
        heard_before = self._heard_at
        self._heard_at = max(heard_before, last_entry_at, *(at for at, _ in reports))
        # A failover may set Redis's clock back a little, but the time of our decisions must never
        # go back.
        self._now = max(self._now, now, self._heard_at)
        inputs, invalid = self._parse(entries)
        batch = Batch(
            inputs,
            self._now,
            drained=drained,
            read_to=read_to,
            reports=reports,
            heard_before=heard_before,
            heard_at=self._heard_at,
            sick=sources.sick,
        )
        return batch, invalid, moved

    async def _read_inbox(self) -> tuple[int, int, list[Any]]:
        """Ask Redis. Return the game's time, the batch's `read_to`, and the inbox's new entries."""
        self._announcements.clear()
        asked_at = self._time()
        now, entries = await self._lease.read(self._positions[self._inbox], BATCH_ENTRIES)
        age = 0 if self._offset is None else self._time() * 1000 + self._offset - now
        if age > STALE_MS and now - self._heard_at > STALE_MS:
            self._offset = None
            return await self._read_inbox()
        # A clock that was set by a late answer would run behind, and make an outage seem shorter.
        is_prompt = self._time() - asked_at <= PROMPT_SECONDS
        self._offset = now - self._time() * 1000 if is_prompt else None
        return now, now, entries

    def _take_announced(self) -> tuple[int, int, list[Any]] | None:
        """Return what `_read_inbox` would, but from the channel's messages, which saves a trip.

        Return None if the messages hold nothing new, or if one may have been lost. Each message
        names the entry before it, so a lost one leaves a gap that can be seen.
        """
        messages, self._announcements = self._announcements, []
        if len(messages) == BATCH_ENTRIES or self._offset is None or not all(messages):
            return None
        position, entries = self._positions[self._inbox], []
        for previous, entry in map(announced, messages):
            if previous == position:
                position = entry[0]
                entries.append(entry)
            elif order_of(entry[0]) > order_of(position):
                return None
        read_to = time_of(position)
        for report in self._reports:
            if order_of(report.follows) > order_of(position):
                return None
            read_to = max(read_to, report.at)
        if not (entries or self._reports):
            return None
        return int(self._time() * 1000 + self._offset), read_to, entries

    def _take_reports(self, read_to: int) -> list[tuple[int, Any]]:
        """Return the reports up to a time. Later ones wait, so that none overtakes a command."""
        taken = []
        while self._reports and self._reports[0].at <= read_to:
            report = self._reports.popleft()
            taken.append((report.at, report.fields))
        return taken

    def _parse(
        self, entries: dict[str, list[Any]]
    ) -> tuple[list[Input[Any]], list[Input[Invalid]]]:
        inputs: list[Input[Any]] = []
        invalid: list[Input[Invalid]] = []
        for stream, read in entries.items():
            decided = self._decided.get(stream)
            for entry in read:
                at = time_of(entry[0])
                for fields, origin in messages_of(stream, entry):
                    try:
                        message = self._service.parser.validate_python(fields)
                    except ValidationError as error:
                        invalid.append(Input(Invalid.model_validate(fields), at, origin))
                        self._poisons.add(invalid[-1], error)
                        continue
                    if decided is None or (*order_of(entry[0]), origin.place) > decided:
                        inputs.append(Input(message, at, origin))
        return inputs, invalid
