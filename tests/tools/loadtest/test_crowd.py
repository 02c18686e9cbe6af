import asyncio
import contextlib
import random
import time

import pytest
from yarl import URL

from tests.support.deployment import Deployment
from wordle_tools.loadtest.crowd import Crowd, until
from wordle_tools.loadtest.dialect import Dialect
from wordle_tools.loadtest.plan import Plan, guesses_from, now_ms, survey
from wordle_tools.loadtest.tally import Histogram, Tally


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("crowd"), lives=9, turns=12) as deployment:
        yield deployment


@contextlib.asynccontextmanager
async def playing(server, **plan):
    crowd = Crowd(Plan(players=8, pace=0.05, ramp=0, **plan), await survey(URL(server.url), None))
    crowd.arrive()
    try:
        assert await until(lambda: all(player.due for player in crowd.players), 60)
        yield crowd
    finally:
        assert await crowd.leave() == 0


async def test_a_stall_counts_against_every_guess_that_fell_due_in_it(server):
    async with playing(server) as crowd:
        crowd.take_tally()
        server.gateway.freeze()
        await asyncio.sleep(0.6)
        server.gateway.thaw()
        assert await until(lambda: crowd.tally.guesses >= 40, 60)

        # Counted from when they were sent, only the four guesses under way would be slow.
        latency = crowd.tally.latency
        assert latency.percentile(1 - 12 / latency.buckets.total()) > 200


async def test_dropped_players_resume_with_no_gap(server):
    async with playing(server, public=True) as crowd:
        for player in crowd.players:
            player.drop()
        crowd.take_tally()
        assert await until(lambda: crowd.tally.resumes == 8 and crowd.tally.guesses > 8, 60)
        assert (crowd.tally.gaps, crowd.tally.snapshots, crowd.tally.errors) == (0, 0, {})


async def test_after_a_snapshot_a_guess_is_due_within_one_beat_of_the_opponents(server):
    async with playing(server, skips=1, rules={"turn_ms": 120_000}) as crowd:
        waiter = next(one for one in crowd.players if one.next["player"] != one.id)
        mover = next(one for one in crowd.players if one.id == waiter.next["player"])
        waiter.ask({"type": "watch", "tournament": waiter.tournament})
        assert await until(lambda: crowd.tally.snapshots, 60)
        waiter.due += 3_600_000
        turn = {"tournament": mover.tournament, "duel": mover.duel, "turn": 1}
        for words in crowd.target.words.values():  # One of these has the right length.
            mover.ask({"type": "guess", **turn, "word": words[0]})
        assert await until(lambda: waiter.next["turn"] == 2, 60)
        assert waiter.due < now_ms() + 1000


async def test_a_lost_event_is_a_gap(server):
    async with playing(server) as crowd:
        crowd.players[0].seq -= 1
        assert await until(lambda: crowd.tally.gaps == 1, 60)


async def test_a_skipped_turn_times_the_clock(server):
    async with playing(server, skips=1, rules={"turn_ms": 1000}) as crowd:
        assert await until(lambda: crowd.tally.timer_lateness.buckets.total() >= 4, 60)
        assert (crowd.tally.guesses, crowd.tally.turns_lost) == (0, 0)


async def test_a_turn_that_runs_out_on_a_player_who_meant_to_guess_is_lost(server):
    async with playing(server, rules={"turn_ms": 1000}) as crowd:
        crowd.paused = True
        assert await until(lambda: crowd.tally.turns_lost >= 4, 60)


async def test_a_table_plays_again_when_its_tournament_ends(server):
    async with playing(server, rules={"lives": 1, "turns": 1}, onlookers=1) as crowd:
        first, (onlooker,) = crowd.tables[0].tournament, crowd.tables[0].onlookers
        assert await until(lambda: onlooker.tournament not in ("", first), 60)
        assert (crowd.tally.gaps, crowd.tally.errors) == (0, {})


async def test_guests_are_deleted_though_the_gateway_is_away_at_first(deploy):
    server = deploy()
    crowd = Crowd(Plan(players=8, pace=1, ramp=0), await survey(URL(server.url), None))
    crowd.arrive()
    assert await until(lambda: crowd.present == 8, 60)
    server.gateway.kill()
    leaving = asyncio.create_task(crowd.leave())
    await asyncio.to_thread(server.gateway.start)

    assert await leaving == 0


def test_percentiles_of_added_histograms_are_within_one_percent_above():
    rng, halves = random.Random(1), (Histogram(), Histogram())
    times = [rng.lognormvariate(2, 1.5) + 1 for _ in range(1000)]
    for number, ms in enumerate(times):
        halves[number % 2].note(ms)
    halves[0].add(halves[1])

    for share, rank in [(0.5, 499), (0.99, 989), (1, 999)]:
        exact = sorted(times)[rank]
        assert exact - 0.005 <= halves[0].percentile(share) <= exact * 1.011


def test_a_busy_or_late_generator_is_the_limit():
    late = Tally(seconds=10, cpu_seconds=1)
    assert not late.generator_was_limit
    late.generator_lag.note(100)

    assert late.generator_was_limit
    assert Tally(seconds=10, cpu_seconds=9.5).generator_was_limit


def test_a_slow_server_is_the_limit_though_its_bursts_delay_the_generator():
    tally = Tally(seconds=10, cpu_seconds=4)
    tally.latency.note(2000)
    tally.generator_lag.note(60)
    assert (tally.server_was_limit, tally.generator_was_limit) == (True, False)

    tally.generator_lag.note(1000)
    assert (tally.server_was_limit, tally.generator_was_limit) == (False, True)


class Full(Dialect):
    """Answers requests for a seat as a full server does, until `full` is cleared."""

    def __init__(self):
        self.full, self.asked_at, self.receivers = True, [], {}

    async def connect(self, url, place, receive):
        socket = await super().connect(url, place, receive)
        self.receivers[socket] = receive
        return socket

    def send(self, socket, frame):
        if not (self.full and frame["type"] in ("play", "create_room")):
            return super().send(socket, frame)
        self.asked_at.append(time.monotonic())
        refusal = {"type": "error", "id": frame["id"], "code": "unavailable", "retry_after_ms": 600}
        return asyncio.get_running_loop().call_soon(self.receivers[socket], refusal)


async def test_the_refused_are_counted_apart_and_ask_again_after_the_wait(server):
    dialect, plan = Full(), Plan(players=8, pace=1, ramp=0, onlookers=1)
    crowd = Crowd(plan, await survey(URL(server.url), None), dialect)
    crowd.arrive()
    try:
        assert await until(lambda: crowd.tally.refusals >= 2, 60)
        assert dialect.asked_at[1] - dialect.asked_at[0] >= 0.59
        assert (crowd.present, crowd.refused) == (0, 9)

        dialect.full = False
        assert await until(lambda: crowd.present == 9, 60)
        assert (crowd.refused, crowd.tally.errors) == (0, {})
    finally:
        await crowd.leave()


def test_secrets_are_guessed_only_where_there_is_no_other_word():
    assert guesses_from(["bake", "cakes"], ["bake", "bare", "cakes"]) == {4: ["bare"], 5: ["cakes"]}
