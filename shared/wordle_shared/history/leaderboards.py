"""Queries on a period's leaderboard. As in Redis, equal scores are in falling order of id."""

from typing import NamedTuple

from sqlalchemy import Connection, Integer, bindparam, func, literal, select, tuple_

from wordle_shared.history.tables import points

Place = tuple[int, str]
"""A row's points and player."""

_PLACE = tuple_(points.c.points, points.c.player)
_BOARD = (points.c.period == bindparam("period")) & points.c.ranked
_BEST_FIRST = (
    select(points.c.points, points.c.player, points.c.tournaments)
    .where(_BOARD)
    .order_by(points.c.points.desc(), points.c.player.desc())
    .limit(bindparam("limit", type_=Integer))
)


class Row(NamedTuple):
    points: int
    player: str
    tournaments: int
    rank: int


def page(sql: Connection, period: str, limit: int, after: Place | None) -> list[Row]:
    query = _BEST_FIRST.where(tuple_(*map(literal, after)) > _PLACE) if after else _BEST_FIRST
    rows = sql.execute(query, {"period": period, "limit": limit}).all()
    if not rows:
        return []
    top = rows[0].points
    above, level = 0, sum(row.points == top for row in rows)
    if after:  # Only a later page has rows before it, which must be counted.
        count, board = select(func.count()).where(_BOARD), {"period": period}
        above = sql.scalar(count.where(points.c.points > top), board) or 0
        level = sql.scalar(count.where(points.c.points == top), board) or 0
    ranks = {top: above + 1}
    for rank, row in enumerate([row for row in rows if row.points < top], above + level + 1):
        ranks.setdefault(row.points, rank)
    return [Row(row.points, row.player, row.tournaments, ranks[row.points]) for row in rows]


def place_above(sql: Connection, period: str, player: str, distance: int) -> Place | None:
    """Return the row `distance` places above the player's, or None if either is missing."""
    board = {"period": period}
    own = sql.scalar(select(points.c.points).where(_BOARD, points.c.player == player), board)
    if own is None:
        return None
    higher = select(points.c.points, points.c.player).where(
        _BOARD, tuple_(literal(own), literal(player)) < _PLACE
    )
    nearest_first = higher.order_by(points.c.points, points.c.player)
    row = sql.execute(nearest_first.offset(distance - 1).limit(1), board).first()
    return (row.points, row.player) if row else None
