"""The lobby on the stream runtime: it hands inputs to the rules, and stores their events."""

import asyncio
from collections.abc import Awaitable, Iterator
from dataclasses import replace
from datetime import UTC, tzinfo
from random import Random

from pydantic import BaseModel

from wordle_lobby.bookings import BookingRecords
from wordle_lobby.cups.inputs import CupInput
from wordle_lobby.cups.running import Cups
from wordle_lobby.inputs import LobbyInput, Review, Seeking, Tick
from wordle_lobby.profiles import Profiles
from wordle_lobby.projections import Projections
from wordle_lobby.words import change_words
from wordle_shared.archive import stored_lists
from wordle_shared.archive.lobby_log import LobbyLog
from wordle_shared.game.events import Standing
from wordle_shared.game.liveness import Liveness
from wordle_shared.game.lobby import events
from wordle_shared.game.lobby.bookings import Bookings
from wordle_shared.game.lobby.clock import LobbyClock
from wordle_shared.game.lobby.events import Outcome
from wordle_shared.game.lobby.policy import Policy
from wordle_shared.game.lobby.room_codes import read_code
from wordle_shared.game.lobby.rooms import Rooms
from wordle_shared.game.lobby.rules import LobbyRules
from wordle_shared.game.lobby.seating import Seating
from wordle_shared.game.rules import RoomRules
from wordle_shared.game.signatures import Signer
from wordle_shared.moderation.current_words import CurrentWords
from wordle_shared.protocol import messages
from wordle_shared.protocol.messages import Reply
from wordle_shared.protocol.rooms import Result
from wordle_shared.runtime.commit import Commit
from wordle_shared.runtime.inbox import parser_of
from wordle_shared.runtime.service import Batch, Input, Service
from wordle_shared.runtime.timers import Timers
from wordle_shared.store import Store, keys


class LobbyService(Service[LobbyInput]):
    parser = parser_of(LobbyInput)
    # A player who has been told their place may press Play before the lobby has heard of it.
    sources_first = True

    def __init__(
        self,
        store: Store,
        policy: Policy,
        partitions: int,
        rng: Random,
        zone: tzinfo = UTC,
        signer: Signer | None = None,
    ) -> None:
        self._matches = matches = [keys.match(number) for number in range(partitions)]
        self.sources = keys.sources_of(keys.LOBBY, partitions)
        self.outputs = {keys.starts(match): [match] for match in matches}
        self.outputs[keys.ACCOUNTS] = [keys.LOBBY, keys.RATING]
        self.seating = Seating()
        self.profiles = Profiles(store)
        self._store = store
        self._words = CurrentWords(policy.languages)
        self._policy = policy = replace(policy, languages=self._words.languages)
        self._log = LobbyLog()
        self._rules = LobbyRules(self.seating, policy, partitions, rng, self._on_event)
        self._rooms = Rooms(self._rules)
        self._bookings = Bookings(self._rules)
        self._records = BookingRecords(store)
        self.cups = Cups(store, self._rules, self.profiles, zone, signer, rng)
        self._liveness = Liveness()
        self._clock = LobbyClock(self._rules, self._liveness)
        self._timers = Timers()
        self._commit = Commit(keys.LOBBY)
        self._now = 0
        self._paused = False
        """This is True while no gateway is heard. Timers do not fire then, because players cannot
        reach the lobby."""

    async def recover(self, now: int) -> None:
        await self._words.refresh(self._store)
        lists = [language.words for language in self._policy.languages.values()]
        await stored_lists.offer(self._store, lists, now)
        await self._log.replay(self._store, self.seating)
        lobbies = self.seating.lobbies.values()
        await asyncio.gather(*(self.profiles.fetch(lobby.players) for lobby in lobbies))
        await self._records.recover(list(self.seating.booked.values()))
        await self.cups.recover()
        self._clock.resume(now)
        for name in [*self.seating.lobbies, *(group.id for group in self.seating.groups.values())]:
            self._set_timer(name)

    def prepare(self, message: LobbyInput) -> Awaitable[None] | None:
        if isinstance(message, CupInput):
            return self.cups.prepare(message)
        if isinstance(message, Seeking):
            return self.profiles.fetch([message.by])
        waiting = self._clock.absent_since
        if isinstance(message, messages.AccountChanged) and message.player in waiting:
            return self.profiles.fetch([message.player])
        if isinstance(message, messages.BookRoom) and message.request:
            return self._records.fetch_answer(message.request)
        return None

    def agenda(self, batch: Batch[LobbyInput], commit: Commit) -> Iterator[Input[LobbyInput]]:
        self._commit, self._now = commit, batch.now
        self._rules.sick = {m.number for m in self._matches if keys.results(m) in batch.sick}
        self._liveness.begin_batch(batch.heard_before, batch.heard_at, batch.now)
        self.cups.begin_batch(self._liveness, batch.now, commit)
        self._paused = bool(self._liveness.outage) and batch.heard_at == batch.heard_before
        if self._liveness.outage and not self._paused:
            self._clock.resume(batch.now)
        for lobby in self._liveness.follow(batch.reports):
            yield Input(Review(lobby=lobby), batch.now)
        for item in batch.inputs:
            if item.origin and item.origin.gateway is not None:
                yield from self._due(item.at)
            yield item
        if batch.drained:
            yield from self._due(batch.now)
        yield from self.cups.due(batch.heard_at if batch.drained else 0)

    def _due(self, until: int) -> Iterator[Input[Tick]]:
        for lobby in () if self._paused else self._timers.pop_due(until):
            yield Input(Tick(lobby=lobby), until)

    def wake_at(self) -> int | None:
        times = [] if self._paused else [self._timers.earliest(), self.cups.wake_at()]
        return min(filter(None, times), default=None)

    def decide(self, item: Input[LobbyInput], now: int, commit: Commit) -> Reply | None:
        rules, rooms, m = self._rules, self._rooms, item.message
        if isinstance(m, CupInput):
            return self.cups.decide(m, now)
        if isinstance(m, Seeking):
            self.cups.require_unseated(m.by)
        match m:
            case messages.Play(room=str(code)):
                if room := self.seating.rooms.get(read_code(code)):
                    self._records.require_invited(room, m.subject)
                rooms.enter(m.by, code, now)
            case messages.Play():
                rules.play(m.by, m.language, now)
            case messages.CreateRoom():
                return {"room": rooms.create(m.by, m.language, _own(m.rules), m.bots, now)}
            case messages.Rematch():
                return {"room": rooms.rematch(m.by, m.tournament, m.language, m.rules, m.bots, now)}
            case messages.StartRoom():
                rooms.start(m.by, m.room, now)
            case messages.Kick():
                rooms.kick(m.by, m.room, m.player, bool(m.keep_out), now)
            case messages.Readmit():
                rooms.readmit(m.by, m.room, m.player)
            case messages.BookRoom():
                return self._records.answered.get(m.request) or self._book(m, now, commit)
            case messages.StartBooked():
                self._bookings.start(m.tournament, now)
            case messages.CallOffBooked():
                self._bookings.call_off(m.tournament, now)
            case messages.RoomRestored():
                self._reopen(m, now, commit)
            case messages.RoomIsOver():
                self._end_as_recorded(m.result, now)
            case messages.Cancel():
                rules.leave(m.by, "cancelled", now, m.lobby)
            case messages.AccountChanged(change="banned" | "erased"):
                rules.leave(m.player, "closed", now)
                self.cups.remove_everywhere(m.player)
            case messages.AccountChanged(change="renamed"):
                rules.renamed(m.player)
            case messages.ChangeWords():
                return change_words(self._words, m, now, commit)
            case messages.Rated():
                self.profiles.rate(m, commit)
                self.cups.rate(m)
            case Review():
                self._clock.review(m.lobby, now)
                self._set_timer(m.lobby)
            case messages.Placed():
                rules.placed(m.player, m.tournament)
            case messages.Released() if not self.cups.release(m):
                rules.release(m.tournament, m.started, m.players, _result(m), now)
            case Tick():
                self._timers.set(m.lobby, self._clock.run(m.lobby, item.at, now))
        return None

    def _book(self, asked: messages.BookRoom, now: int, commit: Commit) -> Reply:
        invited = len(set(asked.invited)) if asked.invited else None
        room = self._bookings.book(
            asked.language, _own(asked.rules), asked.bots, invited, asked.starts_at, now
        )
        return self._records.add(room, asked, now, commit)

    def _reopen(self, restored: messages.RoomRestored, now: int, commit: Commit) -> None:
        room = restored.room
        if room["tournament"] in self.seating.booked:
            return
        terms = room["tournament"], room["language"], room["rules"], room["bots"]
        opened = events.Opened(
            restored.lobby,
            *terms,
            starts_at=room["starts_at"],
            room=room["room"],
            booked=True,
            invited=room["invited"],
            closes_at=restored.closes_at,
        )
        self._records.keep(self._bookings.reopen(opened, now), restored, commit)

    def _end_as_recorded(self, result: Result, now: int) -> None:
        """End a booked room with the result that a recovery has found in the journal."""
        tournament, lines = result["tournament"], result["standings"]
        standings = [Standing(player=line["player"], place=line["place"]) for line in lines]
        bots = [line["player"] for line in lines if line["bot"]]
        end = events.Settled(tournament, result["outcome"], result["finished_at"], standings, bots)
        self._records.already_in_journal = tournament
        self._rules.release(tournament, True, None, end, now)

    def contain(self, message: BaseModel, now: int, commit: Commit) -> None:
        self.cups.contain(message)
        if isinstance(message, Tick) and (lobby := self.seating.lobbies.get(message.lobby)):
            self._rules.close(lobby, now)

    def conclude(self, commit: Commit) -> None:
        self._log.compact(self.seating, commit)
        self.profiles.keep_only(self._clock.absent_since)
        self._records.answered.clear()
        self.cups.conclude()
        commit.wants_reports |= self._clock.wants_reports
        self._clock.wants_reports = False

    def _on_event(self, event: events.Event) -> None:
        self._log.append(self.seating.seq, event, self._commit)
        parts = (self.seating, self.profiles, self._records, self._policy)
        Projections(*parts, self._commit).project(event)
        waiting = self._clock.absent_since
        match event:
            case events.Joined(name, player):
                self._clock.expect(name, player, self._now)
                self.profiles.note_seat(player, self._now, self._commit)
            case events.Left(_, player):
                del waiting[player]
            case events.Started(_, tournament):
                for player in self.seating.started[tournament].players:
                    del waiting[player]
            case events.Ended(tournament) | events.Closed(rematch_of=str(tournament)):
                if group := self.seating.groups.get(tournament):
                    self._set_timer(group.id)
        if lobby := getattr(event, "lobby", None):
            self._set_timer(lobby)

    def _set_timer(self, name: str) -> None:
        self._timers.set(name, self._clock.next_due(name))


def _own(rules: RoomRules | None) -> dict[str, object]:
    return rules.model_dump(exclude_none=True) if rules else {}


def _result(released: messages.Released) -> events.Settled | None:
    if (finish := released.finish) is None:
        return None
    outcome: Outcome = "aborted" if finish.aborted else "finished"
    return events.Settled(released.tournament, outcome, finish.at, finish.standings, finish.bots)
