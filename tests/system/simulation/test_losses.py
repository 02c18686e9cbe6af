"""Each store is lost or put back in a staged scene, and each check on that notices a bug."""

import asyncio
from contextlib import suppress

import pytest
from sqlalchemy import delete

from tests.support import sabotage
from tests.system.simulation.stage import staged
from wordle_history import rebuilding
from wordle_shared.accounts import records
from wordle_shared.history import tables
from wordle_shared.history.limits import BusyError
from wordle_shared.journal.archiving import JournalArchiver
from wordle_shared.protocol import messages
from wordle_shared.recovery import filling
from wordle_shared.store import keys

SERVICES = ["gateway", "gateway", "lobby", "match", "rating", "history"]


def before_and_after_a_backup(stage, store):
    """Return a backup that lacks an erasure, a ban, a revocation, a result and a tournament."""
    moderator = stage.moderator
    for deed in (moderator.sign_in, moderator.sign_in, moderator.create_key):
        moderator.do(deed)
    stage.backend.book()
    stage.wait(2)
    backup = store.backup()
    erased, banned = moderator.about("signed_in")
    moderator.do(moderator.erase, erased)
    moderator.do(moderator.ban, banned)
    moderator.do(moderator.revoke, *moderator.about("key_created"))
    room = stage.backend.rooms["request-1"][0]
    stage.backend.ask(messages.CallOffBooked(tournament=room["tournament"]))
    anna, _, tournament = stage.duel()
    anna.send("resign", tournament=tournament)
    stage.wait(3)
    assert len(moderator.facts) == 6 and stage.losses.archive.logs()
    return backup


def lose(name, *, put_back=True, **settings):
    with staged(SERVICES, has_stores=True, **settings) as stage:
        store = getattr(stage.losses, name)
        backup = before_and_after_a_backup(stage, store)
        stage.losses.lose(store, backup if put_back else None, stage.timeline.now + 0.5)
        stage.wait(4)
        stage.losses.rebuild()
        stage.wait(1)
        assert len(stage.moderator.facts) == 6
    return stage.report.outcome


@pytest.mark.parametrize("put_back", [True, False], ids=["put back", "lost"])
@pytest.mark.parametrize("name", ["redis", "database", "archive"])
def test_all_that_must_last_outlasts_a_store(name, put_back):
    outcome = lose(name, put_back=put_back, retention_seconds=0)
    assert outcome.totals["rebuilds completed"] == 1


def test_a_match_worker_does_not_give_up_events_that_only_the_database_has():
    with staged(SERVICES, has_stores=True) as stage:
        stage.losses.archive.away_until = stage.timeline.now + 3
        stage.moderator.do(stage.moderator.sign_in)
        stage.wait(2)
        stage.losses.lose(stage.losses.redis, None, stage.timeline.now + 0.2)
        stage.wait(0.5)
        history = stage.running("history")[0]
        history.process.frozen = history.was_frozen = True
        stage.wait(8)
        history.process.thaw()
        assert stage.moderator.facts


def test_logs_are_archived_again_though_a_newer_one_got_there_first():
    with staged(SERVICES, has_stores=True) as stage:
        archive, history = stage.losses.archive, stage.running("history")[0]
        backup = before_and_after_a_backup(stage, archive)
        anna, _, tournament = stage.duel()
        history.process.frozen = history.was_frozen = True
        stage.losses.lose(archive, backup, stage.timeline.now)
        anna.send("resign", tournament=tournament)
        stage.wait(1)
        assert list(archive.logs()) == [tournament]
        history.process.thaw()


def test_a_room_whose_time_has_passed_in_an_older_redis_does_not_end_again():
    with staged(SERVICES, has_stores=True) as stage:
        stage.backend.book(starts_at=stage.redis.now() + 3000, bots=False)
        stage.wait(2)
        backup = stage.losses.redis.backup()
        stage.wait(5)
        assert len(stage.backend.results()) == 1
        # Only the lobby's process is there to notice, and its first act must not be a decision.
        for host in stage.hosts:
            host.process.frozen = host.was_frozen = "lobby" not in host.services
        stage.losses.lose(stage.losses.redis, backup, stage.timeline.now + 0.1)
        stage.wait(1)
        for host in stage.hosts:
            host.process.thaw()
        stage.wait(6)
        assert len(stage.backend.results()) == 1


def test_an_archive_that_is_lost_in_the_middle_of_a_step_is_filled_again():
    with staged(SERVICES, has_stores=True) as stage:
        archive = stage.losses.archive
        before_and_after_a_backup(stage, archive)

        def lose_and_put(name, data):
            del archive.put
            stage.losses.lose(archive, None, stage.timeline.now)
            archive.put(name, data)

        archive.put = lose_and_put
        stage.moderator.do(stage.moderator.sign_in)
        stage.wait(2)
        assert stage.losses.count == 1


def test_a_rebuild_keeps_the_events_that_came_meanwhile_if_redis_is_then_lost(monkeypatch):
    def swap_in_later(*args):
        if not stage.moderator.facts or len(stage.losses.database.events()) < 4:
            raise BusyError("Not yet")
        stage.loop.call_later(0, stage.losses.lose, stage.losses.redis, None, 0)
        return swap_in(*args)

    async def retrying(write):
        while True:
            with suppress(BusyError):
                return await write()
            await asyncio.sleep(0.1)

    swap_in = rebuilding._swap_in
    monkeypatch.setattr(rebuilding, "_swap_in", swap_in_later)
    with staged(SERVICES, has_stores=True) as stage:
        stage.moderator.do(stage.moderator.sign_in)
        stage.wait(1.5)
        stage.losses.rebuild(retrying)
        stage.wait(0.5)
        stage.losses.archive.away_until = stage.timeline.now + 3
        stage.moderator.do(stage.moderator.sign_in)
        stage.wait(5)
        assert stage.losses.count == 1 and len(stage.moderator.facts) == 2


def test_a_worker_that_slept_through_a_recovery_reads_its_state_anew():
    with staged(SERVICES, has_stores=True) as stage:
        stage.guest(stage.running("gateway")[0]).send("create_room")
        stage.wait(0.1)
        lobby = stage.running("lobby")[0]
        ((runner, _),) = lobby.workers[0].owned.values()
        backup, before = stage.losses.redis.backup(), runner.service
        lobby.process.frozen = lobby.was_frozen = True
        stage.moderator.do(stage.moderator.sign_in)
        stage.wait(2)
        stage.losses.redis.put_back(backup)
        stage.wait(3)
        assert stage.redis.ask("HGET", keys.DEPLOYMENT, "last_recovery")
        stage.redis.ask("SPUBLISH", keys.LOBBY.inbox, "")
        lobby.process.thaw()
        stage.wait(1)
        assert all(each.service is not before for each, _ in lobby.workers[0].owned.values())


async def nothing(*_):
    pass


def deaf_to_erasures(real):
    return lambda account, event: account if event["type"] == "erased" else real(account, event)


def emptying_the_actions(real):
    return lambda live, *more: (real(live, *more), live.execute(delete(tables.actions)))[0]


@pytest.mark.parametrize(
    ("check", "store", "owner", "name", "bug"),
    [
        ("no erased name returns", "database", records, "evolve", deaf_to_erasures),
        ("one result", "redis", filling, "restore_games", lambda _: nothing),
        ("no row is lost", "archive", rebuilding, "_replace_rows", emptying_the_actions),
        ("two copies", "archive", JournalArchiver, "_archive_again_if_lost", lambda _: nothing),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bug_is_caught(monkeypatch, check, store, owner, name, bug):
    monkeypatch.setattr(owner, name, bug(getattr(owner, name)))
    with pytest.raises(AssertionError, match=f"check='{check}'"):
        lose(store)


def test_a_recovery_that_leaves_accounts_and_keys_out_is_caught():
    with sabotage.apply("recovery"), pytest.raises(AssertionError) as caught:
        lose("redis")
    for breach in ("Redis has the name", "after sanction_imposed", "after key_revoked"):
        assert breach in str(caught.value)


def test_a_player_is_not_left_waiting_for_a_tournament_whose_log_no_store_has():
    with staged(SERVICES, has_stores=True) as stage:
        losses, (lobby,) = stage.losses, stage.running("lobby")
        stage.wait(1)
        anna, _, tournament = stage.duel()
        stage.wait(0.5)
        backup = losses.redis.backup()
        anna.send("resign", tournament=tournament)
        stage.wait(3)
        lobby.process.frozen = lobby.was_frozen = True
        losses.lose(losses.archive, None, stage.timeline.now + 60)
        losses.lose(losses.redis, backup, stage.timeline.now + 0.1)
        losses.archive.away_until = stage.timeline.now
        losses.archive.mark()
        stage.wait(4)
        anna.connect(stage.running("gateway"))
        stage.wait(1)
        assert anna.heard("welcome")[-1]["tournament"] == tournament
        lobby.process.thaw()


def test_a_log_is_archived_again_though_the_backup_has_the_whole_journal_so_far():
    with staged(SERVICES, has_stores=True) as stage:
        archive, (history,) = stage.losses.archive, stage.running("history")
        anna, _, tournament = stage.duel()
        stage.wait(3)
        backup = archive.backup()
        history.process.frozen = history.was_frozen = True
        anna.send("resign", tournament=tournament)
        stage.wait(0.5)
        assert tournament in archive.logs()
        stage.losses.lose(archive, backup, stage.timeline.now)
        history.process.thaw()
        stage.wait(3)
        assert tournament in archive.logs()


def test_an_archive_that_has_been_away_is_searched_for_lost_logs():
    with staged(SERVICES, has_stores=True) as stage:
        archive = stage.losses.archive
        before_and_after_a_backup(stage, archive)
        backup = {name: data for name, data in archive.files.items() if ".ndjson" not in name}
        stage.losses.lose(archive, backup, stage.timeline.now + 2)
        stage.wait(6)
        assert archive.logs()
