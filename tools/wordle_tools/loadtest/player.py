"""A guest who plays.

A duel's guesses are due on a fixed beat, whether or not the server keeps up, and latency counts
from the beat. Both duellists work the beat out from the events, so they may be in any process.
"""

import asyncio
import random
import zlib

from wordle_tools.loadtest.client import Client, CrowdState, Table
from wordle_tools.loadtest.dialect import Frame
from wordle_tools.loadtest.plan import SEATS, now_ms

KEYSTROKE_MS = 200
DUELS = SEATS // 2


class Player(Client):
    def __init__(self, crowd: CrowdState, table: Table, number: int) -> None:
        super().__init__(crowd, table, number)
        self.duel = 0
        self.next: Frame | None = None
        self.due = 0.0
        """When the running turn's guess is due."""
        self.awaiting = False
        """Whether this player's guess fell due and has not come back as an event."""
        self._length = 0
        self._bots: list[str] = []
        self._counts_bots = self._shares_beat = self._skipping = False
        self._timer: asyncio.Handle | None = None

    def join_table(self) -> None:
        if not self.welcomed or self.unanswered or self.crowd.leaving:
            return
        plan = self.crowd.plan
        if plan.public:
            self.ask({"type": "play"})
        elif self.tournament:
            self.ask({"type": "rematch", "tournament": self.tournament})
        elif self.table.room:
            self.ask({"type": "play", "room": self.table.room})
        elif self is self.table.players[0]:
            self.ask({"type": "create_room", "rules": {"seats": SEATS, **plan.rules}, "bots": True})

    def on_welcome(self, welcome: Frame) -> None:
        seated = welcome.get("lobby") or welcome.get("tournament")
        if not seated and (self.finished or not self.tournament):
            self.join_table()

    def on_other_frame(self, kind: str, frame: Frame) -> None:
        if kind == "lobby" and frame.get("room"):
            self._on_room(frame)
        elif kind == "snapshot":
            self._on_snapshot(frame["state"])

    def on_event(self, kind: str, event: Frame) -> None:
        if kind == "guess_made":
            if event["duel"] == self.duel:
                self._on_guess(event)
            if self._counts_bots and event["player"] in self._bots:
                self.crowd.tally.guesses += 1
        elif kind == "round_announced":
            self.duel = next((p["duel"] for p in event["pairs"] if self.id in p["players"]), 0)
        elif kind == "tournament_started":
            self._note_players(event["players"])
        elif kind == "tournament_finished":
            self._begin_turn(None)
            self.unanswered.clear()
            self.join_table()
        elif kind == "clock_extended":
            self.crowd.tally.clock_extensions += 1
            if self.next:
                self.next["deadline"] += event["by_ms"]
        elif event.get("duel") != self.duel:
            return
        elif kind == "duel_started":
            self._length, self.next = event["length"], event["next"]
            self.find_beat(self._local(event["at"]))
        elif kind == "turn_skipped":
            if self.next and event["player"] == self.id:
                late = now_ms() - self._local(self.next["deadline"])
                self.crowd.tally.timer_lateness.note(late)
                self.crowd.tally.turns_lost += not self._skipping
                self.give_up_guess()
            self.due = self._local(event["at"]) + self.crowd.pace_ms
            self._begin_turn(event["next"])
        elif kind == "duel_ended":
            self._begin_turn(None)

    def find_beat(self, after: float) -> None:
        """Schedule this duel's next guess for its first beat that is later than `after`.

        Each table's beat has a random offset, and its duels are spaced evenly from there, so
        that the crowd's guesses do not come in bursts.
        """
        pace = self.crowd.pace_ms
        phase = (zlib.crc32(self.tournament.encode()) / 2**32 + self.duel % DUELS / DUELS) * pace
        after += self._length * self._keystroke_ms()
        self.due, self._shares_beat = after + (phase - after) % pace, True
        self._begin_turn(self.next)

    def give_up_guess(self) -> None:
        """Count a guess that never arrived as an error, with the time that it has waited."""
        if self.awaiting:
            self.awaiting = False
            self.crowd.tally.errors["guess_not_played"] += 1
            self.crowd.tally.latency.note(now_ms() - int(self.due))

    def _on_guess(self, event: Frame) -> None:
        crowd, mover = self.crowd, event["player"]
        if mover == self.id:
            crowd.tally.guesses += 1
        elif mover in self._bots:
            self.due = self._local(event["at"])
        elif self._shares_beat:
            crowd.tally.latency.note(now_ms() - int(self.due))
        else:
            # The opponent may be on an earlier beat. Keeping to ours could outlast the turn.
            self.due = min(self.due, self._local(event["at"]))
        self.due += crowd.pace_ms
        self._begin_turn(event["next"])

    def _begin_turn(self, turn: Frame | None) -> None:
        self.next, self.awaiting = turn, False
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if not turn or turn["player"] != self.id:
            return
        self._skipping = random.random() < self.crowd.plan.skips
        if not self._skipping:
            self._plan_key(turn["turn"], 1 if self.crowd.plan.typing else self._length + 1)

    def _plan_key(self, turn: int, key: int) -> None:
        """Schedule a keystroke. Keys count from 1, and the one after the last letter is Enter."""
        # The event loop's timers count whole milliseconds, so a fraction could make one fire early.
        at = int(self.due - (self._length + 1 - key) * self._keystroke_ms())
        self._timer = self.crowd.loop.call_at(at / 1000, self._press, turn, key, max(at, now_ms()))

    def _press(self, turn: int, key: int, wanted: float) -> None:
        crowd = self.crowd
        if crowd.paused:
            return
        frame = {"tournament": self.tournament, "duel": self.duel, "turn": turn}
        if key <= self._length:
            if now_ms() < self.due:
                self.send({"type": "typing", **frame, "count": key})
            self._plan_key(turn, key + 1)
        else:
            crowd.tally.generator_lag.note(now_ms() - wanted)
            self.awaiting = True
            word = random.choice(crowd.target.words[self._length])
            self.ask({"type": "guess", **frame, "word": word})

    def _keystroke_ms(self) -> float:
        if not self.crowd.plan.typing:
            return 0
        return min(KEYSTROKE_MS, self.crowd.pace_ms / 2 / max(self._length, 1))

    def _local(self, server_ms: int) -> int:
        return server_ms - self.crowd.target.clock_offset

    def _note_players(self, players: list[Frame]) -> None:
        self._bots = [player["id"] for player in players if player["bot"]]
        first_human = next(player["id"] for player in players if not player["bot"])
        self._counts_bots = bool(self._bots) and first_human == self.id
        if self is self.table.players[0]:
            self.table.tournament = self.tournament
            for onlooker in self.table.onlookers:
                onlooker.join_table()

    def _on_room(self, lobby: Frame) -> None:
        table = self.table
        if not table.room:
            table.room = lobby["room"]
            for other in table.players[1:]:
                other.join_table()
        if lobby["host"] == self.id and len(table.players) == len(lobby["players"]) < SEATS:
            self.ask({"type": "start_room", "room": lobby["room"]})

    def _on_snapshot(self, state: Frame) -> None:
        self._note_players(state["players"])
        duel: Frame = next((one for one in state["duels"] if self.id in one["players"]), {})
        self.duel, self.next = duel.get("duel", 0), duel.get("next")
        self._length = duel.get("length") or 0
        self.find_beat(now_ms())
        # The opponent may be on another beat now, so measure no latency until the next duel.
        self._shares_beat = False
        if self.finished:
            self.join_table()
