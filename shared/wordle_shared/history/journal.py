"""Queries on the database's copy of the journal, and on the personal data that stands beside it."""

from sqlalchemy import Connection, inspect, select

from wordle_shared.history import progress
from wordle_shared.history.tables import journal, players

EPOCH = "epoch:"
"""In the table `progress`, the last position of each epoch has a name that begins like this."""


def extent(sql: Connection) -> tuple[str, dict[str, int]]:
    """Return the deployment's id and each epoch's last position. A new database has neither."""
    if not inspect(sql).has_table(journal.name, sql.schema_for_object(journal)):
        return "", {}
    return extent_in(progress.read(sql))


def extent_in(saved: dict[str, str]) -> tuple[str, dict[str, int]]:
    epochs = {
        name.removeprefix(EPOCH): int(v) for name, v in saved.items() if name.startswith(EPOCH)
    }
    return saved.get("deployment", ""), epochs


def events_after(
    sql: Connection, epoch: str, after: int, limit: int
) -> tuple[int, list[tuple[int, str]]]:
    """Return the epoch's last position, and its next events with their positions."""
    last = int(progress.read(sql).get(EPOCH + epoch, 0))
    position = journal.c.position
    query = select(position, journal.c.event).where(journal.c.epoch == epoch)
    rows = sql.execute(
        query.where(position > after, position <= last).order_by(position).limit(limit)
    )
    return last, [(at, event) for at, event in rows]


def personal_data(
    sql: Connection, after: str, limit: int
) -> list[tuple[str, str | None, str | None]]:
    """Return the players' ids, names and `sub`s, in the order of ids. Erased ones have no names."""
    is_known = players.c.names.is_not(None) | players.c.erased
    query = select(players.c.id, players.c.names, players.c.sub).where(is_known)
    rows = sql.execute(query.where(players.c.id > after).order_by(players.c.id).limit(limit))
    return [(player, names, sub) for player, names, sub in rows]
