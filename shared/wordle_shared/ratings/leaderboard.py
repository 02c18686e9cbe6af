"""Reading the leaderboard of all time, which the rating service keeps in Redis."""

import asyncio
from typing import Any

from wordle_shared.accounts.account import Account
from wordle_shared.accounts.players import Players
from wordle_shared.game.rating import Record
from wordle_shared.journal.copies import position_of, time_at
from wordle_shared.protocol.resources import RankedProfile
from wordle_shared.runtime.lease import START, position_field
from wordle_shared.store import Script, Store, in_one_trip, keys

AWAIT_SECONDS = 3
FIRST_PAUSE_SECONDS = 0.002
PAUSE_GROWTH = 1.05

_LEADERS = Script.load("read_ranking_page")
_ABOVE = Script.load("read_member_above")


async def rank_of(store: Store, rating: int) -> int:
    """Return the rank that this rating has. Equal ratings share a rank."""
    return 1 + await _count_above(store, rating)


def _count_above(store: Store, rating: int) -> asyncio.Future[int]:
    return store.call("ZCOUNT", keys.LEADERBOARD, f"({rating}", "+inf")


async def rank_of_player(store: Store, account: Account) -> int | None:
    """Return the player's rank, or None if they are not on the leaderboard."""
    rank, score = await in_one_trip(
        rank_of(store, account.record.rating), store.call("ZSCORE", keys.LEADERBOARD, account.id)
    )
    return None if score is None else rank


async def leaders(store: Store, limit: int, after: tuple[int, str] | None) -> list[tuple[int, str]]:
    """Return a page of ratings and their players, highest first.

    The cursor `after` is a row and not an offset, so a result that comes in between two pages makes
    no other player appear twice or go missing.
    """
    flat = await store.script(_LEADERS, [keys.LEADERBOARD], [limit, *(after or ())])
    return [(int(rating), p.decode()) for p, rating in zip(flat[::2], flat[1::2], strict=True)]


async def place_above(store: Store, player: str, distance: int) -> tuple[int, str] | None:
    """Return the row `distance` places above the player's, or None if either is missing."""
    row = await store.script(_ABOVE, [keys.LEADERBOARD], [player, distance])
    return (int(row[1]), row[0].decode()) if row else None


async def profiles_of(store: Store, rows: list[tuple[int, str]]) -> list[RankedProfile]:
    """Return the profiles for consecutive rows of the leaderboard, in one trip to Redis."""
    if not rows:
        return []
    players, top = [player for _, player in rows], rows[0][0]
    names, records, above, at_least_top = await in_one_trip(
        Players(store).stored_nicknames(players),
        store.call("HMGET", keys.RECORDS, *players),
        _count_above(store, top),
        store.call("ZCOUNT", keys.LEADERBOARD, top, "+inf"),
    )
    ranks = {top: above + 1}
    for place, (rating, _) in enumerate([row for row in rows if row[0] < top], at_least_top + 1):
        ranks.setdefault(rating, place)
    return [
        RankedProfile(
            id=player,
            nickname=name.decode(),
            rating=rating,
            played=Record.parse(record).played,
            rank=ranks[rating],
        )
        for (rating, player), name, record in zip(rows, names, records, strict=True)
        if name
    ]


async def await_leaderboards(store: Store) -> None:
    """Wait until the leaderboards and the search by name show all changes of accounts so far.

    The rating and history services apply those changes. The wait ends after `AWAIT_SECONDS`, and a
    service that is down catches up later.
    """
    told, recorded, has_history = await asyncio.gather(
        store.call("XREVRANGE", keys.ACCOUNTS, "+", "-", "COUNT", 1),
        store.call("XREVRANGE", keys.JOURNAL, "+", "-", "COUNT", 1),
        store.call("EXISTS", keys.HISTORY_HEARD),
    )
    if _time_of(told) < _time_of(recorded):
        # A change of account has woken the services already, but a later event has not.
        await store.call("SPUBLISH", keys.ACCOUNTS, "")
    awaited = [(keys.RATING.lease, position_field(keys.ACCOUNTS), told)]
    if has_history:
        awaited.append((keys.JOURNAL_COPIED, "database", recorded))
    clock = asyncio.get_running_loop().time
    give_up_at, pause = clock() + AWAIT_SECONDS, FIRST_PAUSE_SECONDS
    for key, field, newest in awaited:
        while newest and clock() < give_up_at:
            reached = await store.call("HGET", key, field) or START
            if position_of(reached) >= position_of(newest[0][0]):
                break
            await asyncio.sleep(pause := pause * PAUSE_GROWTH)


def _time_of(newest: list[Any]) -> int:
    return time_at(position_of(newest[0][0])) if newest else 0
