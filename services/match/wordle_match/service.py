"""One match partition: it hands the inputs to its tournaments' referees, and stores their events.

No turn may run out in an outage. So time that is owed is given back before anything else is
decided, and a turn is skipped only once a report from after its deadline has come in. The partition
asks the gateways for such a report, so that the skip does not have to wait for their next one.
"""

import asyncio
from collections.abc import Awaitable, Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import orjson
import structlog
from pydantic import BaseModel, TypeAdapter

from wordle_match.inputs import MatchInput, Recover, Review, Tick
from wordle_match.projections import record, record_end, retire
from wordle_match.word_lists import WordLists
from wordle_shared.archive.logs import Logs, parse
from wordle_shared.archive.signing_keys import published_signer
from wordle_shared.game.attendance import Attendance
from wordle_shared.game.clocks import first_deadline, next_due, run_clocks
from wordle_shared.game.cups.results import result_of
from wordle_shared.game.entrants import entrants_of
from wordle_shared.game.liveness import REPORT_MS, Departure, Liveness
from wordle_shared.game.outages import AttendanceRecord
from wordle_shared.game.referee import Referee
from wordle_shared.game.signatures import Signer
from wordle_shared.game.tournament import NewerLogError, Tournament, fold
from wordle_shared.moderation import refused_words
from wordle_shared.process import metrics
from wordle_shared.protocol.ids import partition_of
from wordle_shared.protocol.messages import (
    NOT_RUNNING,
    PRESENCE_HINT,
    Abort,
    Guess,
    Released,
    Reply,
    Resign,
    Start,
    Unseat,
)
from wordle_shared.runtime.commit import Commit
from wordle_shared.runtime.inbox import parser_of
from wordle_shared.runtime.service import Batch, Input, Service
from wordle_shared.runtime.timers import Timers
from wordle_shared.store import Store, UnavailableError, keys
from wordle_shared.store.keys import Partition
from wordle_shared.words import WordList

ASK_AGAIN_MS = 30
"""The least time between two requests for reports."""
ASK_AGAIN_UNANSWERED_MS = 250
"""The least time before the next request, if no gateway has answered the last one."""

_RECORD = TypeAdapter(AttendanceRecord)

log = structlog.get_logger()


@dataclass(frozen=True)
class Parts:
    """The parts that all of a worker's partitions share. They are kept through a rebuild."""

    store: Store
    logs: Logs
    word_lists: WordLists
    signer: Signer | None
    absent_ms: int
    rng: Random


class Facts(NamedTuple):
    """What is needed to start a tournament, besides the lobby's message."""

    words: WordList
    earlier: list[bytes]
    """The tournament's log, if it has been started before."""
    has_left: bool
    """Whether it has been played, and its log has left Redis."""


class MatchService(Service[MatchInput]):
    parser = parser_of(MatchInput)

    def __init__(self, partition: Partition, parts: Parts) -> None:
        self.sources = [keys.starts(partition)]
        self.outputs = {keys.results(partition): [keys.LOBBY, keys.RATING]}
        self.referees: dict[str, Referee] = {}
        self._attendance: dict[str, Attendance] = {}
        self._partition = partition
        self._parts = parts
        self._signer = parts.signer
        self._liveness = Liveness()
        self._timers = Timers()
        self._facts: dict[str, Facts] = {}
        self._damaged: dict[str, Exception] = {}
        self._now = self._asked_at = 0

    async def recover(self, now: int) -> None:
        store = self._parts.store
        # The public key is published at each takeover, since a failover may have lost it.
        self._signer = await published_signer(store, self._signer, self._parts.rng)
        running = sorted(await store.call("SMEMBERS", keys.running(self._partition)))
        await asyncio.gather(*(self._replay(tournament.decode(), now) for tournament in running))

    async def _replay(self, tournament: str, now: int) -> None:
        try:
            lines, stored = await asyncio.gather(
                self._parts.logs.in_redis(tournament),
                self._parts.store.call("HGET", keys.attendance(self._partition), tournament),
            )
            state = fold(parse(lines))
            # The referee is kept before its words are fetched, so that the tournament can be
            # aborted with a last event if the words are gone.
            referee = Referee.resume(state, WordList.of(["none"], []), self._signer)
            # A record that an earlier release stored does not say where the players are. The
            # upgrade stopped their gateways, so that is given as the reason why they are away.
            attendance = self._hold(referee, _RECORD.validate_json(stored or b"{}"))
            attendance.expect_everyone(Departure(now, "gateway_lost"))
            referee.words = await self._parts.word_lists.get(state.word_list)
            self._timers.set(tournament, min(next_due(state) or now, now))
        except UnavailableError:
            raise
        except NewerLogError as error:
            # The tournament is left as it is, for a worker of the release that began it.
            log.error("tournament_not_run", tournament=tournament, why=str(error))
        except Exception as error:
            self._damaged[tournament] = error

    def _hold(self, referee: Referee, stored: AttendanceRecord) -> Attendance:
        attendance = Attendance(referee, stored, self._liveness, self._parts.absent_ms)
        self.referees[referee.tournament.id] = referee
        self._attendance[referee.tournament.id] = attendance
        return attendance

    def prepare(self, message: MatchInput) -> Awaitable[None] | None:
        return self._fetch_facts(message) if message.type == "start" else None

    async def _fetch_facts(self, start: Start) -> None:
        self._facts[start.tournament] = Facts(
            *await asyncio.gather(
                self._parts.word_lists.get(start.word_list),
                # Only Redis is asked, because no start may wait for the archive.
                self._parts.logs.in_redis(start.tournament),
                self._parts.logs.has_left(start.tournament),
            )
        )

    def agenda(self, batch: Batch[MatchInput], commit: Commit) -> Iterator[Input[MatchInput]]:
        now, liveness = batch.now, self._liveness
        self._now = now
        liveness.begin_batch(batch.heard_before, batch.heard_at, now)
        has_news = batch.heard_at > batch.heard_before
        for tournament in list(self._damaged):
            yield Input(Recover(tournament=tournament), now)
        if liveness.outage:
            # A message from the lobby does not end an outage, but it may end a duel or a whole
            # tournament. So that tournament first gets back the time that it has lost so far.
            messages = (item.message for item in batch.inputs)
            named = [one.tournament for one in messages if isinstance(one, Unseat | Abort)]
            for tournament in list(self.referees) if has_news else named:
                yield Input(Review(tournament=tournament), now)
        for tournament in liveness.follow(batch.reports):
            yield Input(Review(tournament=tournament), now)
        yield from batch.inputs
        if has_news or not liveness.outage:
            for tournament in self._timers.pop_due(now):
                yield Input(Tick(tournament=tournament), batch.read_to)
        # Ask for reports if a timer is still due, since it is waiting for one. Also ask if the
        # regular reports are late, so that a quick change of worker does not look like an outage.
        due = self._timers.earliest()
        wanted = due is not None and (due <= now or now - batch.heard_at > REPORT_MS)
        if wanted and now >= self._ask_again_at():
            self._asked_at, commit.wants_reports = now, True
        self._facts.clear()

    def wake_at(self) -> int | None:
        due = self._timers.earliest()
        return due if due is None or due > self._now else self._ask_again_at()

    def _ask_again_at(self) -> int:
        answered = self._liveness.heard_at >= self._asked_at
        return self._asked_at + (ASK_AGAIN_MS if answered else ASK_AGAIN_UNANSWERED_MS)

    def decide(self, item: Input[MatchInput], now: int, commit: Commit) -> Reply | None:
        message = item.message
        if message.type == "start":
            self._start(message, now, commit)
            return None
        if message.type == "recover":
            raise self._damaged[message.tournament]
        if message.type == "attend" or message.type == "seen":
            return None
        referee = self.referees.get(message.tournament)
        if referee and referee.tournament.finished:
            self._end(referee, now, commit)
        if referee is None or referee.tournament.finished:
            return {"code": NOT_RUNNING, "received_at": item.at}
        receipt, now = referee.tournament.receipt, max(now, referee.tournament.at)
        try:
            if message.type == "review":
                self._attendance[message.tournament].review(now)
            elif isinstance(message, Unseat):
                # This message does not come through the inbox, where earlier guesses may still be
                # unread. So no turn may be skipped because of its time.
                referee.resign(message.player, now)
                run_clocks(referee, 0, now)
            else:
                self._play(referee, item, now)
        finally:  # A turn may have run out before a command was refused.
            self._store_events(referee, receipt, now, commit)
        return None

    def _play(self, referee: Referee, item: Input[MatchInput], now: int) -> None:
        """Apply one input to a tournament.

        First the turns that had run out when Redis took the input in are skipped. Then the input is
        decided, and then whatever is due after it, such as a bot's move.
        """
        message, state = item.message, referee.tournament
        attendance = self._attendance[state.id]
        if referee.due is not None and referee.due <= now:
            guessing = message.by if isinstance(message, Guess) else None
            run_clocks(referee, attendance.clear_until(item.at, now, guessing), now)
            if guessing:
                attendance.admit_late_guess(guessing, item.at, now)
        match message:
            case Guess():
                referee.guess(message.by, message.duel, message.turn, message.word, item.at, now)
            case Resign():
                referee.resign(message.by, now)
            case Abort() if not state.finished:
                referee.finish(now, aborted=True)
            case Tick():
                attendance.resign_absentee(item.at, now)
        run_clocks(referee, min(item.at, first_deadline(state) - 1), now)

    def _start(self, start: Start, now: int, commit: Commit) -> None:
        tournament, rng = start.tournament, self._parts.rng
        if partition_of(tournament) != self._partition.number:
            raise ValueError("a start for another partition")
        words, earlier, has_left = self._facts[tournament]
        if tournament in self.referees:
            self._refuse_restart(start, self.referees[tournament].tournament, commit)
        elif earlier or has_left:
            self._refuse_restart(start, fold(parse(earlier)) if earlier else None, commit)
        else:
            players, levels = entrants_of(start, rng)
            seed = rng.randbytes(32)
            referee = Referee.start(start, players, levels, words, seed, now, self._signer)
            attendance = self._hold(referee, AttendanceRecord())
            attendance.expect_everyone(Departure(now, "closed"))
            attendance.review(now)
            self._facts[tournament] = Facts(words, [], has_left=True)
            run_clocks(referee, now, now)
            self._store_events(referee, "", now, commit)

    def _refuse_restart(self, start: Start, state: Tournament | None, commit: Commit) -> None:
        """Free the seats of those who are sent to a tournament that has begun without them.

        That happens when the lobby has lost its last commits in a failover, and so starts the same
        tournament a second time.
        """
        playing = [player.id for player in state.still_in()] if state and not state.finished else []
        if extra := [player["id"] for player in start.players if player["id"] not in playing]:
            released = Released(tournament=start.tournament, started=False, players=extra)
            commit.send(keys.results(self._partition), released)

    def contain(self, message: BaseModel, now: int, commit: Commit) -> None:
        tournament = getattr(message, "tournament", None)
        if not isinstance(tournament, str) or partition_of(tournament) != self._partition.number:
            return
        damaged = self._damaged.pop(tournament, None)
        referee = self.referees.get(tournament)
        if referee and referee.tournament.finished:
            self._end(referee, now, commit)
        elif referee:
            receipt = referee.tournament.receipt
            referee.finish(max(now, referee.tournament.at), aborted=True)
            self._store_events(referee, receipt, now, commit)
        elif damaged or getattr(message, "type", None) == "start":
            retire(commit, self._partition, tournament, started=False)

    def _store_events(self, referee: Referee, after: str, now: int, commit: Commit) -> None:
        state = referee.tournament
        if referee.events:
            record(commit, self._partition, state, referee.events, after)
            referee.events = []
        while referee.skipped_late_by:
            metrics.TIMER_LATENESS_SECONDS.observe(referee.skipped_late_by.pop() / 1000)
        if state.finished:
            self._end(referee, now, commit)
        else:
            attendance = self._attendance[state.id]
            if attendance.changed:
                attendance.changed = False
                stored = orjson.dumps(attendance.record)
                commit.write("HSET", keys.attendance(self._partition), state.id, stored)
                commit.tell(keys.log(state.id, self._partition), PRESENCE_HINT)
            absence = attendance.next_absence()
            due = referee.due or now
            self._timers.set(state.id, min(due, absence[0]) if absence else due)

    def _end(self, referee: Referee, now: int, commit: Commit) -> None:
        """Let go of a finished tournament.

        In a cup, a player who made no guess and has no socket does not reach the next stage. A
        table can end before every gateway has reported its players, so its result may have to wait
        for those reports.
        """
        state, table = referee.tournament, None
        if "cup" in state.setup:
            table = result_of(state, self._attendance[state.id].within_reach(now))
            reported_by = self._liveness.all_reported_by(state.started_at)
            anyone_absent = not state.aborted and any(line["absent"] for line in table["lines"])
            if anyone_absent and self._liveness.heard_at < reported_by:
                self._timers.set(state.id, reported_by)
                return
        record_end(commit, self._partition, state, table)
        refused_words.count(commit, self._partition, referee)
        self._timers.set(state.id, None)
        del self.referees[state.id], self._attendance[state.id]
