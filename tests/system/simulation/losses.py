"""Loses a store, puts an older backup of it back, or rebuilds the database.

The promise is about one store at a time, so a loss waits until the one before has been made good.
"""

import re
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from tests.system.simulation.checks import lasting
from tests.system.simulation.redis.server import EPOCH_MS
from tests.system.simulation.stores import Files, Keyspace, SimulatedDatabase, Tables
from wordle_history import rebuilding
from wordle_history.main import rebuild_history
from wordle_shared.accounts import admin_keys
from wordle_shared.journal.events import precedence_of_cup
from wordle_shared.runtime.lease import position_field
from wordle_shared.store import UnavailableError, keys

KINDS = [
    *("redis_lost", "redis_put_back", "database_lost", "database_put_back"),
    *("archive_lost", "archive_put_back", "database_away", "archive_away", "rebuild"),
]
BACKUP_SECONDS = 1.3


class Losses:
    def __init__(self, world):
        self.redis = Keyspace(world.redis)
        self.database = Tables()
        self.archive = Files(world.loop.time)
        self.all = [self.redis, self.database, self.archive]
        self._folder = tempfile.TemporaryDirectory()
        self.secrets_file = Path(self._folder.name, "secrets.json")
        self.count = 0
        self.survivors = {}
        """By their ids, the events that some store still had after a loss."""
        self.gone_logs = {}
        """The logs that had left Redis, and went with an archive."""
        self._unread_requests = set()
        self._half_copied = []
        """Each event of a room that a store lacked at a loss, with that time and who had it."""
        self._redis_losses = []
        """The time of each."""
        self._was_archive_ahead = False
        self._world = world
        self._backups = {store: [] for store in self.all}
        world.loop.call_later(world.rng.random(), self._back_up)

    def close(self):
        self._folder.cleanup()

    def events(self):
        """Return the journal as all stores together have it, in the order of the events' ids."""
        found = {event["id"]: event for store in self.all for event in store.events()}
        return [found[event_id] for event_id in sorted(found)]

    def ended_cups(self):
        """Return their logs from the journal, since a cup that is over leaves Redis."""
        events, logs = self.events(), {}
        logged = {e["event"]["receipt"]: e for e in events if e["type"] == "cup_logged"}
        ends = [event for event in events if event["type"] == "cup_over"]
        for end in sorted(ends, key=lambda end: precedence_of_cup(end["details"]), reverse=True):
            log, receipt = [], end["last_receipt"]
            while receipt:
                log.insert(0, logged[receipt]["event"])
                receipt = logged[receipt]["previous"]
            logs[end["cup"]] = log
        return logs

    def was_out_of_reach(self, log, at):
        """Return whether a game had ended in a Redis that was lost, with the archive away after.

        What was decided `at` that time could not take the game's end into account.
        """
        end = log[-1]
        was_lost = end["type"] == "tournament_finished" and log in self._world.faults.lost_logs
        ended, decided = ((each - EPOCH_MS) / 1000 for each in (end["at"], at))
        lost_at = next((each for each in self._redis_losses if each >= ended), decided)
        return was_lost and any(lost_at < each < decided for each in self.archive.refusals)

    def requests_in_doubt(self):
        """Return the bookings that may have made a second room.

        They were unread in a Redis that was put back, or no store that had them could be read.
        """
        return self._unread_requests | {event["meta"] for event in self.unreadable("room_booked")}

    def unreadable(self, kind):
        """Return the rooms' events of a kind whose only copy was away after Redis was lost."""
        return [
            event
            for event, lost_at, holders in self._half_copied
            if event["type"] == kind and all(store.away_until > lost_at for store in holders)
        ]

    def note_dropped(self, tournament):
        """A recovery deletes a running log. It counts as lost if its worker could not know better.

        A match worker has no way to the database, so it may play on until another process notices.
        """
        away_until = max(self.archive.away_until, self.database.away_until)
        if away_until > max(self._redis_losses, default=0) or not self._was_archive_ahead:
            self._world.faults.lost_logs += filter(None, [self._world.logs().get(tournament)])

    def strike(self, kind):
        name, _, what = kind.partition("_")
        if kind == "rebuild":
            self.rebuild()
        elif what == "away":
            store = getattr(self, name)
            store.away_until = max(store.away_until, self._world.faults.lasting(kind))
        elif self.is_made_good():
            store, rng = getattr(self, name), self._world.rng
            backup = rng.choice(self._backups[store]) if what == "put_back" else None
            self.lose(store, backup, self._world.faults.lasting(kind), restart=rng.random() < 0.4)

    def lose(self, store, backup, away_until, *, restart=False):
        """Empty a store, or put a backup in its place. With `restart`, every process ends too."""
        world, logs = self._world, self._world.logs()
        self.count += 1

        def replace():
            store.empty() if backup is None else store.put_back(backup)

        if store is self.redis:
            for event in (e for e in self.redis.events() if e["type"].startswith("room_")):
                holders = [s for s in (self.database, self.archive) if event in s.events()]
                if len(holders) < 2:
                    self._half_copied.append((event, world.timeline.now, holders))
            world.faults.replace_redis(replace, away_until)
            world.damage_word_list()
            self._redis_losses.append(world.timeline.now)
            self._was_archive_ahead = self.archive.is_ahead_of(world.redis)
        else:
            replace()
            store.away_until = max(store.away_until, away_until)
        if store is self.archive:
            self.gone_logs |= {name: logs[name] for name in logs.keys() - world.logs().keys()}
            world.loop.call_at(away_until, self.archive.mark)
        self.survivors |= {event["id"]: event for event in self.events()}
        if store is self.redis:
            world.moderator.forget_all_but(self.survivors.values())
            read = world.redis.ask("HGET", keys.LOBBY.lease, position_field(keys.LOBBY.inbox))
            unread = world.redis.ask("XRANGE", keys.LOBBY.inbox, b"(" + (read or b"0-0"), "+")
            self._unread_requests.update(re.findall(r'"meta":"(request-\d+)"', repr(unread)))
        for host in list(world.hosts) if restart else ():
            host.kill()

    def is_recovery_due(self):
        redis, fields = self._world.redis, ("ids", "recovering", "names_due", "logs_due")
        ids, *due = redis.ask("HMGET", keys.DEPLOYMENT, *fields)
        is_behind = self.archive.is_ahead_of(redis) or self.database.is_ahead_of(redis)
        return not ids or any(due) or is_behind

    def is_made_good(self):
        world = self._world
        were_archived = (
            name.decode()
            for match in world.partitions[2:]
            for name in world.redis.ask("ZRANGE", keys.archived(match), 0, -1)
        )
        if not self._backups[self.redis] or set(were_archived) - self.archive.logs().keys():
            return False
        return not lasting.behind(world, self.survivors.keys())

    def rebuild(self, retrying=lambda write: write()):
        world = self._world
        hosts = [host for host in world.hosts if host.keeps_history and not host.stopping]
        if not hosts:
            return
        host = world.rng.choice(hosts)
        world.report.count("rebuild", host.name)

        async def rebuild():
            losses, rows = self.count, lasting.rows_of(self.database)
            with suppress(UnavailableError):
                await rebuild_history(host.stores, world.plan.settings, lambda *_: None, retrying)
                world.report.outcome.totals["rebuilds completed"] += 1
            if losses == self.count:
                lasting.check_rows_kept(world, rows)

        host.process.call_later(0, lambda: host.tasks.spawn(rebuild()))

    def _back_up(self):
        """Backups are made at any moment, of one store after another."""
        world = self._world
        if world.stormy:
            for store in self.all:
                if not self._backups[store] or world.rng.random() < 0.7:
                    self._backups[store].append(store.backup())
            world.loop.call_later(BACKUP_SECONDS, self._back_up)


@contextmanager
def without_threads_or_chance(rng):
    """A rebuild opens a database of its own, and a key is drawn from the system's randomness."""
    drawn = SimpleNamespace(token_hex=lambda size: rng.randbytes(size).hex())
    with (
        mock.patch.object(rebuilding, "Database", SimulatedDatabase),
        mock.patch.object(admin_keys, "secrets", drawn),
    ):
        yield
