"""The one rule for giving time back: a clock does not run while our trouble keeps a player from it.

`time_owed` is a pure function. `attendance.py` keeps the record that it reads, and applies its
answer. docs/rules.md says the same for players.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple, get_args

from wordle_shared.game.clocks import first_deadline
from wordle_shared.game.liveness import Ending, Liveness, Span
from wordle_shared.game.tournament import Tournament

RETURN_MS = 10_000
"""How long a player gets to come back, once it is possible to connect again."""
MIN_EXTENSION_MS = 100
"""A shorter extension is not worth an event, unless a turn would run out without it."""

Cause = Literal["stopped", "gateway_lost", "proxy_lost", "backlog"]
"""Time that was lost to several causes at once is put down to the first of them that has any
allowance left. So the small allowance for a backlog is kept for when nothing else applies."""

LostTime = tuple[int, int, Cause]
"""A start, an end and a cause."""

ALLOWANCE_MS: dict[Cause, int] = {"proxy_lost": 120_000, "backlog": 60_000}
"""The most that one tournament gets back for the causes that players could bring about."""


@dataclass(frozen=True, slots=True)
class Away:
    """A player who has no socket."""

    since: int
    ending: Ending
    excused: Span | None = None
    """The time during which the absence is our fault, because a gateway or a proxy was lost."""


@dataclass(slots=True)
class AttendanceRecord:
    """Where a tournament's humans are, and how much time it has been given back.

    The record is stored, so that the next worker can go on from it.
    """

    gateways: dict[str, list[str]] = field(default_factory=dict)
    """For each connected player, the gateways at which they have a socket."""
    away: dict[str, Away] = field(default_factory=dict)
    """The players who have no socket."""
    given_until: int = 0
    """The end of the latest time that was given back. It may lie a little in the future."""
    stopped_until: int = 0
    """The end of the latest outage of the whole partition that was given back."""
    spent_ms: dict[Cause, int] = field(default_factory=dict)
    """How much has been given back for each cause."""


class Owed(NamedTuple):
    ms: int
    until: int
    """The end of the lost time that this makes up for."""
    by_cause: dict[Cause, int]


def time_owed(
    tournament: Tournament,
    record: AttendanceRecord,
    liveness: Liveness,
    now: int,
    *,
    ahead_ms: int = 0,
    must_decide: bool = False,
) -> Owed | None:
    """Return by how much the tournament's clocks must be extended, if at all.

    Time that was lost to several causes at once counts once. Trouble that still goes on is counted
    `ahead_ms` into the future, so that a long wait does not fill the log with tiny extensions.
    `must_decide` is for a caller who cannot wait to learn whether an overdue turn was lost to
    trouble. That turn then gets the benefit of the doubt.
    """
    by_cause: dict[Cause, int] = {}
    counted_until = 0
    lost_times = _lost_times(tournament, record, liveness)
    for start, end, cause in _in_pieces(list(lost_times), until=now + ahead_ms):
        start = max(start, counted_until)
        lost_ms = end - start
        if cause in ALLOWANCE_MS:
            spent_ms = record.spent_ms.get(cause, 0) + by_cause.get(cause, 0)
            lost_ms = min(lost_ms, ALLOWANCE_MS[cause] - spent_ms)
        if lost_ms > 0:
            by_cause[cause] = by_cause.get(cause, 0) + lost_ms
            counted_until = start + lost_ms

    total_ms, overdue_ms = sum(by_cause.values()), now + 1 - first_deadline(tournament)
    if total_ms < MIN_EXTENSION_MS and not (overdue_ms > 0 and (total_ms or must_decide)):
        return None
    # A turn may be overdue because its skip was waiting for a report. The extension is made long
    # enough for that turn to run again.
    return Owed(max(total_ms, overdue_ms), counted_until, by_cause)


def _in_pieces(lost_times: list[LostTime], until: int) -> Iterator[LostTime]:
    """Cut the times wherever one begins or ends, and yield each piece once for each of its causes.

    The pieces come in order of time, and a piece's causes in the order of `Cause`.
    """
    moments = {min(moment, until) for start, end, _ in lost_times for moment in (start, end)}
    for start, end in pairwise(sorted(moments)):
        causes = {cause for first, last, cause in lost_times if first <= start and end <= last}
        for cause in sorted(causes, key=get_args(Cause).index):
            yield start, end, cause


def _lost_times(
    tournament: Tournament, record: AttendanceRecord, liveness: Liveness
) -> Iterator[LostTime]:
    """Yield each time that was lost and has not been given back."""
    if outage := liveness.outage:
        start = max(outage.start, tournament.started_at, record.stopped_until)
        yield start, outage.end, "stopped"
    for duel in tournament.duels:
        if duel.next and (away := record.away.get(duel.next["player"])):
            deadline = duel.next["deadline"]
            owed_from = max(deadline - tournament.rules["turn_ms"], record.given_until)
            for span, cause in _hindrances(away, liveness):
                if (start := max(span.start, owed_from)) < deadline:
                    yield start, span.end, cause


def _hindrances(away: Away, liveness: Liveness) -> Iterator[tuple[Span, Cause]]:
    """Yield the times in which a player without a socket could not have got one."""
    if away.excused:
        yield away.excused, "proxy_lost" if away.ending == "proxy_lost" else "gateway_lost"
    yield Span(max(liveness.behind.start, away.since), liveness.behind.end), "backlog"
