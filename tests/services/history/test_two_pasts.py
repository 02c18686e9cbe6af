"""Redis goes back in time unnoticed and writes on. Later, the two pasts are merged."""

import asyncio
import itertools
from contextlib import closing
from random import Random

import pytest
from sqlalchemy import delete

from tests.services.history.world import eventually
from tests.system.upgrade.test_migration import BrokenOff, Mortal
from wordle_shared.archive.logs import Logs
from wordle_shared.history import DatabaseError, WholeHistory
from wordle_shared.history.journal import EPOCH
from wordle_shared.history.tables import progress
from wordle_shared.journal.stores import Stores
from wordle_shared.journal.transaction import record_alone
from wordle_shared.ratings.ledger import history_of
from wordle_shared.recovery.identity import Identity, read_secrets_file, write_secrets_file
from wordle_shared.recovery.watch import Recovery
from wordle_shared.store import UnavailableError, deployment, keys


def save(redis):
    return {key: redis.command("DUMP", key) for key in redis.command("KEYS", "*")}


def put_back(redis, saved):
    redis.command("FLUSHALL")
    for key, dump in saved.items():
        if dump:
            redis.command("RESTORE", key, 0, dump)


async def recover(stores):
    recovery = Recovery(stores, Random())
    await recovery.open()
    await recovery.finish()


async def act(world, action, player, **more):
    await world.players.moderate({"by": "cli", "action": action, "player": player}, **more)


async def end_room(world, outcome):
    result = {"tournament": "final", "outcome": outcome, "finished_at": 1, "standings": []}
    await record_alone(world.store, {"type": "room_ended", "tournament": "final", "result": result})


async def test_the_safer_fact_wins_and_no_result_is_lost(world, redis):
    cheat, gone, rival = await world.guests(3)
    user = await world.players.sign_in("user", 0, False, "FirstPlayer001", "First")
    await world.settle()
    backup = save(redis)

    await act(world, "ban", cheat)
    await act(world, "hide", user.id)
    await world.players.erase(gone)
    await world.players.replace_tokens(rival, 0)
    await end_room(world, "finished")
    first = await world.play(rival, cheat)
    await world.move_to_archive(first)
    await world.settle()
    await world.forget()

    put_back(redis, backup)
    await world.restart_rating_without("nothing")
    await act(world, "ban", cheat)
    await act(world, "unban", cheat)
    await world.players.rename(gone, "Back Again")
    await world.players.erase(user.id)
    await world.players.sign_in("user", 2**40, False, "SecondPlayer02", "Second")
    await end_room(world, "called_off")
    second = await world.play(rival, gone)
    with pytest.raises(UnavailableError):
        await world.service.follow()
    with pytest.raises(UnavailableError):
        await world.players.get(gone)

    await recover(world.stores)
    await world.settle()
    await world.forget()
    assert (await world.players.get(cheat)).banned and (await world.players.get(gone)).erased
    assert (await world.players.of_sub("user")).hidden
    account = await world.players.get(rival)
    assert (account.generation, account.record) == (1, (1020, 2))
    lines = [(x["tournament"], x["after"]) for _, x in await history_of(world.store, rival)]
    assert lines == [(second, 1020), (first, 1010)]
    theirs = f"SELECT tournament, rating_after FROM ledger WHERE player = '{rival}'"
    assert set(await world.query(theirs)) == set(lines)
    assert await world.store.call("ZRANGE", keys.LEADERBOARD, 0, -1) == [rival.encode()]
    assert await world.query("SELECT result LIKE '%finished\",%' FROM room_results") == [(True,)]

    merged = await world.contents()
    assert "Back Again" not in str(merged)
    await world.move_to_archive(second)
    assert await world.rebuild() == ([], {})
    assert await world.contents() == merged


@pytest.mark.parametrize("world", ["sqlite"], indirect=True)
async def test_a_recovery_may_be_broken_off_and_run_by_many_at_once(world, redis, monkeypatch):
    monkeypatch.setattr("wordle_shared.recovery.watch.WAIT_SECONDS", 0.01)
    backup = save(redis)
    a, b = await world.guests(2)
    await world.play(a, b)
    await act(world, "ban", b)
    await world.settle()

    async def state():
        accounts = [await world.players.get(player) for player in (a, b)]
        indexes = [redis.command("ZRANGE", key, 0, -1) for key in (keys.ACTIONS, keys.LEADERBOARD)]
        return [(x.profile, x.banned) for x in accounts], await history_of(world.store, a), indexes

    whole = await state()
    for scripts in itertools.count(0, 2):
        put_back(redis, backup)
        mortal = Mortal(world.store, scripts)
        mortal.waits_for_replicas = False
        try:
            # Only its turn is short. A slow machine must not take the turn from a live process.
            with monkeypatch.context() as patch:
                patch.setattr(deployment, "TURN_MS", 50)
                await recover(Stores(mortal, Logs(mortal), world.database, Random()))
            break
        except BrokenOff:
            await asyncio.gather(*(recover(world.stores) for _ in range(3)))
        assert await state() == whole, scripts
    assert scripts > 10


@pytest.mark.parametrize("world", ["sqlite"], indirect=True)
async def test_an_anonymous_user_is_still_a_guest_after_a_recovery(world, redis):
    backup = save(redis)
    await world.players.sign_in("stays", 0, True, "AnonymousUser1", "Stays")
    for anonymous in (True, False):
        await world.players.sign_in("signs in", 0, anonymous, "AnonymousUser2", "Signs In")
    await world.settle()
    put_back(redis, backup)
    await recover(world.stores)
    users = [await world.players.of_sub(sub) for sub in ("stays", "signs in")]
    assert [(user.nickname, user.is_guest) for user in users] == [
        ("Stays", True),
        ("Signs In", False),
    ]


@pytest.mark.parametrize("world", ["sqlite"], indirect=True)
async def test_a_game_whose_log_alone_survived_is_rated_once(world, redis, monkeypatch):
    monkeypatch.setattr("wordle_shared.journal.in_redis.TAKEOVER_MS", 0)
    backup = save(redis)
    a, b = await world.guests(2)
    await world.move_to_archive(first := await world.play(a, b))
    await world.settle()
    await world.move_to_archive(second := await world.play(a, b))

    async def rated():
        return [line["tournament"] for _, line in await history_of(world.store, a)]

    for _ in range(2):
        put_back(redis, backup)
        await recover(world.stores)
        await world.restart_rating_without("nothing")
        await eventually(rated, [second, first])
        await world.settle()
    assert (await world.players.get(a)).record == (1020, 2)
    assert await world.query("SELECT count(*) FROM ledger") == [(4,)]


async def test_a_database_that_is_being_refilled_serves_no_part_of_the_past(world):
    await world.play(*await world.guests(2))
    await world.settle()
    await world.forget()
    with closing(WholeHistory(world.database_url)) as served:
        await world.empty_database()
        for step in (world.service.follow, world.service.refill):
            with pytest.raises(DatabaseError, match="being filled"):
                await served.read(bool)
            await step()
        assert await served.read(bool)
        await world.rebuild()
        assert await served.read(bool)


async def test_an_older_database_serves_nothing_from_the_moment_that_it_is_prepared(world):
    await world.play(*await world.guests(2))
    await world.settle()
    await world.forget()
    read_so_far = progress.c.name.startswith(EPOCH)
    await world.database.write(lambda sql: sql.execute(delete(progress).where(read_so_far)))
    await world.new_service().prepare()
    with closing(WholeHistory(world.database_url)) as served:
        with pytest.raises(DatabaseError, match="being filled"):
            await served.read(bool)
        await world.settle()
        assert await served.read(bool)


def test_other_secrets_are_never_written_over(tmp_path):
    old, new = (Identity.new(Random(seed)) for seed in (1, 2))
    for identity in (old, old, new):
        write_secrets_file(tmp_path / "secrets.json", identity)
    assert [read_secrets_file(file) for file in sorted(tmp_path.iterdir())] == [new, old]
