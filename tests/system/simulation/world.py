"""One run: a storm of faults, a calm in which all must come to rest, and the checks."""

import gc
import warnings
from contextlib import contextmanager
from random import Random
from unittest import mock

import orjson

from tests.system.simulation import checks, losses
from tests.system.simulation.backend import Backend
from tests.system.simulation.faults import KINDS, KINDS_WITH_LOSSES, Faults
from tests.system.simulation.host import Host
from tests.system.simulation.loop import Process, SpinningError, Timeline
from tests.system.simulation.moderator import Moderator
from tests.system.simulation.organiser import Organiser
from tests.system.simulation.outages import Outages
from tests.system.simulation.plan import BROKEN, COPY_SECONDS, LANGUAGES, plan_for, with_stores
from tests.system.simulation.player import Player
from tests.system.simulation.redis.server import Server
from tests.system.simulation.report import Report
from wordle_shared.archive import lobby_log
from wordle_shared.game.outages import ALLOWANCE_MS
from wordle_shared.store import keys

CALM_SECONDS = 90 + ALLOWANCE_MS["proxy_lost"] // 1000
"""By this time all must be at rest. A room keeps an absent player's seat for 60 s, and a tournament
whose players were all cut off and never come back to it waits as long as for a dead proxy."""


def simulate(seed, *, faults=None, show=None):
    """The seed's `Outcome`. `show` is given each line of the trace."""
    rng = Random(seed)
    # A run with all three stores takes several times as long, so only every fifth has them.
    faults = faults or (KINDS_WITH_LOSSES if seed % 5 == 3 else KINDS)
    plan = plan_for(rng, faults)
    if set(faults) & set(losses.KINDS):
        plan = with_stores(plan, rng)
    with running(World(seed, rng, plan, show)) as world:
        world.loop.call_later(1, world.backend.act)
        if plan.has_stores:
            world.loop.call_later(0.2, world.moderator.act)
        if seed % 3 == 2:  # Cups take most players' seats, so the other seeds go without.
            world.loop.call_later(0.3, world.organiser.act)
        world.timeline.run_for(world.plan.seconds)
        world.wind_down()
    return world.report.outcome


@contextmanager
def running(world):
    collecting = gc.isenabled()
    gc.disable()  # Finalisers must not run at times that depend on earlier runs.
    often = mock.patch.object(lobby_log, "MIN_EVENTS_A_SNAPSHOT", 10)
    patches = losses.without_threads_or_chance(world.rng)
    with world.report.reading_logs(), warnings.catch_warnings(), often, patches:
        warnings.filterwarnings("ignore", "coroutine .* was never awaited")  # Of killed processes.
        try:
            yield world
        except SpinningError as error:
            world.report.fail("comes to rest", f"{error} spins")
        finally:
            gc.collect(0)  # An exception that nobody retrieved is reported only now.
            world.report.close()
            world.timeline.close()
            if world.losses:
                world.losses.close()
            if collecting:
                gc.enable()


class World:
    def __init__(self, seed, rng, plan, show=None):
        self.rng = rng
        self.plan = plan
        self.timeline = Timeline()
        self.report = Report(seed, self.timeline, show)
        self.loop = Process(self.timeline, "world", self.report.on_loop_error)
        self.redis = Server(self.loop)
        self.damage_word_list()
        matches = map(keys.match, range(self.plan.settings.partitions))
        self.partitions = [keys.LOBBY, keys.RATING, *matches]
        self.outages = Outages(self)
        self.redis.watch = checks.RequestWatch(self)
        self.stormy, self.closing = True, False
        self.redis_away_until = self.no_gateway_until = self.no_proxy_until = 0.0
        self.hosts = []
        """The processes that are alive."""
        self.host_of = {}
        """By its store, also once it is dead."""
        self.rooms = []
        self.tournaments = {}
        """The room codes, and the tournaments with their players, that players have heard of."""
        self.unseated = {}
        """When the lobby first took each player out of a tournament, by that and the player."""
        self.faults = Faults(self)
        self.losses = losses.Losses(self) if plan.has_stores else None
        self.moderator = Moderator(self)
        self.backend = Backend(self)
        self.organiser = Organiser(self)
        self.players = [Player(self, f"player-{n}") for n in range(self.plan.players)]
        self.report.trace("plan", plan.processes, (plan.settings.rules, plan.faults))
        self._started = 0
        for services in self.plan.processes:
            self._start(services)

    def damage_word_list(self):
        self.redis.ask("SET", keys.word_list(LANGUAGES[BROKEN].words.hash), "damaged")

    def latency(self):
        return self.plan.latency * (0.2 + self.rng.random())

    def logs(self):
        """Every tournament's events, wherever they are kept."""
        archived = self.losses.archive.logs() if self.losses else {}
        names = [key.decode().rpartition(":")[2] for key in self.redis.values if b":log:" in key]
        return archived | {
            name: [orjson.loads(e[1][1]) for e in self.redis.ask("XRANGE", keys.log(name), 1, "+")]
            for name in names
        }

    def wind_down(self):
        """End the storm, let all come to rest, stop every process, and check as it goes."""
        self.stormy = False
        if not (self.losses and self.faults.failovers):  # A recovery may be half done.
            checks.check_lobby(self)
        rested, until = 0, self.timeline.now + CALM_SECONDS
        while rested < 2 and self.timeline.now < until:
            self.backend.call_off_untimed()
            self.timeline.run_for(0.25)
            rested = 0 if checks.unrest(self) else rested + 1
        for what in checks.unrest(self):
            self.report.fail("comes to rest", what)
        if self.losses:
            self.timeline.run_for(COPY_SECONDS)
        checks.check_rested(self)

        self.closing = True
        for player in self.players:
            if player.socket:
                player.socket.reset()
        self.timeline.run_for(0.25)
        checks.check_gateways_empty(self)
        for host in self.hosts:
            host.terminate()
        self.timeline.run_for(3)
        for host in self.hosts:
            self.report.fail("stops cleanly", f"{host.name} ignores SIGTERM")
        self.report.outcome.totals["virtual seconds"] += round(self.timeline.now - 3)

    def on_stopped(self, host):
        checks.check_handed_over(self, host)

    def on_exit(self, host):
        """A supervisor starts it again."""
        self.report.trace(host.name, "is gone")
        self.hosts.remove(host)
        self.outages.update()
        pause = self.rng.choice([0.05, 0.3, 1, 2.5]) if self.stormy else 0.1
        self.faults.note_trouble(self.timeline.now + pause)
        self.loop.call_later(pause, self._start, " ".join(host.services))

    def _start(self, services):
        if self.closing:
            return
        if "gateway" in services and self.timeline.now < self.no_gateway_until:
            self.loop.call_at(self.no_gateway_until, self._start, services)
            return
        self._started += 1
        host = Host(self, services, self._started)
        host.store.refused_until = self.redis_away_until
        self.hosts.append(host)
        self.host_of[host.store] = host
