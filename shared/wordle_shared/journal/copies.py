"""How far a store has the journal, and how one that is behind reads on from the others.

An event's position is the id of its entry in Redis's stream, as one number. That alone would
mislead once Redis has gone back in time and written on, so positions count within an epoch. An
epoch is a stretch of the stream that one process has seen grow without a break. A store knows its
last position in each epoch, and lacks something exactly if another store has a later one.
"""

from collections.abc import AsyncIterator, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import structlog

from wordle_shared.journal.events import Event

RUN_EVENTS = 1000
"""The most events that are read at a time."""

log = structlog.get_logger()


def position_of(entry_id: bytes) -> int:
    milliseconds, sequence = map(int, entry_id.split(b"-"))
    return position_at(milliseconds) + sequence


def position_at(milliseconds: int) -> int:
    return milliseconds << 20


def time_at(position: int) -> int:
    return position >> 20


def entry_id_of(position: int) -> str:
    return f"{time_at(position)}-{position - position_at(time_at(position))}"


@dataclass(frozen=True)
class Extent:
    """What a store has of the journal."""

    deployment: str = ""
    epochs: Mapping[str, int] = field(default_factory=dict)
    """The last position of each epoch. The names of epochs sort by their start."""

    def covers(self, other: "Extent") -> bool:
        return all(self.epochs.get(epoch, 0) >= last for epoch, last in other.epochs.items())


class Run(NamedTuple):
    """All events of an epoch that are after one position, up to and including another."""

    epoch: str
    after: int
    """0 at the start of the epoch."""
    through: int
    events: list[tuple[int, Event]]

    def beyond(self, position: int) -> "Run":
        return Run(self.epoch, position, self.through, [e for e in self.events if e[0] > position])

    def count_through(self, position: int) -> int:
        return sum(at <= position for at, _ in self.events)


class Copy(Protocol):
    """One store's copy of the journal. While the store is down, calls raise `UnavailableError`."""

    name: str

    async def extent(self) -> Extent: ...

    def runs(self, epoch: str, after: int) -> AsyncIterator[Run]:
        """Yield what the store has after this position, in order. There may be gaps."""


Sources = Mapping[Copy, Extent]
"""The copies that could be reached, with the one that is cheapest to read first."""


def union(extents: Iterable[Extent]) -> Extent:
    epochs: dict[str, int] = {}
    for extent in extents:
        for epoch, last in extent.epochs.items():
            epochs[epoch] = max(last, epochs.get(epoch, 0))
    return Extent(epochs=epochs)


async def runs_beyond(known: Extent, sources: Sources, *, skip_gaps: bool) -> AsyncIterator[Run]:
    """Yield what the sources have and `known` does not, oldest epoch first."""
    for epoch, last in sorted(union(sources.values()).epochs.items()):
        after = known.epochs.get(epoch, 0)
        async for run in runs_between(epoch, after, last, sources, skip_gaps=skip_gaps):
            yield run


async def runs_between(
    epoch: str, after: int, last: int, sources: Sources, *, skip_gaps: bool
) -> AsyncIterator[Run]:
    """Yield runs that each begin where the one before ended, from whichever source has them.

    At a stretch that no source has, this stops. With `skip_gaps` it yields an empty run for it.
    """
    while after < last:
        began_at, gap_ends_at = after, last
        for copy, extent in sources.items():
            # The archive may have more files than its extent says, so it is asked before any
            # event is given up.
            if after >= extent.epochs.get(epoch, 0) and not skip_gaps:
                continue
            async for run in copy.runs(epoch, after):
                if run.after > after:
                    gap_ends_at = min(gap_ends_at, run.after)
                    break
                yield run.beyond(after)
                if (after := run.through) >= last:
                    return
        if after == began_at:
            if not skip_gaps:
                return
            log.warning("journal_events_lost", epoch=epoch, after=after, through=gap_ends_at)
            yield Run(epoch, after, gap_ends_at, [])
            after = gap_ends_at
