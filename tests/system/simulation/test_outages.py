"""When time is given back and when it is not: lost gateways and proxies, crowds, and absence."""

import orjson
import pytest

from tests.system.simulation.stage import SERVICES, duel_in_order, events, given_back, staged
from tests.system.simulation.test_cups import checked_in
from wordle_gateway import limits
from wordle_shared.game.outages import ALLOWANCE_MS, RETURN_MS
from wordle_shared.protocol import messages
from wordle_shared.runtime import inbox, lease
from wordle_shared.store import keys

MISSES = {4: "quiz", 5: "vixen", 6: "sphinx"}


def miss(stage, puppet, tournament):
    """Send a wrong word for the player's running turn."""
    picture = puppet.pictures[tournament]
    ((duel, turn),) = [(d, t) for d, t in picture.turns.items() if t and t["player"] == puppet.id]
    word = MISSES[picture.lengths[duel]]
    puppet.send("guess", tournament=tournament, duel=duel, turn=turn["turn"], word=word)
    stage.wait(0.05)


def hold_greetings(stage, gateway, seconds):
    """Make the gateway's greetings queue, as in a storm of them."""
    until = stage.timeline.now + seconds
    gateway.gateway.greetings.take_longest_wait = lambda: float(stage.timeline.now < until)


@pytest.mark.parametrize("end", ["kill", "terminate"])
@pytest.mark.parametrize("left", [0.1, 0.7, 4])
@pytest.mark.parametrize("away", [0.6, 3, 9])
def test_a_player_whose_gateway_dies_loses_no_turn(end, left, away):
    with staged() as stage:
        mover, waiter, tournament = duel_in_order(stage)
        stage.wait(4.9 - left)
        getattr(mover.socket.host, end)()
        stage.wait(away)
        mover.connect([waiter.socket.host])
        stage.wait(0.05)
        assert not events(stage, tournament, "turn_skipped")
        if away > 1:
            assert away * 1000 <= given_back(stage, tournament) <= away * 1000 + 1500


def test_a_player_who_does_not_come_back_holds_the_others_up_for_ten_seconds():
    with staged() as stage:
        mover, _, tournament = duel_in_order(stage)
        mover.socket.host.kill()
        stage.wait(5 + RETURN_MS / 1000)
        assert len(events(stage, tournament, "turn_skipped")) == 1
        assert RETURN_MS - 500 <= given_back(stage, tournament) <= RETURN_MS


@pytest.mark.parametrize("whose", ["their own connection", "the opponent's gateway"])
def test_no_time_is_given_back_for(whose):
    with staged() as stage:
        mover, waiter, tournament = duel_in_order(stage)
        mover.socket.reset() if whose == "their own connection" else waiter.socket.host.kill()
        stage.wait(5.1)
        assert len(events(stage, tournament, "turn_skipped")) == 1
        assert not given_back(stage, tournament)


def test_a_gateway_that_dies_is_known_to_the_next_match_worker():
    with staged([*SERVICES, "match"]) as stage:
        mover, waiter, tournament = duel_in_order(stage)
        mover.socket.host.kill()
        next(h for h in stage.running("match") if h.workers[0].owned).kill()
        stage.wait(8)
        mover.connect([waiter.socket.host])
        stage.wait(0.05)
        assert not events(stage, tournament, "turn_skipped")
        assert given_back(stage, tournament) >= 8000


@pytest.mark.parametrize("seconds", [20, 100])
def test_time_is_given_back_while_gateways_are_too_far_behind_to_greet(seconds):
    with staged() as stage:
        mover, waiter, tournament = duel_in_order(stage)
        mover.socket.reset()
        hold_greetings(stage, waiter.socket.host, seconds)
        stage.wait(min(seconds, 66))
        assert bool(events(stage, tournament, "turn_skipped")) == (seconds == 100)
        assert 15_000 <= given_back(stage, tournament) <= ALLOWANCE_MS["backlog"]
        stage.wait(40)


def test_a_gateway_says_so_when_its_greetings_queue(monkeypatch):
    monkeypatch.setattr(limits, "GREETINGS_AT_ONCE", 0)
    with staged(["gateway", "lobby match rating"]) as stage:
        stage.guest(stage.running("gateway")[0])
        stage.wait(limits.QUEUE_SECONDS + 0.5)
        ((runner, _),) = stage.running("match")[0].workers[1].owned.values()
        behind = runner.service._liveness.behind
        assert behind.end - behind.start > limits.QUEUE_SECONDS * 1000
        stage.running("gateway")[0].gateway.greetings._places.release()


@pytest.mark.parametrize("opponent", ["stays", "leaves"])
def test_an_absent_player_is_resigned_at_their_turn_if_somebody_waits(opponent):
    with staged(absent_seconds=7, turns=6) as stage:
        mover, waiter, tournament = duel_in_order(stage)
        mover.socket.reset()
        if opponent == "leaves":
            waiter.socket.reset("closed")
        stage.wait(9.9)  # The second turn, from 5 s to 10 s, is the opponent's.
        assert not events(stage, tournament, "player_resigned")
        stage.wait(0.3)
        resigned = [
            (e["player"], e["reason"]) for e in events(stage, tournament, "player_resigned")
        ]
        assert resigned == ([(mover.id, "absent")] if opponent == "stays" else [])


@pytest.mark.parametrize("absent_seconds", [0, 2])
def test_a_player_who_is_connected_may_skip_for_ever(absent_seconds):
    with staged(absent_seconds=absent_seconds, turns=3) as stage:
        mover, _, tournament = duel_in_order(stage)
        if not absent_seconds:
            mover.socket.reset()
        stage.wait(31)
        assert len(events(stage, tournament, "turn_skipped")) == 6


def test_absence_counts_from_zero_after_an_outage():
    with staged(absent_seconds=3) as stage:
        mover, _, tournament = duel_in_order(stage)
        mover.socket.reset()
        stage.wait(1)
        (worker,) = stage.running("match")
        worker.process.frozen = True
        stage.wait(10)
        worker.process.thaw()
        stage.wait(2.9)
        assert not events(stage, tournament, "player_resigned")
        stage.wait(0.3)
        assert events(stage, tournament, "player_resigned")


def cup_table(stage, seats):
    """A cup with one table that has just begun, its players, and its tournament."""
    cup, players = checked_in(stage, seats, rules={"seats": seats})
    stage.wait(2)
    return cup, players, players[0].playing[-1]


@pytest.mark.parametrize("ending", ["withdrawal", "calling off"])
def test_time_is_given_back_before_the_lobby_ends_a_table_after_an_outage(ending):
    with staged() as stage:
        cup, players, tournament = cup_table(stage, 2)
        stage.running("match")[0].kill()
        stage.wait(0.1)
        withdrawal = messages.Withdraw(by=players[0].id, cup=cup)
        stage.backend.ask(withdrawal if ending == "withdrawal" else messages.CallOffCup(cup=cup))
        stage.wait(4)
        assert events(stage, tournament, "tournament_finished")
        assert given_back(stage, tournament) > 1000


def test_a_duel_that_begins_as_an_outage_ends_is_not_given_the_time_from_before_it():
    with staged(turn_seconds=30) as stage:
        cup, players, tournament = cup_table(stage, 3)
        leaving = players[0].pictures[tournament].turns[1]["player"]
        stage.running("match")[0].kill()
        stage.wait(0.1)
        stage.backend.ask(messages.Withdraw(by=leaving, cup=cup))
        stage.wait(4)
        _, second = events(stage, tournament, "duel_started")
        extensions = events(stage, tournament, "clock_extended")
        assert sum(e["by_ms"] for e in extensions if e["seq"] < second["seq"]) > 1000
        assert sum(e["by_ms"] for e in extensions if e["seq"] > second["seq"]) < 500


def stall_after_its_next_read(stage, host):
    watch = stage.redis.watch

    def stall(store, request, run):
        if store is host.store and request.script is lease.READ:
            host.process.frozen, stage.redis.watch = True, watch
            stage.outages.update()
        return watch(store, request, run)

    stage.redis.watch = stall


@pytest.mark.parametrize("seconds", [1.3, 2.5, 6])
def test_a_worker_that_stalls_as_it_starts_its_only_tournament_gives_the_time_back(seconds):
    with staged() as stage:
        (match,) = stage.running("match")
        anna, bo = (stage.guest(gateway) for gateway in stage.running("gateway"))
        anna.send("play")
        stage.wait(0.05)
        stall_after_its_next_read(stage, match)
        bo.send("play")
        stage.wait(seconds)
        assert match.process.frozen and not stage.logs()
        match.process.thaw()
        stage.wait(0.3)
        assert given_back(stage, anna.playing[-1]) >= seconds * 1000 - 100


def test_a_stall_during_a_read_is_measured_by_the_clock_after_it():
    with staged(turn_seconds=60) as stage:
        mover, _, tournament = duel_in_order(stage)
        (match,) = stage.running("match")
        stall_after_its_next_read(stage, match)
        while not match.process.frozen:
            stage.wait(0.01)
        stage.wait(0.4)
        mover.send("guess", tournament=tournament, duel=1, turn=1, word="zzzz")
        stage.wait(0.9)
        match.process.thaw()
        stage.wait(0.3)
        assert given_back(stage, tournament) >= 1300


def test_a_client_that_the_listen_queue_turned_away_loses_no_turn():
    with staged() as stage:
        mover, waiter, tournament = duel_in_order(stage)
        stage.wait(4.7)
        mover.socket.reset("closed")
        hold_greetings(stage, waiter.socket.host, 7.5)
        stage.wait(15)  # TCP tries again after 1, 3, 7 and 15 s, and only the last gets through.
        mover.connect([waiter.socket.host])
        stage.wait(0.05)
        miss(stage, mover, tournament)
        assert events(stage, tournament, "guess_made")
        assert not events(stage, tournament, "turn_skipped")


def test_idle_seats_cause_no_write():
    with staged(turn_seconds=60) as stage:
        stage.duel()
        stage.guest(stage.running("gateway")[0]).send("create_room")
        stage.wait(1)
        written, watch = set(), stage.redis.watch

        def note(store, request, run):
            reply = watch(store, request, run)
            if request.script is not lease.CLAIM:
                written.update(key for key in stage.redis.written if b":workers:" not in key)
            return reply

        stage.redis.watch = note
        stage.wait(5)
        assert written == set()


def test_a_late_guess_counts_while_an_earlier_turn_waits_for_a_silent_gateway():
    with staged(seats=4) as stage:
        gateways = stage.running("gateway")
        players = {p.id: p for p in (stage.guest(gateways[0]) for _ in range(4))}
        for player in players.values():
            player.send("play")
        stage.wait(0.05)
        tournament = player.playing[0]
        stranded, late = (players[t["player"]] for t in player.pictures[tournament].turns.values())
        stranded.socket.reset("closed")
        stage.wait(0.05)
        stranded.connect([gateways[1]])
        stage.wait(4.7)
        gateways[1].kill()
        stage.wait(0.3)
        miss(stage, late, tournament)
        assert [event["player"] for event in events(stage, tournament, "guess_made")] == [late.id]


def test_what_release_0_2_0_left_in_redis_is_read():
    with staged() as stage:
        mover, _, tournament = duel_in_order(stage)
        stage.wait(0.2)
        stage.running("match")[0].kill()
        partition, gateway = keys.match(0), mover.socket.host.gateway
        sockets = {"at": {mover.id: ["old"]}, "left_at": {}, "greeting_wait_ms": 0}
        stage.redis.ask("HSET", keys.attendance(partition), tournament, orjson.dumps(sockets))
        attend = {"tournament": tournament, "player": mover.id, "gateway": "old", "present": True}
        for where, message in (
            (partition, {"type": "attend", **attend, "ref": 1}),
            (keys.LOBBY, {"type": "seen", "players": [mover.id], "gone": False}),
        ):
            mover.socket.host.process.call_later(0, inbox.append, gateway.store, where, [message])
        stage.wait(4)
        miss(stage, mover, tournament)
        assert events(stage, tournament, "guess_made")
        assert not stage.redis.ask("EXISTS", partition.set_aside)
        assert not stage.redis.ask("EXISTS", keys.LOBBY.set_aside)


def lose_proxy(stage, seconds):
    stage.faults.lose_proxy(stage.timeline.now + seconds)
    stage.wait(seconds + 0.01)


def come_back(stage, puppet):
    puppet.connect(stage.running("gateway"))
    stage.wait(0.15)


@pytest.mark.parametrize("first_back", ["mover", "waiter"])
@pytest.mark.parametrize("worker_dies", [False, True])
def test_a_duel_goes_on_where_it_was_after_100_seconds_without_a_proxy(first_back, worker_dies):
    with staged(turn_seconds=30, lives=3) as stage:
        mover, waiter, tournament = duel_in_order(stage)
        stage.wait(10)
        lose_proxy(stage, 50)
        if worker_dies:
            stage.running("match")[0].kill()
        stage.wait(50)
        first, second = (mover, waiter) if first_back == "mover" else (waiter, mover)
        come_back(stage, first)
        stage.wait(2.5)
        come_back(stage, second)
        assert not events(stage, tournament, "turn_skipped")
        assert not events(stage, tournament, "player_resigned")
        left_ms = mover.pictures[tournament].turns[1]["deadline"] + given_back(stage, tournament)
        left_ms -= stage.redis.now()
        assert 17_000 <= left_ms <= (25_000 if worker_dies else 21_000)


def test_a_lost_proxy_holds_the_clocks_for_ten_seconds_after_the_opponent_is_back():
    with staged(absent_seconds=20, turns=6) as stage:
        mover, waiter, tournament = duel_in_order(stage)
        stage.wait(1)
        lose_proxy(stage, 40)
        come_back(stage, waiter)
        stage.wait(13)
        assert not events(stage, tournament, "turn_skipped")
        stage.wait(1.5)
        assert len(events(stage, tournament, "turn_skipped")) == 1
        stage.wait(14.5)  # Absence counts from the outage's end, which is 19 s ago now.
        assert not events(stage, tournament, "player_resigned")
        stage.wait(6)
        assert [e["player"] for e in events(stage, tournament, "player_resigned")] == [mover.id]


@pytest.mark.parametrize("turn_seconds", [5, 30])
def test_a_lost_proxy_also_excuses_a_player_who_was_reloading_the_page(turn_seconds):
    with staged(seats=3, turn_seconds=turn_seconds, absent_seconds=8) as stage:
        players = {p.id: p for p in (stage.guest(stage.running("gateway")[0]) for _ in range(3))}
        for player in players.values():
            player.send("play")
        stage.wait(1)
        tournament = player.playing[0]
        mover = players.pop(player.pictures[tournament].turns[1]["player"])
        mover.socket.reset("closed")
        stage.wait(0.5)
        lose_proxy(stage, 20)
        for player in players.values():
            come_back(stage, player)
        stage.wait(2.5)
        come_back(stage, mover)
        assert not events(stage, tournament, "turn_skipped")
        assert not events(stage, tournament, "player_resigned")
        assert given_back(stage, tournament) == pytest.approx(22_800, abs=1000)


def test_a_tournament_gets_back_two_minutes_for_lost_proxies_and_no_more():
    with staged(turns=6) as stage:
        mover, waiter, tournament = duel_in_order(stage)
        stage.wait(1)
        lose_proxy(stage, 80)
        for puppet in mover, waiter:
            come_back(stage, puppet)
        lose_proxy(stage, 50)
        assert events(stage, tournament, "turn_skipped")
        assert 119_000 <= given_back(stage, tournament) <= 120_000


@pytest.mark.parametrize("trouble", ["proxy", "worker"])
def test_other_trouble_during_a_backlog_does_not_use_up_the_minute_for_backlogs(trouble):
    with staged() as stage:
        mover, waiter, tournament = duel_in_order(stage)
        hold_greetings(stage, waiter.socket.host, 100)
        if trouble == "proxy":
            lose_proxy(stage, 40)
            come_back(stage, waiter)
        else:
            (worker,) = stage.running("match")
            mover.socket.reset()
            stage.wait(20)
            worker.process.frozen = True
            stage.wait(40)
            worker.process.thaw()
        stage.wait(50 if trouble == "proxy" else 35)
        come_back(stage, mover)
        assert not events(stage, tournament, "turn_skipped")
        assert given_back(stage, tournament) >= 90_000


@pytest.mark.parametrize(
    ("endings", "apart", "is_outage"),
    [
        (("broken", "broken"), 4.5, True),
        (("broken", "broken"), 5.5, False),
        (("silent", "silent"), 19, True),
        (("broken", "closed"), 1, False),
        (("closed", "closed"), 0, False),
    ],
)
def test_the_sign_of_a_lost_proxy_in_one_tournament(endings, apart, is_outage):
    with staged(turn_seconds=30) as stage:
        mover, waiter, tournament = duel_in_order(stage)
        stage.wait(1)
        mover.socket.reset(endings[0])
        stage.wait(apart)
        waiter.socket.reset(endings[1])
        stage.wait(35 - apart)
        come_back(stage, mover)
        assert bool(events(stage, tournament, "turn_skipped")) != is_outage
        assert given_back(stage, tournament) == pytest.approx(35_000 * is_outage, abs=100)


@pytest.mark.parametrize(
    ("lost", "kept", "is_outage"), [(10, 9, True), (10, 10, False), (9, 0, False)]
)
def test_the_sign_of_a_lost_proxy_at_one_gateway(lost, kept, is_outage):
    with staged() as stage:
        mover, _, tournament = duel_in_order(stage)
        others = [stage.guest(mover.socket.host) for _ in range(lost + kept - 1)]
        for puppet in [mover, *others[: lost - 1]]:
            puppet.socket.reset()
        stage.wait(20)
        assert bool(events(stage, tournament, "turn_skipped")) != is_outage


def test_a_booked_room_starts_when_the_gateways_are_back_after_70_seconds():
    with staged(seats=3) as stage:
        players = [stage.guest(gateway) for gateway in stage.running("gateway")]
        stage.backend.book(starts_at=stage.redis.now() + 5000, bots=False)
        stage.wait(0.5)
        for player in players:
            player.send("play", room=stage.rooms[0])
        stage.wait(0.5)
        stage.no_gateway_until = stage.timeline.now + 70
        for host in stage.running("gateway"):
            host.kill()
        stage.wait(73)
        for player in players:
            come_back(stage, player)
        stage.wait(8)
        assert players[0].playing == players[1].playing != []


@pytest.mark.parametrize("wakes", [True, False])
def test_a_player_who_sleeps_in_a_booked_room_is_absent_only_from_its_start(wakes):
    with staged(intro_seconds=6, absent_seconds=20, turns=6) as stage:
        sleeper, other = (stage.guest(gateway) for gateway in stage.running("gateway"))
        stage.backend.book(starts_at=stage.redis.now() + 70_000, bots=False)
        stage.wait(0.5)
        for player in sleeper, other:
            player.send("play", room=stage.rooms[0])
        stage.wait(0.5)
        sleeper.socket.reset("silent")
        stage.wait(72)
        (tournament,) = other.playing
        if wakes:
            come_back(stage, sleeper)
            assert sleeper.playing == [tournament]
        stage.wait(16)
        assert not events(stage, tournament, "player_resigned")
        stage.wait(8)
        resigned = [event["player"] for event in events(stage, tournament, "player_resigned")]
        assert resigned == ([] if wakes else [sleeper.id])
        if not wakes:
            come_back(stage, sleeper)
            sleeper.send("watch", tournament=tournament)
            stage.wait(0.1)
            assert sleeper.heard("snapshot")[-1]["absentees"] == [sleeper.id]


def test_a_worker_that_stalls_as_redis_comes_back_gives_all_of_the_time_back():
    with staged() as stage:
        *_, tournament = stage.duel()
        stage.wait(0.5)
        (match,) = stage.running("match")
        ((runner, _),) = match.workers[0].owned.values()
        for host in stage.hosts:
            host.store.stalled_until = stage.timeline.now + 1.5
        stage.wait(0.1)
        match.process.call_later(0, runner.wake)
        stage.wait(1.3)
        match.process.frozen = match.was_frozen = True
        for gateway in stage.running("gateway"):
            gateway.store.stalled_until = 0
        stage.wait(1)
        match.process.thaw()
        stage.wait(0.5)
        assert given_back(stage, tournament) >= 2400
