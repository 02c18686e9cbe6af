"""What reaches the database, and that it does so once."""

import asyncio
import subprocess
import sys
import time
from contextlib import closing
from datetime import datetime

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from tests.services.history.world import EVENTS, PLACES
from wordle_history import accounts
from wordle_shared.accounts.players import ACCOUNTS_A_READ
from wordle_shared.history import Database, DatabaseError, engines, schema
from wordle_shared.history.tables import metadata
from wordle_shared.store import keys


async def test_the_migrations_make_the_declared_tables(world):
    def differences(sql):
        metadata.drop_all(sql)
        sql.execute(text("DROP TABLE alembic_version"))
        schema.migrate(sql)
        return compare_metadata(MigrationContext.configure(sql), metadata)

    assert await world.database.write(differences) == []
    assert await world.query("SELECT * FROM alembic_version") == [(schema.REVISIONS[-1],)]


async def test_a_later_release_s_database_is_left_alone(world):
    later = text("UPDATE alembic_version SET version_num = '9999'")
    await world.database.write(lambda sql: sql.execute(later).rowcount)
    with pytest.raises(DatabaseError, match="9999"):
        await world.service.prepare()
    with pytest.raises(DatabaseError, match="9999"):
        await world.rebuild()
    known = text(f"UPDATE alembic_version SET version_num = '{schema.REVISIONS[-1]}'")
    await world.database.write(lambda sql: sql.execute(known).rowcount)


async def test_a_tournament_becomes_rows_and_only_rated_ones_count(world):
    a, b = await world.guests(2)
    rated, private = await world.play(a, b), await world.play(b, a, rated=False)
    await world.settle()

    assert set(await world.query("SELECT id, rated FROM tournaments")) == {(rated, 1), (private, 0)}
    assert await world.query("SELECT count(*) FROM seats") == [(2 * len(PLACES),)]
    ended = [e for e in EVENTS if e["type"] == "duel_ended"]
    words = f"SELECT duel, word FROM duels WHERE tournament = '{rated}' AND outcome IS NOT NULL"
    assert set(await world.query(words)) == {(e["duel"], e["word"]) for e in ended}
    won = sum(e["winner"] == PLACES[0] for e in ended)
    guesses = sum(e["type"] == "guess_made" and e["player"] == PLACES[0] for e in EVENTS)
    stats = f"SELECT tournaments, wins, duels_won, guesses FROM stats WHERE player = '{a}'"
    assert await world.query(stats) == [(1, 1, won, guesses)]
    assert set(await world.query("SELECT player, rating_after FROM ledger")) == {
        (a, 1010),
        (b, 990),
    }


async def test_two_services_a_failed_write_and_a_rebuild_all_give_the_same_rows(world, monkeypatch):
    a, b = await world.guests(2)
    for _ in range(3):
        await world.play(a, b)
        await asyncio.gather(world.service.follow(), world.new_service().follow())
    await world.move_to_archive(await world.play(b, a))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("wordle_history.ledger.add", lambda *_: 1 / 0)
        await world.service.follow()
    await world.settle()
    assert await world.query("SELECT DISTINCT tournaments FROM stats") == [(4,)]
    assert await world.query("SELECT DISTINCT tournaments FROM points") == [(4,)]

    followed = await world.contents()
    await world.empty_database()
    await world.settle()
    assert await world.contents() == followed
    for damage in (
        "DELETE FROM seats",
        "UPDATE ledger SET delta = 99",
        "UPDATE stats SET wins = 9",
    ):
        await world.database.write(lambda sql, damage=damage: sql.execute(text(damage)).rowcount)
    assert await world.rebuild() == ([], {})
    assert await world.contents() == followed


async def test_a_stream_s_first_entries_cause_no_refill(world):
    await world.service.refill()
    await world.play(*await world.guests(2))
    await world.service.follow()
    assert await world.service.unfinished_refills() == {}
    assert await world.query("SELECT count(*) FROM tournaments") == [(1,)]


async def test_a_result_that_redis_decided_again_after_a_failover_is_rated_once(world):
    a, b = await world.guests(2)
    tournament = await world.play(a, b)
    await world.settle()
    await world.restart_rating_without(keys.RECORDS, *map(keys.history, (a, b)))
    await world.play(b, a, tournament=tournament)
    await world.settle()
    assert set(await world.query("SELECT player, tournaments, wins FROM stats")) == {
        (a, 1, 0),
        (b, 1, 1),
    }
    assert set(await world.query("SELECT player, points FROM points")) == {(a, 10), (b, -10)}


async def test_a_damaged_log_holds_up_no_other(world):
    a, b = await world.guests(2)
    damaged, sound = await world.play(a, b), await world.play(a, b)
    await world.store.call("XADD", keys.log(damaged), "*", "event", "{")
    await world.settle()
    assert await world.query("SELECT id FROM tournaments") == [(sound,)]


async def test_an_erasure_reaches_the_database_and_a_slow_refill_does_not_undo_it(world):
    a, b = await world.guests(2)
    await world.play(a, b)
    await world.players.rename(a, "STRAßE")
    await world.settle()
    row = f"SELECT nickname, folded_nickname, erased FROM players WHERE id = '{a}'"
    assert await world.query(row) == [("STRAßE", "strasse", False)]

    stale = await accounts.copy(world.store, [a])
    await world.players.erase(a)
    await world.settle()
    await world.database.write(stale)
    assert await world.query(row) == [(None, None, True)]
    assert await world.query("SELECT DISTINCT player FROM points WHERE ranked") == [(b,)]


@pytest.mark.parametrize("world", ["sqlite"], indirect=True)
async def test_an_erased_nickname_is_in_none_of_sqlite_s_files(world, tmp_path):
    def stored():
        return b"".join(file.read_bytes() for file in tmp_path.glob("history.sqlite*"))

    (a,) = await world.guests(1)
    await world.settle()
    assert f"Name {a}".encode() in stored()
    await world.players.erase(a)
    await world.settle()
    assert f"name {a}".lower().encode() not in stored().lower()


@pytest.mark.long
async def test_slow_imports_do_not_fail_the_first_read(tmp_path, monkeypatch):
    sqlite = engines.Sqlite
    monkeypatch.setattr(engines, "Sqlite", lambda file: time.sleep(3) or sqlite(file))
    with closing(Database(f"sqlite:///{tmp_path}/history.sqlite")) as database:
        assert await database.read(lambda sql: sql.scalar(text("SELECT 1")), seconds=2) == 1


async def test_points_are_summed_again_in_a_new_time_zone(world):
    a, b = await world.guests(2)
    await world.play(a, b, at=int(datetime.fromisoformat("2027-01-31T23:30Z").timestamp()) * 1000)
    await world.settle()
    periods = f"SELECT period FROM points WHERE player = '{a}' ORDER BY period"
    assert await world.query(periods) == [("2027-01",), ("2027-01-31",), ("2027-W04",)]
    await world.new_service("Europe/Oslo").prepare()
    assert await world.query(periods) == [("2027-02",), ("2027-02-01",), ("2027-W05",)]


@pytest.mark.parametrize("world", ["sqlite"], indirect=True)
async def test_more_players_than_one_read_takes_are_all_copied(world):
    ids = await world.guests(ACCOUNTS_A_READ + 1)
    found = await world.players.get_all(["not an id", "A" * 14, *ids])
    assert list(found) == ids
    await world.settle()
    copied = await world.query("SELECT id, nickname FROM players")
    assert sorted(copied) == sorted((player, f"Name {player}") for player in ids)


def test_commands_start_without_importing_sqlalchemy():
    code = (
        "import sys, wordle_tools.serve.command, wordle_tools.admin.commands;"
        "sys.exit('sqlalchemy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("world", ["sqlite"], indirect=True)
async def test_a_rebuild_that_is_broken_off_changes_nothing(world):
    a, b = await world.guests(2)
    await world.play(a, b)
    await world.settle()
    before = await world.contents()
    with pytest.raises(ZeroDivisionError):
        await world.rebuild(lambda *_: 1 / 0)
    assert await world.contents() == before
