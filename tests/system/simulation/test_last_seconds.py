"""Redis is lost or put back while the other stores have only a part of what it knew."""

import asyncio
import math
from unittest import mock

import orjson
import pytest

from tests.system.simulation.checks.cups import cups_of
from tests.system.simulation.checks.records import journal_of
from tests.system.simulation.stage import events, staged
from tests.system.simulation.test_cups import checked_in, wait_until
from tests.system.simulation.test_losses import SERVICES, nothing
from wordle_history import accounts
from wordle_shared.accounts.account import Account
from wordle_shared.journal.archiving import JournalArchiver
from wordle_shared.journal.in_archive import EXTENT_FILE
from wordle_shared.journal.in_redis import JournalInRedis
from wordle_shared.protocol import messages
from wordle_shared.store import keys


def test_a_worker_does_not_play_on_from_an_older_redis(monkeypatch):
    with staged(SERVICES, has_stores=True) as stage:
        anna, _, tournament = stage.duel()
        stage.wait(0.5)
        backup, before = stage.losses.redis.backup(), stage.logs()[tournament]
        anna.send("resign", tournament=tournament)
        stage.wait(3)
        ended = stage.logs()[tournament]

        read_extent = JournalInRedis.extent

        async def read_extent_slowly(journal):
            await asyncio.sleep(0.4)
            return await read_extent(journal)

        monkeypatch.setattr(JournalInRedis, "extent", read_extent_slowly)
        stage.losses.lose(stage.losses.redis, backup, stage.timeline.now + 0.1)
        for _ in range(500):
            stage.wait(0.01)
            assert stage.logs()[tournament] in (before, ended)
        assert stage.logs()[tournament] == ended


def test_an_erasure_that_reached_only_the_players_row_is_not_undone():
    with staged(SERVICES, has_stores=True) as stage:
        moderator = stage.moderator
        moderator.do(moderator.sign_in)
        stage.wait(3)
        (player,) = moderator.about("signed_in")
        moderator.do(moderator.rename, player)
        copy = accounts.copy

        async def copy_after_an_erasure(store, ids):
            await moderator.erase(store, player)
            return await copy(store, ids)

        with mock.patch.object(accounts, "copy", copy_after_an_erasure):
            wait_until(
                stage, lambda: stage.losses.database.ask("SELECT 1 FROM players WHERE erased")
            )
        stage.losses.lose(stage.losses.redis, None, stage.timeline.now + 0.1, restart=True)
        assert not journal_of(stage, "erased")
        stage.wait(6)
        assert Account.parse(player, stage.redis.ask("HGETALL", keys.player(player))).erased
        assert [event["player"] for event in journal_of(stage, "erased")] == [player]


def playing_in_a_room(stage):
    """Return one of the two players in a booked room, and the tournament that has begun there."""
    stage.backend.book(starts_at=stage.redis.now() + 1500, bots=False)
    stage.wait(0.5)
    room = stage.backend.rooms["request-1"][0]
    players = [stage.guest(gateway) for gateway in stage.running("gateway")]
    for player in players:
        player.send("play", room=room["room"])
    wait_until(stage, lambda: players[0].playing)
    return players[0], room["tournament"]


def lose_redis_once_archived(stage, player, tournament, archive_away_seconds):
    """End a game, and lose Redis when the archive has its log and no other store knows of it."""
    losses = stage.losses
    stage.wait(2)
    (history,) = stage.running("history")
    history.process.frozen = history.was_frozen = True
    player.send("resign", tournament=tournament)
    wait_until(stage, lambda: tournament in losses.archive.logs())
    losses.archive.away_until = stage.timeline.now + archive_away_seconds
    losses.lose(losses.redis, None, stage.timeline.now + 0.1, restart=True)
    assert not journal_of(stage, "tournament_ended")


@pytest.mark.parametrize("archive_away_seconds", [0, 6, 40])
def test_a_room_gets_the_result_that_only_the_archive_has(archive_away_seconds):
    with staged(SERVICES, has_stores=True) as stage:
        lose_redis_once_archived(stage, *playing_in_a_room(stage), archive_away_seconds)
        stage.wait(archive_away_seconds + 6)
        ((shown,),) = stage.losses.database.ask("SELECT result FROM room_results")
        assert orjson.loads(shown)["outcome"] == "finished"
        assert len(journal_of(stage, "room_ended")) == (2 if archive_away_seconds == 40 else 1)
        assert len(journal_of(stage, "tournament_ended")) == 1
        assert not stage.redis.ask("HGET", keys.DEPLOYMENT, "logs_due")


@pytest.mark.parametrize(("archive_away_seconds", "is_void"), [(0, False), (6, True)])
def test_a_table_whose_end_only_the_archive_has_counts_if_that_can_be_read(
    archive_away_seconds, is_void
):
    with staged(SERVICES, has_stores=True) as stage:
        cup, players = checked_in(stage, 2)
        wait_until(stage, lambda: players[0].playing)
        lose_redis_once_archived(stage, players[0], players[0].playing[-1], archive_away_seconds)
        stage.wait(archive_away_seconds + 6)
        assert cups_of(stage)[cup].tables[0].void == is_void


def test_a_void_table_does_not_run_again_from_an_older_redis():
    with staged(SERVICES, has_stores=True) as stage:
        losses = stage.losses
        cup, (anna, _) = checked_in(stage, 2)
        wait_until(stage, lambda: anna.playing)
        stage.wait(2)
        backup, table = losses.redis.backup(), anna.playing[-1]
        losses.lose(losses.redis, None, stage.timeline.now + 0.1)
        stage.wait(4)
        assert cups_of(stage)[cup].tables[0].void
        losses.lose(losses.redis, backup, stage.timeline.now + 0.1)
        assert table in stage.logs()
        stage.wait(4)
        assert table not in stage.logs()


def test_a_room_that_an_older_redis_was_about_to_reopen_does_not_end_again():
    with staged(SERVICES, has_stores=True) as stage:
        losses, (lobby,) = stage.losses, stage.running("lobby")
        stage.backend.book()
        stage.wait(3)
        lobby.process.frozen = lobby.was_frozen = True
        losses.lose(losses.redis, None, stage.timeline.now + 0.1)
        stage.wait(3)
        backup = losses.redis.backup()
        assert "room_restored" in repr(stage.redis.ask("XRANGE", keys.RECOVERED, "-", "+"))
        lobby.process.thaw()
        stage.wait(2)
        stage.backend.call_off_untimed()
        stage.wait(3)
        losses.lose(losses.redis, backup, stage.timeline.now + 0.1)
        stage.wait(4)
        assert not stage.redis.ask("ZRANGE", keys.BOOKED, 0, -1)
        assert len(journal_of(stage, "room_ended")) == 1


def test_a_player_who_has_checked_in_to_another_cup_in_each_past_keeps_one_seat():
    with staged(SERVICES, has_stores=True) as stage:
        losses, (history,) = stage.losses, stage.running("history")
        first, second = (checked_in(stage, 1, 20_000)[0] for _ in range(2))
        anna = stage.guest(stage.running("gateway")[0])
        anna.send("create_room")  # This makes the guest's account permanent.
        stage.wait(0.1)
        anna.send("cancel")
        stage.wait(3)
        history.process.frozen = history.was_frozen = True
        anna.send("check_in", cup=first)
        stage.wait(0.1)
        assert cups_of(stage)[first].holds_seat(anna.id)
        backup = losses.redis.backup()
        losses.lose(losses.redis, None, stage.timeline.now + 0.1, restart=True)
        stage.wait(5)
        anna.connect(stage.running("gateway"))
        stage.wait(0.5)
        anna.send("check_in", cup=second)
        stage.wait(3)
        assert cups_of(stage)[second].holds_seat(anna.id)
        losses.lose(losses.redis, backup, stage.timeline.now + 0.1)
        stage.wait(4)
        cups = cups_of(stage).values()
        assert [cup.holds_seat(anna.id) for cup in cups] in ([True, False], [False, True])


def test_a_game_that_the_archive_shows_as_over_stops_while_the_database_is_down():
    with staged(SERVICES, has_stores=True) as stage:
        losses, (anna, _, tournament) = stage.losses, stage.duel()
        stage.wait(2)
        wait_until(stage, lambda: losses.archive.events() == losses.redis.events())
        backup, journal = losses.redis.backup(), losses.archive.backup()
        anna.send("resign", tournament=tournament)
        stage.wait(2.5)
        ended = stage.logs()[tournament]
        # The archive has the log, but the events that follow from it have yet to get there.
        losses.archive.files = journal | {
            name: data for name, data in losses.archive.files.items() if tournament in name
        }
        losses.database.away_until = stage.timeline.now + 8
        losses.lose(losses.redis, backup, stage.timeline.now + 0.1)
        stage.wait(4)
        assert stage.logs()[tournament] == ended
        stage.wait(5)


def test_the_database_gets_the_events_that_the_archives_extent_does_not_show_yet():
    with staged(SERVICES, has_stores=True) as stage:
        losses, moderator = stage.losses, stage.moderator
        moderator.do(moderator.sign_in)
        stage.wait(3)
        extent, losses.database.away_until = losses.archive.files[EXTENT_FILE], math.inf
        moderator.do(moderator.sign_in)
        stage.wait(3)
        losses.archive.files[EXTENT_FILE], losses.database.away_until = extent, 0
        losses.lose(losses.redis, None, stage.timeline.now + 0.1, restart=True)
        with mock.patch.object(JournalArchiver, "copy_journal", nothing):
            stage.wait(6)
        assert losses.database.events() == losses.archive.events()


def test_a_room_that_was_called_off_does_not_play_on_from_an_older_redis():
    with staged(SERVICES, has_stores=True) as stage:
        losses, (anna, tournament) = stage.losses, playing_in_a_room(stage)
        stage.wait(2)
        backup = losses.redis.backup()
        losses.lose(losses.redis, None, stage.timeline.now + 0.1)
        stage.wait(3)
        stage.backend.ask(messages.CallOffBooked(tournament=tournament))
        stage.wait(3)
        losses.lose(losses.redis, backup, stage.timeline.now + 0.1)
        stage.wait(4)
        anna.connect(stage.running("gateway"))
        stage.wait(1)
        assert tournament not in stage.logs() and not anna.heard("welcome")[-1]["tournament"]
    assert [result["outcome"] for result in stage.backend.results()] == ["called_off"]


def test_a_socket_that_missed_its_rating_before_redis_was_put_back_is_told():
    with staged(SERVICES, has_stores=True) as stage:
        anna, bo, tournament = stage.duel()
        stage.wait(2)
        backup = stage.losses.redis.backup()
        stage.deafen(anna.socket.host, 3)
        bo.send("resign", tournament=tournament)
        stage.wait(2)
        stage.losses.lose(stage.losses.redis, backup, stage.timeline.now + 0.1)
        stage.wait(4)
        assert [frame["place"] for frame in anna.heard("rating_changed")] == [1]


def test_a_player_whom_a_backup_puts_back_in_a_game_leaves_it_for_their_cup():
    with staged(SERVICES, has_stores=True, seats=3, turn_seconds=60) as stage:
        cup, _ = checked_in(stage, 1, 30_000)
        anna, *_ = players = [stage.guest(stage.running("gateway")[0]) for _ in range(3)]
        for player in players:
            player.send("play")
        stage.wait(1)
        backup, tournament = stage.losses.redis.backup(), anna.playing[-1]
        anna.send("resign", tournament=tournament)
        stage.wait(0.5)
        anna.send("check_in", cup=cup)
        stage.wait(3)
        stage.losses.lose(stage.losses.redis, backup, stage.timeline.now + 0.1)
        stage.wait(4)
        assert cups_of(stage)[cup].holds_seat(anna.id)
        assert [event["player"] for event in events(stage, tournament, "player_placed")] == [
            anna.id
        ]
