"""No worker, no Redis, no gateway, or nothing at all: the turn waits, and gets its time back."""

import asyncio
from pathlib import Path

import pytest

from tests.support.deployment import SERVICES
from tests.support.proxy import Proxy
from tests.system.chaos.checks import losses, time_lost
from tests.system.chaos.crowd import Outage
from tests.system.chaos.game import now_ms, quick_game, until
from tests.system.faults.helpers import (
    end,
    gateways,
    miss,
    receipts,
    resumed,
    start_duel,
    turns_played,
)
from wordle_shared.store import keys

DOWN = {
    "no worker": ["match"],
    "no gateway": ["gateway"],
    "no Redis": ["redis"],
    "nothing": ["redis", *SERVICES],
}


async def outage_of(fleet, down, seconds):
    for member in fleet.members:
        if member.service in down:
            member.kill()
            member.proxy.cut()
    if "redis" in down:
        fleet.redis.kill()
    with fleet.outage():
        await asyncio.sleep(seconds)
    if "redis" in down:
        fleet.redis.start()
    await fleet.mend()
    return fleet.outages[-1]


async def come_back(clients, duel):
    """Gives what the mover had seen on the old socket."""
    await duel.mover.close()
    seen = duel.mover.events()
    duel.mover = await resumed(clients, duel.mover, duel.tournament)
    duel.waiter = await resumed(clients, duel.waiter, duel.tournament)
    return seen


@pytest.mark.parametrize("down", ["no worker", "no gateway", "no Redis"])
async def test_an_outage_longer_than_the_turn_skips_nothing(fleet, clients, down):
    duel = await start_duel(clients, gateways(fleet), turn_ms=1500)
    outage = await outage_of(fleet, DOWN[down], 2)
    seen = await come_back(clients, duel)
    log = await end(duel)

    after = next(event for event in log if event["at"] >= outage.start)
    assert after["type"] == "clock_extended"
    assert after["by_ms"] >= outage.end - outage.start
    assert list(time_lost(log, outage)) == []
    assert receipts(seen, duel.mover.events()) == receipts(log)


async def test_sockets_hear_of_an_outage_and_of_its_end(fleet, clients):
    duel = await start_duel(clients, gateways(fleet))
    mover, heard = duel.mover, len(duel.mover.frames)
    for member in fleet.of("match"):
        member.kill()
    killed_at = now_ms()
    # A gateway that was up before the workers may still tell of the end of that first outage.
    began = await mover.until(lambda frame: frame["type"] == "outage" and frame["since"], heard)
    since, heard = began["since"], mover.frames.index(began)
    assert since <= killed_at + 1000
    newcomer = await clients.connect(mover.url)
    await newcomer.expect("outage", since=since)
    await fleet.mend()
    await mover.expect("clock_extended", after=heard)
    await mover.expect("outage", after=heard, since=None)
    await end(duel)


@pytest.mark.timeout(300)
@pytest.mark.parametrize(
    ("down", "turn_ms", "absent"),
    [(3, 2000, 2), pytest.param(100, 30_000, 90, marks=pytest.mark.long)],
)
async def test_a_duel_goes_on_where_it_was_after_its_proxy_was_down(
    deploy, clients, tmp_path, down, turn_ms, absent
):
    """The proxy is down for longer than both a turn and the absence that gets a player resigned."""
    game = deploy(**quick_game(tmp_path) | {"absent_seconds": absent})
    with Proxy(game.url) as proxy:
        duel = await start_duel(clients, [proxy.url], turn_ms=turn_ms)
        proxy.refuse()
        lost_at = now_ms()
        await asyncio.sleep(down)
        proxy.heal()
        duel.waiter = await resumed(clients, duel.waiter, duel.tournament)
        await asyncio.sleep(2.5)
        back_at = now_ms()
        duel.mover = await resumed(clients, duel.mover, duel.tournament)
        await miss(duel, 1)
        await miss(duel, 2)
        log = await end(duel)

    assert turns_played(log) == [1, 2]
    assert not [e for e in log if e["type"] == "turn_skipped" or e.get("reason") == "absent"]
    assert sum(event.get("by_ms", 0) for event in log) >= back_at - lost_at - 500
    assert not game.errors()


@pytest.mark.long
@pytest.mark.timeout(300)
@pytest.mark.parametrize("down", ["nothing", "no gateway"])
async def test_forty_seconds_down_in_a_turn_of_thirty(fleet, clients, down):
    duel = await start_duel(clients, gateways(fleet), turn_ms=30_000)
    await miss(duel, 1)
    await outage_of(fleet, DOWN[down], 40)
    seen = await come_back(clients, duel)
    await miss(duel, 2)
    log = await end(duel)

    assert turns_played(log) == [1, 2]
    assert "turn_skipped" not in {event["type"] for event in log}
    assert sum(event.get("by_ms", 0) for event in log) >= 40_000
    assert receipts(seen, duel.mover.events()) == receipts(log)


@pytest.mark.long
@pytest.mark.timeout(300)
async def test_a_crowd_plays_on_after_everything_was_killed(fleet):
    async with fleet.crowd(players=16) as crowd:
        await crowd.plays()
        await outage_of(fleet, DOWN["nothing"], 2)
        await crowd.plays()
        assert losses(await crowd.finish(fleet.outages)) == {}


def processes_in(folder):
    """Those whose working directory or command line is in the folder."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            where = f"{(process / 'cwd').readlink()} {(process / 'cmdline').read_bytes()}"
        except OSError:
            continue
        if str(folder) in where:
            found.append(process.name)
    return found


async def test_plain_serve_is_killed_in_a_duel_and_plays_on(deploy, clients, tmp_path):
    game = deploy(redis_url=None, **quick_game(tmp_path))
    data = game.settings["data_dir"]
    duel = await start_duel(clients, [game.url])
    await miss(duel, 1)
    assert processes_in(data) or not Path("/proc").exists()

    game.gateway.kill()
    killed_at = now_ms() + 1
    await until(lambda: not processes_in(data), "its Redis has ended too")
    await asyncio.sleep(1.1)
    outage = Outage(killed_at, now_ms())
    game.gateway.start()
    seen = await come_back(clients, duel)
    assert duel.mover.welcome["tournament"] == duel.tournament
    await miss(duel, 1)
    await miss(duel, 2)
    log = await end(duel)

    assert turns_played(log) == [1, 2]
    assert list(time_lost(log, outage)) == []
    assert receipts(seen, duel.mover.events()) == receipts(log)
    assert await asyncio.to_thread(game.gateway.terminate) == 0
    await until(lambda: not processes_in(data), "nothing is left running")
    assert not list(data.rglob("*.sock"))
    assert not game.errors()


@pytest.mark.long
@pytest.mark.timeout(300)
async def test_deltas_add_up_when_a_tournament_began_while_rating_was_down(
    deploy, clients, tmp_path
):
    game = deploy(
        ("gateway", "lobby", "match"),
        **quick_game(tmp_path)
        | {"seats": 8, "lives": 1, "turn_seconds": 300, "lobby_seconds": 300},
    )
    player, *others = [await clients.connect(game.url) for _ in range(15)]

    async def seat(table):
        seen = len(player.frames)
        for client in table:
            await client.must("play")
        started = await player.expect("tournament_started", after=seen)
        assert {(p["rating"], p["played"]) for p in started["players"]} == {(1000, 0)}
        return started["tournament"]

    lost = await seat([player, *others[:7]])
    await player.must("resign", tournament=lost)
    await player.expect("player_placed", tournament=lost, player=player.id, place=8, delta=-27)
    again = await seat([player, *others[7:]])
    await player.must("resign", tournament=again)
    await player.expect("player_placed", tournament=again, player=player.id, place=8, delta=-27)
    assert game.redis.command("HLEN", keys.RECORDS) == 0

    game.add("rating").start()
    for tournament in (lost, again):
        await player.expect("rating_changed", tournament=tournament)
    history = (await player.get("/v1/players/me/history"))["items"]
    assert [line["delta"] for line in history] == [-27, -27]
    me = await player.get(f"/v1/players/{player.id}")
    assert (me["rating"], me["played"]) == (946, 2)
    assert not game.errors()
