"""The names and ratings of waiting players. Other players are not kept in memory."""

from collections.abc import Container

from wordle_shared.accounts.players import Players
from wordle_shared.game.rating import Record
from wordle_shared.journal import events
from wordle_shared.protocol.messages import Rated
from wordle_shared.runtime.commit import Commit
from wordle_shared.store import Store, in_one_trip, keys


class Profiles:
    def __init__(self, store: Store) -> None:
        self.nicknames: dict[str, str] = {}
        self.records: dict[str, Record] = {}
        self._never_seated: set[str] = set()
        self._store = store

    async def fetch(self, players: list[str]) -> None:
        if not players:  # A room may be open while empty, and Redis refuses an empty HMGET.
            return
        nicknames, records, seated_at = await in_one_trip(
            Players(self._store).nicknames(players),
            self._store.call("HMGET", keys.LOBBY_RECORDS, *players),
            self._store.call("HMGET", keys.SEATED_AT, *players),
        )
        self.nicknames.update(nicknames)
        self.records.update(zip(players, map(Record.parse, records), strict=True))
        self._never_seated.update(p for p, at in zip(players, seated_at, strict=True) if not at)

    def note_seat(self, player: str, now: int, commit: Commit) -> None:
        """Note that a player has taken a seat.

        A guest's first seat makes their account permanent, because logs will refer to it.
        """
        commit.write("HSET", keys.SEATED_AT, player, now)
        if player in self._never_seated:
            self._never_seated.remove(player)
            commit.write("PERSIST", keys.player(player))
            events.record(commit, events.FirstSeated(type="first_seated", player=player), now)

    def rate(self, rated: Rated, commit: Commit) -> None:
        record = self.records[rated.player] = Record(rated.rating, rated.played)
        commit.write("HSET", keys.LOBBY_RECORDS, rated.player, record.stored())

    def keep_only(self, waiting: Container[str]) -> None:
        self._never_seated.clear()
        for player in [player for player in self.records if player not in waiting]:
            del self.records[player]
            self.nicknames.pop(player, None)
