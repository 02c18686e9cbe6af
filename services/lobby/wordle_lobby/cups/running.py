"""Runs the cups: it hands their inputs to the rules, and stores and carries out their events."""

import math
from collections.abc import Awaitable, Iterator
from datetime import tzinfo
from itertools import islice
from random import Random

import structlog

from wordle_lobby.cups.inputs import CupInput, CupNews, CupStep
from wordle_lobby.cups.records import CupRecords, Notes
from wordle_lobby.cups.seats import PLAYERS_A_DECISION, CupSeats
from wordle_lobby.profiles import Profiles
from wordle_shared.archive.signing_keys import published_signer
from wordle_shared.cups.reading import fold_from_redis, unknown_cup
from wordle_shared.game.cups.cup import Cup
from wordle_shared.game.cups.events import CupEvent
from wordle_shared.game.cups.rules import CupRules, already_started
from wordle_shared.game.events import Entrant
from wordle_shared.game.liveness import Liveness
from wordle_shared.game.lobby import events as lobby_events
from wordle_shared.game.lobby.clock import ASK_AGAIN_MS
from wordle_shared.game.lobby.rules import LobbyRules
from wordle_shared.game.rating import Record
from wordle_shared.game.signatures import Signer
from wordle_shared.journal import events as journal
from wordle_shared.protocol import messages
from wordle_shared.protocol.ids import is_id
from wordle_shared.protocol.messages import Reply
from wordle_shared.protocol.moderation import ModeratorAction
from wordle_shared.protocol.refusal import Refusal
from wordle_shared.runtime.commit import Commit
from wordle_shared.runtime.service import Input
from wordle_shared.store import Store, UnavailableError, keys

PLAYERS_A_ROUND = 200
ROUND_MS = 40
"""A round seats or tells `PLAYERS_A_ROUND` players. This pause after it lets other games go on."""
RECORDS_A_CALL = 1000

log = structlog.get_logger()


class Cups:
    def __init__(
        self,
        store: Store,
        lobby: LobbyRules,
        profiles: Profiles,
        zone: tzinfo,
        signer: Signer | None,
        rng: Random,
    ) -> None:
        self.rules = CupRules(lobby.policy, zone, rng, signer, self._on_event, self._on_edition)
        self._store = store
        self._lobby = lobby
        self._profiles = profiles
        self._rng = rng
        self._records = CupRecords(store)
        self._seats = CupSeats()
        self._ratings: dict[str, Record] = {}
        """The ratings of the players whose seats a cup holds."""
        self._over: set[str] = set()
        """The ids of the ended cups that this batch has asked about or has itself ended."""
        self._concerned: list[tuple[Cup, str]] = []
        """The players who are to be told at the end of this decision."""
        self._commit = Commit(keys.LOBBY)
        self._now = self._next_round_at = 0
        self._is_new_worker = True

    async def recover(self) -> None:
        self.rules.signer = await published_signer(self._store, self.rules.signer, self._rng)
        cups = []
        for name in map(bytes.decode, await self._store.call("ZRANGE", keys.CUPS, 0, -1)):
            try:
                cups.append(await fold_from_redis(self._store, name))
            except UnavailableError:
                raise
            except Exception:
                # A log that is damaged, or of a later release, must not stop every other seat.
                log.exception("cup_not_run", cup=name)
        for cup in sorted(filter(None, cups), key=lambda cup: (bool(cup.end), not cup.started_at)):
            notes, is_untold = await self._records.read(cup)
            self._seats.recover(cup, is_untold=is_untold, seated_elsewhere=self._lobby.state.seats)
            if not cup.end:
                self.rules.cups[cup.id] = cup
                self._records.adopt(cup, notes)
                await self._fetch_ratings(list(cup.still_in))

    async def _fetch_ratings(self, players: list[str]) -> None:
        for first in range(0, len(players), RECORDS_A_CALL):
            some = players[first : first + RECORDS_A_CALL]
            stored = await self._store.call("HMGET", keys.LOBBY_RECORDS, *some)
            self._ratings.update(zip(some, map(Record.parse, stored), strict=True))

    def prepare(self, message: CupInput) -> Awaitable[None] | None:
        if isinstance(message, messages.OpenCup):
            return self._records.fetch_answer(message.request) if message.request else None
        if message.cup not in self.rules.cups:
            return self._fetch_whether_over(message.cup)
        if isinstance(message, messages.CheckIn | messages.SignUp):
            return self._profiles.fetch([message.by])
        return None

    async def _fetch_whether_over(self, cup: str) -> None:
        if is_id(cup) and await self._store.call("EXISTS", keys.cup_log(cup)):
            self._over.add(cup)

    def begin_batch(self, liveness: Liveness, now: int, commit: Commit) -> None:
        self._commit, self._now = commit, now
        if outage := liveness.outage:
            self.rules.note_outage(now, math.inf if self._is_new_worker else now - outage.start)
        self._is_new_worker &= bool(outage)

    def due(self, until: int) -> Iterator[Input[CupStep | CupNews | messages.Withdraw]]:
        """Yield one round of what the cups do by themselves.

        `until` is the latest time at which a gateway is known to have been up, with every command
        before it decided. Nothing that is due later begins, so no outage makes anyone miss a start.
        """
        now, players = self._now, 0
        while self._seats.second_seats:
            second, player = self._seats.second_seats.pop()
            yield Input(messages.Withdraw(by=player, cup=second.id), now)
        while now >= self._next_round_at:
            if players >= PLAYERS_A_ROUND:
                self._next_round_at = now + ROUND_MS
            elif cup := next(iter(self._seats.untold), None):
                players += min(len(self._seats.untold[cup]), PLAYERS_A_DECISION) + 1
                yield Input(CupNews(cup=cup.id), now)
            elif cup := self._first_due(until):
                players += cup.terms["rules"]["seats"]
                yield Input(CupStep(cup=cup.id), now)
            else:
                if self._first_due(now):
                    self._commit.wants_reports = True
                return

    def _first_due(self, until: int) -> Cup | None:
        return next((c for c in self.rules.cups.values() if (c.due() or math.inf) <= until), None)

    def wake_at(self) -> int | None:
        if self._next_round_at > self._now:
            return self._next_round_at
        due = min(filter(None, map(Cup.due, self.rules.cups.values())), default=None)
        return due if due is None or due > self._now else self._now + ASK_AGAIN_MS

    def decide(self, message: CupInput, now: int) -> Reply | None:
        reply = None
        match message:
            case messages.OpenCup():
                reply = {"cup": self._records.answered.get(message.request) or self._open(message)}
            case messages.ChangeCup():
                self._change(self._cup(message.cup), message)
            case messages.CallOffCup():
                if message.series:
                    self.rules.end_series(message.series, now)
                if cup := self.rules.cups.get(message.cup):
                    self.rules.call_off(cup, now)
            case messages.SignUp() | messages.CheckIn():
                self._enter(self._cup(message.cup), message)
            case messages.Withdraw() if cup := self.rules.cups.get(message.cup):
                self.rules.withdraw(cup, message.by, now)
            case messages.RemoveFromCup():
                self._remove(self._cup(message.cup), message)
            case CupStep():
                cup = self.rules.cups[message.cup]
                self.rules.step(cup, self._rating_of, self._lobby.new_tournament_id, now)
            case CupNews():
                self._tell_some(next(cup for cup in self._seats.untold if cup.id == message.cup))
        self._tell_concerned()
        return reply

    def require_unseated(self, player: str) -> None:
        self._seats.free_if_over(player, self._now, self._commit)
        if cup := self._seats.held.get(player):
            table = cup.table_of(player)
            if table and table.tournament in cup.running:
                playing = "You are at a cup's table."
                raise Refusal("already_seated", playing, cup=cup.id, tournament=table.tournament)
            raise Refusal("already_seated", "You are checked in to a cup.", cup=cup.id)

    def remove_everywhere(self, player: str) -> None:
        self.rules.remove_everywhere(player, self._now)
        self._tell_concerned()

    def rate(self, rated: messages.Rated) -> None:
        if rated.player in self._ratings:
            self._ratings[rated.player] = Record(rated.rating, rated.played)

    def release(self, released: messages.Released) -> bool:
        """Count the end of a tournament, and return whether a cup was waiting for it."""
        cup = self.rules.playing(released.tournament)
        if cup or released.table:
            self._commit.write("SREM", keys.STARTED, released.tournament)
        if cup:
            self.rules.end_table(cup, released.tournament, released.table, self._now)
            self._tell_concerned()
        return cup is not None

    def contain(self, message: object) -> None:
        """Limit the harm of an input that could not be decided, so that no cup waits for it."""
        if isinstance(message, CupStep) and message.cup in self.rules.cups:
            self.rules.call_off(self.rules.cups[message.cup], self._now, "fault")
        elif isinstance(message, CupNews):
            self._seats.untold = {
                c: p for c, p in self._seats.untold.items() if c.id != message.cup
            }
        elif isinstance(message, messages.Released):
            self.release(messages.Released(tournament=message.tournament, started=False))

    def conclude(self) -> None:
        for cup in self._over:
            self._records.forget(cup)
        self._over.clear()
        self._records.answered.clear()

    def _cup(self, name: str) -> Cup:
        if name in self.rules.cups:
            return self.rules.cups[name]
        raise already_started() if name in self._over else unknown_cup()

    def _open(self, asked: messages.OpenCup) -> str:
        invited = frozenset(asked.invited) if asked.invited else None
        cup = self.rules.open({**asked.terms, "private": invited is not None}, self._now)
        self._records.keep(cup, Notes(invited, asked.meta), self._now, self._commit, asked.request)
        return cup.id

    def _change(self, cup: Cup, asked: messages.ChangeCup) -> None:
        notes = old = self._records.notes[cup.id]
        if "invited" in asked.replaces:
            notes = notes._replace(invited=frozenset(asked.invited) if asked.invited else None)
        if "meta" in asked.replaces:
            notes = notes._replace(meta=asked.meta)
        self.rules.change(cup, {**asked.terms, "private": notes.invited is not None}, self._now)
        if notes is not old:
            self._records.keep(cup, notes, self._now, self._commit)

    def _enter(self, cup: Cup, asked: messages.SignUp | messages.CheckIn) -> None:
        player = asked.by
        if player in cup.still_in:
            return
        self._records.require_invited(cup, asked.subject, is_guest=asked.is_guest)
        if isinstance(asked, messages.SignUp):
            self.rules.sign_up(cup, player, self._now)
            return
        self.rules.require_check_in(cup, player, self._now)
        self.require_unseated(player)
        self._lobby.require_unseated(player)
        self._ratings[player] = self._profiles.records[player]
        self._leave_lobby(player)
        self.rules.check_in(cup, player, self._now)

    def _leave_lobby(self, player: str) -> None:
        """Have the lobby let go of a player, so that nothing it does later undoes their seat."""
        self._lobby.leave(player, "closed", self._now)
        if seat := self._lobby.state.seats.get(player):
            if seat.kind == "tournament":
                _send_to_match(self._commit, messages.Unseat(tournament=seat.id, player=player))
            self._lobby.write(lobby_events.Freed(seat.id, player, called_off=False))

    def _tell_some(self, cup: Cup) -> None:
        # A Redis from an older backup may have a player in a lobby or a game that they have since
        # left for the cup. They are taken out of that first.
        players = () if cup.end else islice(self._seats.untold[cup], PLAYERS_A_DECISION)
        if player := next((p for p in players if p in self._lobby.state.seats), None):
            self._leave_lobby(player)
            self._seats.tell(cup, player, self._now, self._commit)
        else:
            self._seats.tell_some(cup, self._now, self._commit)

    def _remove(self, cup: Cup, asked: messages.RemoveFromCup) -> None:
        seq = cup.seq
        self.rules.remove(cup, asked.player, self._now)
        if cup.seq > seq:
            action = ModeratorAction(
                by=asked.by,
                action="remove_from_cup",
                player=asked.player,
                reason=asked.reason,
                cup=cup.id,
            )
            taken = journal.ActionTaken(type="action_taken", action=action)
            journal.record(self._commit, taken, self._now)

    def _rating_of(self, player: str) -> int:
        return self._ratings[player].rating

    def _on_edition(self, earlier: Cup, edition: Cup) -> None:
        self._records.keep(edition, self._records.notes[earlier.id], self._now, self._commit)

    def _on_event(self, cup: Cup, event: CupEvent) -> None:
        commit, concerned = self._commit, []
        self._records.append(cup, event, commit)
        if event["type"] == "signed_up" or event["type"] == "checked_in":
            self._profiles.note_seat(event["player"], self._now, commit)
            concerned = [event["player"]]
        elif event["type"] == "withdrew" or event["type"] == "removed":
            concerned = [event["player"]]
            if (table := cup.table_of(event["player"])) and table.tournament in cup.running:
                unseat = messages.Unseat(tournament=table.tournament, player=event["player"])
                _send_to_match(commit, unseat)
        elif event["type"] == "table_seated":
            concerned = event["players"]
            if event["tournament"]:
                self._start_table(cup, event["tournament"], concerned)
        elif event["type"] == "table_ended" or event["type"] == "table_voided":
            concerned = cup.tables_by_tournament[event["tournament"]].players
        elif event["type"] == "cup_ended":
            self._over.add(cup.id)
            for tournament in cup.running:
                _send_to_match(commit, messages.Abort(tournament=tournament))
            for player in cup.still_in:
                if self._seats.held.get(player, cup) is cup:
                    self._ratings.pop(player, None)
            log.info("cup_ended", cup=cup.id, outcome=event["outcome"], cause=event["cause"])
        self._concerned += ((cup, player) for player in concerned)
        stage_is_over = event["type"] in ("table_seated", "table_ended") and cup.next_stage_at
        if stage_is_over or event["type"] in ("cup_changed", "postponed", "cup_ended"):
            self._seats.tell_everyone_soon(cup, commit)

    def _tell_concerned(self) -> None:
        """Tell each player whom this decision concerns where they now stand.

        It runs after the decision's last event, so that a finalist's frame shows the cup's end.
        """
        for cup, player in dict.fromkeys(self._concerned):
            if self._seats.held.get(player) is cup and not cup.holds_seat(player):
                self._ratings.pop(player, None)
            self._seats.tell(cup, player, self._now, self._commit)
        self._concerned.clear()

    def _start_table(self, cup: Cup, tournament: str, players: list[str]) -> None:
        policy, terms = self._lobby.policy, cup.terms
        language = policy.languages[terms["language"]]
        records = ((player, self._ratings[player]) for player in players)
        start = messages.Start(
            tournament=tournament,
            language=terms["language"],
            rules=terms["rules"],
            rated=terms["rated"],
            word_list=language.words.hash,
            alphabet=language.spelling.alphabet,
            lower=dict(language.spelling.lower),
            bots=False,
            bot_ms=policy.bot_ms,
            players=[
                Entrant(id=p, bot=False, rating=r.rating, played=r.played) for p, r in records
            ],
            booked=True,
            cup="private" if terms["private"] else "public",
        )
        self._commit.write("SADD", keys.STARTED, tournament)
        _send_to_match(self._commit, start)


def _send_to_match(
    commit: Commit, message: messages.Start | messages.Unseat | messages.Abort
) -> None:
    commit.send(keys.starts(keys.match_of(message.tournament)), message)
