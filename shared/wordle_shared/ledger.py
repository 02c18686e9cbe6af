"""Reading what the rating service has stored."""

import asyncio
from typing import Any, NamedTuple

import orjson

from wordle_shared import keys
from wordle_shared.game.rules import START_RATING
from wordle_shared.protocol.resources import LedgerLine
from wordle_shared.store import Store


class Record(NamedTuple):
    rating: int = START_RATING
    played: int = 0


async def record_of(store: Store, player: str) -> Record:
    rating, played = await store.call("HMGET", keys.player(player), "rating", "played")
    return Record() if rating is None else Record(int(rating), int(played))


async def history_of(
    store: Store, player: str, limit: int, before: int | None = None
) -> list[tuple[int, LedgerLine]]:
    """A player's lines with their numbers in the ledger, newest first."""
    newest = "+inf" if before is None else f"({before}"
    flat = await store.call(
        "ZREVRANGEBYSCORE", keys.history(player), newest, "-inf", "WITHSCORES", "LIMIT", 0, limit
    )
    numbers = [int(score) for score in flat[1::2]]
    found = await asyncio.gather(*(store.call("XRANGE", keys.LEDGER, n, n) for n in numbers))
    return [(n, parse_entry(read[0])[1]) for n, read in zip(numbers, found, strict=True) if read]


def parse_entry(entry: list[Any]) -> tuple[str, LedgerLine]:
    """The player and the line of one of the ledger's entries."""
    _, (_, player, _, line) = entry
    return player.decode(), orjson.loads(line)


async def rank_of(store: Store, rating: int) -> int:
    """Equal ratings share a rank."""
    return 1 + int(await store.call("ZCOUNT", keys.LEADERBOARD, f"({rating}", "+inf"))
