"""Tells a cup's players where they stand, through their logs and their seats' records.

A change that concerns a whole cup would not fit in one commit, so it is told to a few players at a
time. A mark on the cup's record says that this is under way. A worker that finds the mark tells
everyone again, which does no harm, since each entry states the player's whole position.
"""

from collections.abc import Container
from itertools import islice

import orjson

from wordle_shared.cups.views import frame_of
from wordle_shared.game.cups.cup import Cup
from wordle_shared.runtime import player_log
from wordle_shared.runtime.commit import Commit
from wordle_shared.store import keys

PLAYERS_A_DECISION = 100


class CupSeats:
    def __init__(self) -> None:
        self.held: dict[str, Cup] = {}
        """For each player, the cup that their seat's record names. It may just have ended."""
        self.untold: dict[Cup, dict[str, None]] = {}
        self.second_seats: list[tuple[Cup, str]] = []
        """A recovery joins two pasts, and a player may have checked in to another cup in each."""

    def recover(self, cup: Cup, *, is_untold: bool, seated_elsewhere: Container[str]) -> None:
        """Take over a cup's seats. A player belongs to the first cup that has them."""
        for player in cup.still_in:
            if player not in self.held and not (cup.end and player in seated_elsewhere):
                self.held[player] = cup
            elif not cup.end:
                self.second_seats.append((cup, player))
                self.untold.setdefault(self.held[player], {})[player] = None
        if is_untold or cup.end:
            self.untold[cup] = dict.fromkeys(cup.still_in)

    def tell(self, cup: Cup, player: str, now: int, commit: Commit) -> None:
        self.untold.get(cup, {}).pop(player, None)
        if not cup.holds_seat(player) and self.held.get(player) is not cup:
            return
        frame, table = frame_of(cup, player, now), cup.table_of(player)
        change: player_log.SeatChange = {"type": "cup", "cup": frame}
        if table and table.tournament and frame["you"] == "playing":
            change = {"type": "sent", "lobby": cup.id, "tournament": table.tournament, "cup": frame}
        elif table and table.tournament and table.lost:
            change = {"type": "cup", "cup": frame, "lost": table.tournament}
        commit.log_for(player, change)
        if cup.holds_seat(player):
            self.held[player] = cup
            commit.write("SET", keys.seat(player), orjson.dumps(change))
        else:
            del self.held[player]
            commit.write("DEL", keys.seat(player))

    def tell_everyone_soon(self, cup: Cup, commit: Commit) -> None:
        self.untold[cup] = dict.fromkeys(cup.still_in)
        commit.write("HSET", keys.cup(cup.id), "untold", 1)

    def tell_some(self, cup: Cup, now: int, commit: Commit) -> None:
        untold = self.untold[cup]
        for player in list(islice(untold, PLAYERS_A_DECISION)):
            self.tell(cup, player, now, commit)
        if not untold:
            del self.untold[cup]
            commit.write("HDEL", keys.cup(cup.id), "untold")
            if cup.end:
                commit.write("ZREM", keys.CUPS, cup.id)

    def free_if_over(self, player: str, now: int, commit: Commit) -> None:
        """Tell a player now that their cup is over. Told later, they would lose their next seat."""
        if (cup := self.held.get(player)) and cup.end:
            self.tell(cup, player, now, commit)
