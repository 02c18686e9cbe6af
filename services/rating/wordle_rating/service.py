"""The rating service: each rated result becomes one ledger line.

It writes those lines to the journal, and also the end of every tournament, rated or not.

There are too many players to keep in memory, so each batch fetches the ones that it needs. What it
fetches cannot go stale, because nothing else writes ratings.
"""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass, field

import orjson
import structlog

from wordle_rating.inputs import RatingInput, Rerank
from wordle_shared.accounts.account import Account
from wordle_shared.accounts.players import Players
from wordle_shared.game.rating import Record
from wordle_shared.journal import events
from wordle_shared.journal.events import ResultCorrected, ResultRated, TournamentEnded
from wordle_shared.protocol.messages import AccountChanged, Placed, Rated, Released, Reply
from wordle_shared.protocol.resources import LedgerLine
from wordle_shared.ratings.ledger import Line, Restate, add_lines, number_at, replace_lines
from wordle_shared.ratings.ranking import Ranking, ranking_in_force
from wordle_shared.runtime import inbox
from wordle_shared.runtime.commit import Commit
from wordle_shared.runtime.inbox import parser_of
from wordle_shared.runtime.service import Input, Service
from wordle_shared.store import Store, in_one_trip, keys

RERANK_PAGE = 200
_NO_EFFECT_ON_RANK = ("renamed", "unlocked", "tokens_replaced")

log = structlog.get_logger()


@dataclass
class RatedPlayer:
    stored: bytes | None
    """The player's record as Redis has it. It is parsed only when it is needed, so that
    `rebuild-ratings` can replace a damaged one."""
    account: Account | None
    last_number: int
    """The number of the player's newest ledger line."""
    counted: set[str] = field(default_factory=set)
    """The tournaments in this batch for which the player already has a ledger line."""


class RatingService(Service[RatingInput]):
    parser = parser_of(RatingInput)

    def __init__(self, store: Store, partitions: int, ranking: Ranking | None = None) -> None:
        self.sources = keys.sources_of(keys.RATING, partitions)
        self.outputs = {keys.RATED: [keys.LOBBY]}
        self._store = store
        self._wanted = ranking
        self._ranking = Ranking()
        self._pages: dict[str, tuple[str, list[str]]] = {}
        """For each `Rerank` of this batch, by its cursor: the next cursor, and its players."""
        self._number = 0
        self._players: dict[str, RatedPlayer] = {}

    async def recover(self, now: int) -> None:
        in_force = await ranking_in_force(self._store)
        self._ranking = self._wanted or in_force or Ranking()
        if self._ranking != in_force:
            await inbox.append(self._store, keys.RATING, [Rerank().model_dump()])

    def prepare(self, message: RatingInput) -> Awaitable[None] | None:
        match message:
            case Placed(rated=True):
                return self._fetch(message.player, message.tournament)
            case Restate():
                return self._fetch(message.player, "")
            case AccountChanged() if message.change not in _NO_EFFECT_ON_RANK:
                return self._fetch(message.player, "")
            case Rerank():
                return self._fetch_page(message.cursor)
        return None

    async def _fetch_page(self, cursor: str) -> None:
        onward, flat = await self._store.call("HSCAN", keys.RECORDS, cursor, "COUNT", RERANK_PAGE)
        players = [player.decode() for player in flat[::2]]
        self._pages[cursor] = onward.decode(), players
        await asyncio.gather(*(self._fetch(player, "") for player in players))

    async def _fetch(self, player: str, tournament: str) -> None:
        account, record, newest, line = await in_one_trip(
            Players(self._store).without_record(player),
            self._store.call("HGET", keys.RECORDS, player),
            self._store.call("ZRANGE", keys.history(player), -1, -1, "WITHSCORES"),
            self._store.call("ZSCORE", keys.history(player), tournament),
        )
        fetched = RatedPlayer(record, account, int(float(newest[1])) if newest else 0)
        held = self._players.setdefault(player, fetched)
        if line is not None:
            held.counted.add(tournament)

    def decide(self, item: Input[RatingInput], now: int, commit: Commit) -> Reply | None:
        match m := item.message:
            case Placed(rated=True):
                self._enter(m, now, commit)
            case AccountChanged() if m.change not in _NO_EFFECT_ON_RANK:
                self._rank(m.player, commit)
            case Rerank():
                self._rerank(m.cursor, commit)
            case Restate():
                self._restate(m, now, commit)
            case Released(started=True, players=None):
                ended = TournamentEnded(type="tournament_ended", tournament=m.tournament)
                events.record(commit, ended, now)
        return None

    def _enter(self, placed: Placed, now: int, commit: Commit) -> None:
        player, held = placed.player, self._players[placed.player]
        if placed.tournament in held.counted:
            return
        held.counted.add(placed.tournament)
        rating, played = Record.parse(held.stored)
        line = LedgerLine(
            tournament=placed.tournament,
            place=placed.place,
            before=rating,
            after=rating + placed.delta,
            delta=placed.delta,
            at=placed.at,
        )
        number = self._number = max(self._number + 1, held.last_number + 1, number_at(now))
        rated = ResultRated(type="result_rated", player=player, number=number, line=line)
        events.record(commit, rated, now)
        add_lines(commit, player, [Line(number, line)])
        self._set_record(player, Record(line["after"], played + 1), commit)
        commit.log_for(player, {"type": "rated", "line": line})
        log.debug("result_rated", tournament=placed.tournament, player=player, delta=placed.delta)

    def _restate(self, restate: Restate, now: int, commit: Commit) -> None:
        player, held, record = restate.player, self._players[restate.player], restate.record
        if (held.stored or b"").decode(errors="replace") != restate.seen:
            return
        for tournament, number, line in restate.corrections:
            corrected = ResultCorrected(
                type="result_corrected",
                player=player,
                tournament=tournament,
                number=number,
                line=line,
            )
            events.record(commit, corrected, now)
        replace_lines(commit, player, restate.lines)
        held.counted = {each.line["tournament"] for each in restate.lines}
        held.last_number = max([held.last_number, *(each.number for each in restate.lines)])
        self._set_record(player, record, commit)
        log.warning("ratings_restated", player=player, rating=record.rating, played=record.played)

    def _set_record(self, player: str, record: Record, commit: Commit) -> None:
        held = self._players[player]
        held.stored = record.stored()
        commit.write("HSET", keys.RECORDS, player, held.stored)
        commit.send(keys.RATED, Rated(player=player, rating=record.rating, played=record.played))
        self._rank(player, commit)

    def _rank(self, player: str, commit: Commit) -> None:
        held, record = self._players[player], Record()
        # A player whose record is damaged is unranked until `rebuild-ratings` has mended it.
        with suppress(ValueError, TypeError):
            record = Record.parse(held.stored)
        if self._ranking.admits(held.account, record.played):
            commit.write("ZADD", keys.LEADERBOARD, record.rating, player)
        else:
            commit.write("ZREM", keys.LEADERBOARD, player)

    def _rerank(self, cursor: str, commit: Commit) -> None:
        """Rank one page of players, and put a request for the next page in the inbox.

        That way results are rated between the pages, and a new worker goes on where this one
        stopped.
        """
        onward, players = self._pages[cursor]
        if cursor == "0":
            commit.write("SET", keys.RANKING, orjson.dumps(self._ranking))
        for player in players:
            self._rank(player, commit)
        if onward != "0":
            commit.send(keys.RATING.inbox, Rerank(cursor=onward))

    def conclude(self, commit: Commit) -> None:
        self._players.clear()
        self._pages.clear()
