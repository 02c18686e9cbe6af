"""Folds the ledger's events into Redis: ratings, each player's newest lines, the leaderboard."""

import asyncio
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import orjson

from wordle_shared.accounts.players import Players
from wordle_shared.game.rating import Record
from wordle_shared.journal.transaction import Transaction
from wordle_shared.protocol.messages import Rated
from wordle_shared.ratings.ledger import (
    KEPT_LINES,
    Line,
    add_lines,
    chained,
    record_after,
    replace_lines,
    results_of,
)
from wordle_shared.ratings.ranking import Ranking, ranking_in_force
from wordle_shared.recovery.merge import Merge
from wordle_shared.store import keys

LINES_A_PLAYER = 50
"""A player with more lines than this gets them in transactions of their own."""
NEWS_MS = 10 * 60_000


class _Standing(NamedTuple):
    player: str
    record: Record
    lines: list[Line]
    """Those that Redis is to hold."""
    struck: int
    """How many results a correction has taken away."""
    is_news: bool
    """Whether Redis had lost the newest line, and that is so recent that a socket may await it."""


async def restore_ratings(merge: Merge, wanted: Ranking | None, in_doubt: Collection[str]) -> None:
    """`in_doubt` are tournaments whose results may reach the rating service a second time."""
    store = merge.stores.store
    ranking = await ranking_in_force(store) or wanted or Ranking()
    is_new = not await store.call("EXISTS", keys.RECORDS)

    async def write(standings: Sequence[_Standing], transaction: Transaction) -> None:
        players = [standing.player for standing in standings]
        stored, accounts = await asyncio.gather(
            store.call("HMGET", keys.RECORDS, *players),
            asyncio.gather(*map(Players(store).without_record, players)),
        )
        for (player, record, lines, struck, is_news), old, account in zip(
            standings, stored, accounts, strict=True
        ):
            with suppress(ValueError, TypeError):
                # If a part of the journal is lost, Redis knows of more games than the events do.
                if Record.parse(old).played > record.played + struck:
                    record = Record.parse(old)
            (replace_lines if old else add_lines)(transaction, player, lines)
            transaction.write("HSET", keys.RECORDS, player, record.stored())
            transaction.write("HSET", keys.LOBBY_RECORDS, player, record.stored())
            if old:  # The lobby may have an older message to read, which this one must follow.
                transaction.send(
                    keys.RATED, Rated(player=player, rating=record[0], played=record[1])
                )
            if is_news:
                transaction.log_for(player, {"type": "rated", "line": lines[-1].line})
            if ranking.admits(account, record.played):
                transaction.write("ZADD", keys.LEADERBOARD, record.rating, player)
            elif old:
                transaction.write("ZREM", keys.LEADERBOARD, player)

    async def write_lines(player: str, lines: Sequence[Line], transaction: Transaction) -> None:
        add_lines(transaction, player, list(lines))

    batch: list[_Standing] = []
    size = 0
    for standing in _standings(merge, in_doubt):
        older, newest = standing.lines[:-LINES_A_PLAYER], standing.lines[-LINES_A_PLAYER:]
        batch.append(standing._replace(lines=newest))
        size += 35 + 4 * len(newest)
        if older or size > 3000:
            await merge.write(partial(write, batch))
            await merge.write_each(older, partial(write_lines, standing.player), 500)
            batch, size = [], 0
    if batch:
        await merge.write(partial(write, batch))

    async def note_ranking(transaction: Transaction) -> None:
        """The whole leaderboard is this ranking's, so the rating service need not check it."""
        transaction.write("SET", keys.RANKING, orjson.dumps(ranking))

    if is_new:
        await merge.write(note_ranking)


def _standings(merge: Merge, in_doubt: Collection[str]) -> Iterator[_Standing]:
    for player, found in merge.groups("ledger"):
        if not any(each.is_missing for each in found):
            continue
        results = results_of(each.event for each in found)
        lines = chained(results.values())
        first_kept = max(len(lines) - KEPT_LINES, 0) if merge.stores.database else 0
        # The rating service recognises a result that comes again by the line that Redis has.
        doubtful = (n for n, each in enumerate(lines) if each.line["tournament"] in in_doubt)
        kept = lines[min([first_kept, *doubtful]) :]
        lost = results_of(each.event for each in found if each.is_missing)
        is_news = any(
            line["tournament"] in lost and line["at"] > merge.now - NEWS_MS
            for _, line in lines[-1:]
        )
        yield _Standing(player, record_after(lines), kept, len(results) - len(lines), is_news)
