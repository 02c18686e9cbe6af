"""Redis is filled while a store is away, and that store then hangs or only half comes back."""

import asyncio

from tests.system.simulation.stage import staged
from tests.system.simulation.test_losses import SERVICES
from wordle_shared.archive import ArchiveError
from wordle_shared.archive.archive import TIMEOUT_SECONDS
from wordle_shared.history import DatabaseError
from wordle_shared.journal.in_archive import JournalInArchive
from wordle_shared.journal.in_database import JournalInDatabase
from wordle_shared.recovery import filling
from wordle_shared.store import keys


def lose_redis_without_the_archive(stage, seconds):
    stage.moderator.do(stage.moderator.sign_in)
    stage.wait(3)
    stage.losses.archive.away_until = stage.timeline.now + seconds
    stage.losses.lose(stage.losses.redis, None, stage.timeline.now + 0.1)
    stage.wait(3)
    assert due(stage) == [None, b"1"]


def due(stage):
    return stage.redis.ask("HMGET", keys.DEPLOYMENT, "recovering", "logs_due")


def plays_nothing_from_an_older_redis(stage):
    stage.wait(1)
    anna, _, tournament = stage.duel()
    backup, before = stage.losses.redis.backup(), stage.logs()[tournament]
    anna.send("resign", tournament=tournament)
    stage.wait(4)
    ended = stage.logs()[tournament]
    stage.losses.lose(stage.losses.redis, backup, stage.timeline.now + 0.1)
    for _ in range(250):
        stage.wait(0.1)
        assert stage.logs().get(tournament) in (before, ended, None)
    assert stage.logs().get(tournament) != before


def test_waiting_for_a_hanging_archive_does_not_hide_an_older_redis(monkeypatch):
    async def hang(_):
        await asyncio.sleep(TIMEOUT_SECONDS)
        raise ArchiveError("it does not answer")

    with staged([" ".join(SERVICES[1:]), "gateway"], has_stores=True) as stage:
        lose_redis_without_the_archive(stage, 40)
        with monkeypatch.context() as patch:
            patch.setattr(JournalInArchive, "extent", hang)
            plays_nothing_from_an_older_redis(stage)
        stage.wait(12)


def test_waiting_for_a_hanging_database_does_not_hide_an_older_redis(monkeypatch):
    async def hang(_):
        await asyncio.sleep(TIMEOUT_SECONDS)
        raise DatabaseError("it does not answer")

    with staged([" ".join(SERVICES[1:]), "gateway"], has_stores=True) as stage:
        losses = stage.losses
        stage.moderator.do(stage.moderator.sign_in)
        stage.wait(6)
        losses.database.away_until = stage.timeline.now + 10
        losses.lose(losses.redis, None, stage.timeline.now + 0.1)
        stage.wait(3)
        assert stage.redis.ask("HGET", keys.DEPLOYMENT, "names_due")
        with monkeypatch.context() as patch:
            patch.setattr(JournalInDatabase, "extent", hang)
            plays_nothing_from_an_older_redis(stage)
        stage.wait(12)
        assert not stage.redis.ask("HGET", keys.DEPLOYMENT, "names_due")


def test_an_archive_that_comes_back_and_cannot_be_listed_does_not_stop_play(monkeypatch):
    def refuse(_under=""):
        raise PermissionError("Permission denied")
        yield

    with staged(SERVICES, has_stores=True) as stage:
        lose_redis_without_the_archive(stage, 4)
        with monkeypatch.context() as patch:
            patch.setattr(stage.losses.archive, "names", refuse)
            stage.wait(5)
            assert due(stage) == [None, None]
            assert stage.duel()


def test_a_process_that_still_lacks_the_archive_leaves_its_logs_to_another(monkeypatch):
    read_extent, fill, fillers = JournalInArchive.extent, filling.fill, []

    with staged(SERVICES, has_stores=True) as stage:
        lose_redis_without_the_archive(stage, 4)
        (history,) = stage.running("history")

        async def extent_for_history_only(journal):
            if journal is not history.stores.archive:
                raise ArchiveError("it is not mounted here")
            return await read_extent(journal)

        async def note_filler(stores, *rest):
            fillers.append(stores)
            return await fill(stores, *rest)

        with monkeypatch.context() as patch:
            patch.setattr(JournalInArchive, "extent", extent_for_history_only)
            patch.setattr(filling, "fill", note_filler)
            stage.wait(8)
        assert fillers == [history.stores]
        assert due(stage) == [None, None]
