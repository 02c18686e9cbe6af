"""Who played on which day: the tables `days` and `player_days`, and `players.first_played_at`.

A tournament belongs to the day on which it finished. Tournaments may be counted in any order,
since a refill finds old logs after newer ones.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import groupby
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from wordle_history.writing import add
from wordle_shared.history.periods import RETURNS, periods_at
from wordle_shared.history.tables import days, player_days, players, seats, tournaments

Counts = Counter[tuple[str, str]]
"""What to add to the table `days`, by day and column."""

_COLUMNS = [column.name for column in days.c if not column.primary_key]
_TOURNAMENTS_BY_DAY = select(tournaments.c.day, func.count()).group_by(tournaments.c.day)
_SEATS_BY_DAY = (
    select(seats.c.player, tournaments.c.day, func.count())
    .join_from(tournaments, seats, seats.c.tournament == tournaments.c.id)
    .where(~seats.c.bot)
    .group_by(seats.c.player, tournaments.c.day)
)
_FIRST_START = (
    select(tournaments.c.started_at)
    .join_from(seats, tournaments, seats.c.tournament == tournaments.c.id)
    .where(seats.c.player == players.c.id)
    .order_by(seats.c.finished_at, seats.c.tournament)
    .limit(1)
    .scalar_subquery()
)
_NOTE_FIRST_OF_ALL = (
    update(players)
    .where(players.c.first_played_at.is_distinct_from(_FIRST_START))
    .values(first_played_at=_FIRST_START)
)
_NOTE_FIRST_OF_SOME = _NOTE_FIRST_OF_ALL.where(players.c.id.in_(bindparam("ids")))


def count(sql: Connection, ids: Collection[str], sign: int) -> None:
    """Add the rows of these tournaments to the sums, or with a `sign` of -1 take them out."""
    chosen = tournaments.c.id.in_(ids)
    seated = sql.execute(_SEATS_BY_DAY.where(chosen)).all()
    played: dict[str, Counter[str]] = {player: Counter() for player, _, _ in seated}
    for player, day, times in sql.execute(
        select(player_days).where(player_days.c.player.in_(played))
    ):
        played[player][day] = times

    counts = _tournament_counts(sql.execute(_TOURNAMENTS_BY_DAY.where(chosen)), sign)
    for player, day, times in seated:
        before = set(played[player])
        played[player] += Counter({day: sign * times})  # This drops a day that falls to 0.
        if played[player].keys() != before:
            counts.subtract(_counts_of_player(before))
            counts.update(_counts_of_player(played[player]))
    rows = [{"player": p, "day": day, "tournaments": sign * times} for p, day, times in seated]
    add(sql, player_days, rows, ["tournaments"])
    _add_to_days(sql, counts)
    if sign < 0:
        theirs = player_days.c.player.in_(played)
        sql.execute(delete(player_days).where(theirs, player_days.c.tournaments == 0))
        sql.execute(delete(days).where(days.c.tournaments == 0))


def count_afresh(sql: Connection, zone: tzinfo) -> None:
    """Work every day out again from `tournaments` and `seats`."""
    _name_days(sql, zone)
    sql.execute(delete(days))
    sql.execute(delete(player_days))
    sql.execute(insert(player_days).from_select(list(player_days.c), _SEATS_BY_DAY))
    counts = _tournament_counts(sql.execute(_TOURNAMENTS_BY_DAY), 1)
    by_player = select(player_days.c.player, player_days.c.day).order_by(player_days.c.player)
    rows = sql.execute(by_player.execution_options(yield_per=5000))
    for _, own in groupby(rows, itemgetter(0)):
        counts.update(_counts_of_player({day for _, day in own}))
    _add_to_days(sql, counts)
    sql.execute(_NOTE_FIRST_OF_ALL)


def note_first_tournaments(sql: Connection, among: Collection[str]) -> None:
    """Bring `first_played_at` up to date for these players."""
    sql.execute(_NOTE_FIRST_OF_SOME, {"ids": list(among)})


def _tournament_counts(by_day: Iterable[Any], sign: int) -> Counts:
    return Counter({(day, "tournaments"): sign * number for day, number in by_day})


def _counts_of_player(played: Collection[str]) -> list[tuple[str, str]]:
    """Return the cells of the table `days` that count a player who played on these days.

    Each cell is given as its day and its column.
    """
    if not played:
        return []
    first = min(played)
    returns = [
        (first, column)
        for column, later in RETURNS.items()
        if (date.fromisoformat(first) + later).isoformat() in played
    ]
    return [*((day, "players") for day in played), (first, "new_players"), *returns]


def _add_to_days(sql: Connection, counts: Counts) -> None:
    changed = {day for (day, _), change in counts.items() if change}
    rows = [{"day": day, **{name: counts[day, name] for name in _COLUMNS}} for day in changed]
    add(sql, days, rows, _COLUMNS)


def _name_days(sql: Connection, zone: tzinfo) -> None:
    finished_at, until = tournaments.c.finished_at, 0
    while (at := sql.scalar(select(func.min(finished_at)).where(finished_at >= until))) is not None:
        day = periods_at(at, zone).day
        midnight = datetime.combine(date.fromisoformat(day) + timedelta(days=1), time(), zone)
        until = max(int(midnight.timestamp()) * 1000, at + 1)
        during, is_wrong = (
            finished_at.between(at, until - 1),
            tournaments.c.day.is_distinct_from(day),
        )
        sql.execute(update(tournaments).where(during, is_wrong).values(day=day))
