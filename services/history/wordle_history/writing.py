"""The statements that several tables share."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Insert, Table

from wordle_shared.history.engines import upsert

Row = dict[str, Any]
Write = Callable[[Connection], None]
"""A write runs on a database thread, in the transaction that also saves the journal's position."""


def put(
    sql: Connection, table: Table, rows: Sequence[Row], unless: ColumnElement[bool] | None = None
) -> None:
    """Insert rows, and replace any that have the same key. No two of `rows` may share a key.

    An existing row is left as it is if the condition `unless` is true of it.
    """
    if rows:
        sql.execute(_replacing(sql.dialect.name, table, tuple(rows[0]), unless), rows)


def add(sql: Connection, table: Table, rows: Sequence[Row], columns: Sequence[str]) -> None:
    """Insert rows. If a row's key is already there, add the values of `columns` to that row."""
    if rows:
        sql.execute(_adding(sql.dialect.name, table, tuple(columns)), rows)


@lru_cache
def _replacing(
    dialect: str, table: Table, columns: tuple[str, ...], unless: ColumnElement[bool] | None
) -> Insert:
    """These statements are kept, because building one takes longer than running it."""
    insert, key = upsert(dialect, table), table.primary_key
    new = {name: insert.excluded[name] for name in columns if name not in key.c}
    if not new:
        return insert.on_conflict_do_nothing()
    where = None if unless is None else ~unless
    return insert.on_conflict_do_update(index_elements=key, set_=new, where=where)


@lru_cache
def _adding(dialect: str, table: Table, columns: tuple[str, ...]) -> Insert:
    insert = upsert(dialect, table)
    sums = {name: table.c[name] + insert.excluded[name] for name in columns}
    return insert.on_conflict_do_update(index_elements=table.primary_key, set_=sums)
