"""The table `players`, which is a copy of the accounts in Redis with their personal data."""

from collections.abc import AsyncIterator, Iterable
from functools import partial

from sqlalchemy import Connection, bindparam, delete, exists, literal_column, select, update

from wordle_history.days import note_first_tournaments
from wordle_history.writing import Row, Write, put
from wordle_shared.accounts.account import Account, write_names
from wordle_shared.accounts.players import Players
from wordle_shared.accounts.records import GUEST_SECONDS
from wordle_shared.history.engines import purge_old_rows
from wordle_shared.history.moderation import folded
from wordle_shared.history.tables import players, points, seats
from wordle_shared.ratings.ranking import Ranking, ranking_in_force
from wordle_shared.store import Store, UnavailableError, keys
from wordle_shared.store.deployment import read_deployment
from wordle_shared.store.scanning import scan_hub

_IS_NEWER = players.c.erased | (players.c.copied_at > literal_column("excluded.copied_at"))
"""A refill runs at the same time as the journal's reader, so it must not overwrite a row that the
reader has copied more recently."""
_RANKED = select(players.c.ranked).where(players.c.id == points.c.player).scalar_subquery()
_RANK_POINTS = (
    update(points)
    .where(points.c.player.in_(bindparam("ids")), points.c.ranked != _RANKED)
    .values(ranked=_RANKED)
)


async def refill(store: Store) -> AsyncIterator[tuple[int, Write]]:
    async for ids in scan_hub(store, keys.player("")):
        yield len(ids), await copy(store, ids)


async def copy(store: Store, ids: Iterable[str], *, drop_missing: bool = False) -> Write:
    """Return the write that brings these players' rows up to date with their accounts."""
    unique = sorted(set(ids))
    now = (await read_deployment(store)).now
    ranking = await ranking_in_force(store) or Ranking()
    accounts = await Players(store).get_all(unique)
    if await store.call("HEXISTS", keys.DEPLOYMENT, "names_due"):
        raise UnavailableError("Redis has yet to read the nicknames that only the database has")
    missing = [player for player in unique if player not in accounts]
    rows = [_row(account, ranking, now) for account in accounts.values()]
    return partial(_write, rows, missing if drop_missing else [])


def maybe_expired(now: int, sql: Connection) -> list[str]:
    """Return some guests who never played, and whose rows are older than a guest's lifetime."""
    old = players.c.copied_at < now - GUEST_SECONDS * 1000
    played = exists().where(seats.c.player == players.c.id)
    return list(sql.scalars(select(players.c.id).where(players.c.guest, old, ~played).limit(500)))


def _row(account: Account, ranking: Ranking, now: int) -> Row:
    nickname = None if account.erased else account.nickname
    former = "\n".join(folded(name) for _, name in account.former_names)
    return {
        "id": account.id,
        "nickname": nickname,
        "folded_nickname": nickname and folded(nickname),
        "folded_former_names": former or None,
        "names": nickname and write_names(account.names),
        # PostgreSQL cannot store a NUL, so such a `sub` is left out. If Redis loses it too, it is
        # stored again at the player's next sign-in.
        "sub": None if "\0" in (account.sub or "") else account.sub,
        "banned": account.banned,
        "hidden": account.hidden,
        "guest": account.is_guest,
        "erased": account.erased,
        "ranked": ranking.admits(account, account.record.played),
        "copied_at": now,
    }


def _write(rows: list[Row], expired: list[str], sql: Connection) -> None:
    put(sql, players, [row for row in rows if not row["erased"]], unless=_IS_NEWER)
    if erased := [row for row in rows if row["erased"]]:
        put(sql, players, erased)
        purge_old_rows(sql)
    if ids := [row["id"] for row in rows]:
        sql.execute(_RANK_POINTS, {"ids": ids})
        note_first_tournaments(sql, ids)
    if expired:
        sql.execute(delete(players).where(players.c.id.in_(expired)))
