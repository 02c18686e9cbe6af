"""How far the history service has come."""

from zoneinfo import ZoneInfo

from sqlalchemy import Connection, select

from wordle_shared.history.tables import progress

PARTIAL = "partial"
"""A row of this name says that the database has lost some of the past, and is being refilled."""

_ALL = select(progress)
_PARTIAL = select(progress.c.name).where(progress.c.name == PARTIAL)


def is_partial(sql: Connection) -> bool:
    return sql.scalar(_PARTIAL) is not None


def read(sql: Connection) -> dict[str, str]:
    return {row.name: row.value for row in sql.execute(_ALL)}


def time_zone(sql: Connection) -> ZoneInfo:
    """Return the time zone that the database has saved.

    All writers use it, so that processes with different settings never mix two zones.
    """
    return ZoneInfo(read(sql)["time_zone"])
