"""A player who has a socket at this gateway: their account, their seat, and news of both.

News comes by the player's channel, which may lose messages. After a gap, Redis is read and the
sockets are told the difference.
"""

import asyncio
from dataclasses import dataclass

import orjson

from wordle_gateway import identity
from wordle_gateway.feed import REPAIR_SECONDS
from wordle_gateway.feeds import Feeds
from wordle_gateway.viewer import Viewer, pack
from wordle_shared import keys
from wordle_shared.ledger import history_of
from wordle_shared.messages import Notice, SeatNotice
from wordle_shared.players import Account
from wordle_shared.protocol.frames import Frame, LobbyFrame, LobbyLeft, RatingChanged
from wordle_shared.protocol.refusal import CloseCode, Refusal
from wordle_shared.protocol.resources import LedgerLine
from wordle_shared.store import Script, Store, UnavailableError
from wordle_shared.tasks import Tasks

MAX_MISSED_RESULTS = 20

_READ = Script("""#!lua flags=no-writes
local seat = redis.call('HGET', KEYS[2], ARGV[1])
local lobby = seat and string.match(seat, '^lobby:(.*)')
return {redis.call('HGETALL', KEYS[1]), seat,
        lobby and redis.call('HGET', KEYS[3], lobby) or false, redis.call('GET', KEYS[4])}
""")


@dataclass(frozen=True)
class Surroundings:
    store: Store
    feeds: Feeds
    tasks: Tasks
    waiting: dict[str, None]
    """The attendees who sit in a lobby."""


class Attendee:
    def __init__(self, account: Account, surroundings: Surroundings) -> None:
        self.account = account
        self.viewers: list[Viewer] = []
        self.holders = 0
        """Its sockets, also those that are still saying hello."""
        self.lobby: LobbyFrame | None = None
        self.tournament: str | None = None
        self.out = False
        """Whether they have their place in `tournament`."""
        self.last_result: LedgerLine | None = None
        self._around = surroundings
        self._version = -1
        """How far the lobby's events have been applied."""
        self._results = 0
        """The number in the ledger of the last line that was applied."""
        self._held: list[Notice] | None = None
        self._reading = asyncio.Lock()

    def refusal(self, generation: int) -> Refusal | None:
        """Why a socket that came in with this generation of token may not stay."""
        if self.account.erased or generation < self.account.generation:
            return identity.replaced()
        return identity.banned() if self.account.banned else None

    def on_notice(self, payload: bytes) -> None:
        notice: Notice = orjson.loads(payload)
        if self._held is None:
            self._apply(notice)
        else:
            self._held.append(notice)

    async def read(self, *, seat: bool) -> None:
        """Read the account and the results; the seat too, unless notices have kept it current."""
        async with self._reading:
            # Held back, so that what was read never overwrites something newer.
            self._held = []
            try:
                await self._read(seat or self._version < 0)
            finally:
                held, self._held = self._held, None
                for notice in held:
                    self._apply(notice)

    async def repair(self, *, seat: bool) -> None:
        while self.holders:
            try:
                return await self.read(seat=seat)
            except UnavailableError:
                await asyncio.sleep(REPAIR_SECONDS)
        return None

    async def _read(self, with_seat: bool) -> None:
        store, player = self._around.store, self.account.id
        names = [keys.player(player), keys.SEATS, keys.LOBBIES, keys.SEATS_VERSION]
        fields, seat, lobby, version = await store.script(_READ, names, [player])
        account = Account.parse(player, fields) or Account(player, "", erased=True)
        if account.played:
            wanted = MAX_MISSED_RESULTS if self.viewers else 1
            for number, line in reversed(await history_of(store, player, wanted)):
                self._note_result(number, line)

        self.account = account
        for viewer in self.viewers:
            if refusal := self.refusal(viewer.generation):
                viewer.refuse(refusal.problem)
                viewer.wire.close(CloseCode.NO_HELLO)
        if with_seat:
            self._reseat(seat and seat.decode(), lobby and orjson.loads(lobby)["frame"], version)

    def _reseat(self, seat: str | None, lobby: LobbyFrame | None, version: bytes | None) -> None:
        was = self.lobby
        started = seat is not None and lobby is None and seat.partition(":")[2] != self.tournament
        if was and not started and (lobby is None or lobby["lobby"] != was["lobby"]):
            self._tell(LobbyLeft(type="lobby_left", lobby=was["lobby"], reason="closed"))
        if lobby and lobby != was:
            self._tell(lobby)
        self._sit(SeatNotice(type="seat", version=int(version or 0), seat=seat, frame=lobby))

    def _apply(self, notice: Notice) -> None:
        if notice["type"] == "seat":
            if 0 <= self._version < notice["version"]:
                if notice["frame"]:
                    self._tell(notice["frame"])
                self._sit(notice)
        elif notice["type"] == "result":
            self._note_result(notice["number"], notice["line"])
        elif notice["type"] == "account":
            self._around.tasks.spawn(self.repair(seat=False))

    def _sit(self, notice: SeatNotice) -> None:
        self._version, frame = notice["version"], notice["frame"]
        self.lobby = frame if frame and frame["type"] == "lobby" else None
        if self.lobby and self.holders:
            self._around.waiting[self.account.id] = None
        else:
            self._around.waiting.pop(self.account.id, None)

        kind, _, place = (notice["seat"] or "").partition(":")
        tournament = place if kind in ("tournament", "out") else None
        for viewer in self.viewers:
            if tournament and tournament != self.tournament:
                self._around.feeds.follow_own(viewer, tournament)
            elif frame and frame["type"] == "lobby_left" and frame["lobby"] == self.tournament:
                # The tournament never began, so no event of its own will end the following.
                viewer.stop_following(frame["lobby"])
        self.tournament, self.out = tournament, kind == "out"

    def _note_result(self, number: int, line: LedgerLine) -> None:
        if number > self._results:
            self._results, self.last_result = number, line
            self._tell(RatingChanged(type="rating_changed", **line))

    def _tell(self, frame: Frame) -> None:
        packed = pack(frame)
        for viewer in self.viewers:
            viewer.wire.write(packed)
