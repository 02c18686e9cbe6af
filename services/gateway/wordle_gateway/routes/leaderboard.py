"""The leaderboards: all time, from Redis, and by period, from the database."""

from datetime import tzinfo
from functools import partial
from typing import TYPE_CHECKING

from aiohttp import web

from wordle_gateway.clock import Clock
from wordle_gateway.history import HistoryReader
from wordle_gateway.routes.operations import Operation, Routes
from wordle_gateway.routes.pacing import MAX_COST, count_read_as, count_rows
from wordle_gateway.routes.page_cache import DATABASE_POSITION, NEWEST_RESULT, PageCache
from wordle_gateway.routes.players import player_named
from wordle_gateway.routes.requests import limit_of, pair_cursor_of, respond
from wordle_shared import history
from wordle_shared.accounts.players import Players
from wordle_shared.game.rating import Record
from wordle_shared.history.periods import FORMS, read_period
from wordle_shared.protocol.ids import is_id
from wordle_shared.protocol.refusal import Refusal
from wordle_shared.protocol.resources import Page, RankedProfile
from wordle_shared.ratings.leaderboard import leaders, place_above, profiles_of
from wordle_shared.store import Store, in_one_trip, keys

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from wordle_shared.history.leaderboards import Row


class LeaderboardRoutes(Routes):
    """The best players, of all time and of a day, week or month."""

    tag = "Players"

    def __init__(self, store: Store, reader: HistoryReader, clock: Clock, zone: tzinfo) -> None:
        self._store = store
        self._reader = reader
        self._clock = clock
        self._zone = zone
        self._all_time_pages = PageCache(store, clock, NEWEST_RESULT)
        self._period_pages = PageCache(store, clock, DATABASE_POSITION)

    @Operation(
        "GET",
        "/v1/leaderboard",
        Page[RankedProfile],
        paged=True,
        query={
            "period": f"Rank by the points of a period, which needs the database: {FORMS}.",
            "around": (
                "A player's id, for the page that has them in its middle. If they are not on "
                "this board, it is the first page. `cursor` goes before it."
            ),
        },
        refusals=("unknown_player", "not_configured"),
    )
    async def get_leaderboard(self, request: web.Request) -> web.Response:
        """Players by rating, highest first

        It has those who have played enough rated tournaments, less bots and whoever is banned
        or hidden.
        """
        limit, after = limit_of(request), pair_cursor_of(request)
        around = None if after else await self._around(request)
        if "period" not in request.query:
            if around:
                after = await place_above(self._store, around, limit // 2 + 1)
            read = partial(self._of_all_time, request, limit, after)
            return await self._all_time_pages.respond((limit, after), read)
        period = self._period(request.query["period"])
        read = partial(self._of_period, request, period, limit, after, around)
        if after or around:
            return respond(await read())
        return await self._period_pages.respond((period, limit), read)

    async def _of_all_time(
        self, request: web.Request, limit: int, after: tuple[int, str] | None
    ) -> Page[RankedProfile]:
        rows = await leaders(self._store, limit + 1, after)
        count_rows(request, len(rows[:limit]))
        more = ".".join(map(str, rows[limit - 1])) if len(rows) > limit else None
        return Page(items=await profiles_of(self._store, rows[:limit]), next=more)

    async def _around(self, request: web.Request) -> str | None:
        if (player := request.query.get("around")) is None:
            return None
        if not is_id(player):
            raise Refusal("bad_request", "around: a player's id, which is 14 letters and digits.")
        return (await player_named(self._store, player)).id

    def _period(self, text: str) -> str:
        try:
            return read_period(text, self._clock.now(), self._zone)
        except ValueError:
            raise Refusal("bad_request", f"period: {FORMS}.") from None

    async def _of_period(
        self,
        request: web.Request,
        period: str,
        limit: int,
        after: tuple[int, str] | None,
        around: str | None,
    ) -> Page[RankedProfile]:
        def read(sql: "Connection") -> "list[Row]":
            boards = history.leaderboards
            start = boards.place_above(sql, period, around, limit // 2 + 1) if around else after
            return boards.page(sql, period, limit + 1, start)

        count_read_as(request, MAX_COST)
        rows = await self._reader.read(read)
        more = f"{rows[limit - 1].points}.{rows[limit - 1].player}" if rows[limit:] else None
        return Page(items=await self._with_profiles(rows[:limit]) if rows else [], next=more)

    async def _with_profiles(self, rows: "list[Row]") -> list[RankedProfile]:
        """Add names and ratings from Redis, and leave out whoever is no longer ranked there.

        The database may be behind, so it could still list a player who has just been banned.
        """
        store, ids = self._store, [row.player for row in rows]
        names, records, ratings = await in_one_trip(
            Players(store).stored_nicknames(ids),
            store.call("HMGET", keys.RECORDS, *ids),
            store.call("ZMSCORE", keys.LEADERBOARD, *ids),
        )
        items: list[RankedProfile] = []
        left_out: list[int] = []
        for row, name, stored, rating in zip(rows, names, records, ratings, strict=True):
            if name is None or rating is None:
                left_out.append(row.points)
                continue
            items.append(
                RankedProfile(
                    id=row.player,
                    nickname=name.decode(),
                    rating=int(rating),
                    played=Record.parse(stored).played,
                    rank=row.rank - sum(points > row.points for points in left_out),
                    points=row.points,
                    tournaments=row.tournaments,
                )
            )
        return items
