"""Everything that goes wrong. Each fault is a method, named as it is counted."""

from contextlib import suppress

import orjson

from tests.system.simulation import losses
from tests.system.simulation.checks.cups import abandoned_tables
from wordle_shared.accounts.players import Players
from wordle_shared.protocol.refusal import Refusal
from wordle_shared.store import keys

SILENCE_SECONDS = 2
"""After which the real store gives a connection up."""

KINDS = [
    *("kill", "sigterm", "freeze", "no_gateway", "no_proxy"),
    *("lost_reply", "lost_request", "late_request", "slow_link", "cut_off"),
    *("lost_messages", "repeated_messages"),
    *("redis_away", "redis_frozen", "redis_full", "failover", "shard_failover"),
    *("poison", "abort", "rename", "ban"),
]
KINDS_WITH_LOSSES = [kind for kind in KINDS if "failover" not in kind] + 4 * losses.KINDS
"""A failover takes Redis back in time, so beside the loss of another store it would be a second."""


class Faults:
    def __init__(self, world):
        self.calm_at = 0.0
        """When the last fault so far is over."""
        self.poisons = {}
        """By the mark in each, the tournament that it names."""
        self.doomed = set()
        """The tournaments that may end aborted."""
        self.lost_logs = []
        """Every log as it was just before a failover."""
        self.lost_starts = {}
        """When a failover last lost each tournament's start."""
        self.failovers = 0
        self.shards_disagree = False
        self._world = world
        self._rng = world.rng
        self._full_until = 0.0
        self._troubles = []
        world.loop.call_later(0.5 + world.rng.random(), self._strike)

    def _strike(self):
        world = self._world
        if world.stormy and world.plan.faults:
            kind = self._rng.choice(world.plan.faults)
            world.losses.strike(kind) if kind in losses.KINDS else getattr(self, kind)()
            world.outages.update()
            pause = self._rng.expovariate(1 / world.plan.seconds_between_faults)
            world.loop.call_later(pause, self._strike)

    def lasting(self, kind, whom="", then=bool):
        """Count a fault, and return when it ends: within an outage, within a lease, or later."""
        world = self._world
        seconds = self._rng.uniform(*self._rng.choice([(0, 0.9), (0.9, 1.6), (1.6, 3), (2, 6)]))
        world.report.count(kind, f"{whom} for {seconds:.3f} s")
        until = world.loop.time() + seconds
        self.calm_at = max(self.calm_at, until)
        self.note_trouble(until)
        world.loop.call_at(until, then)
        world.loop.call_at(until, world.outages.update)
        return until

    def note_trouble(self, until):
        self._troubles.append((self._world.timeline.now, until))

    def has_been_calm_since(self, moment, seconds):
        """Return whether some time after `moment` went by with no fault at all."""
        end = moment + seconds
        troubled = any(began < end and until > moment for began, until in self._troubles)
        return end <= self._world.timeline.now and not troubled

    def _ambush(self, action):
        """Strike some process at one of its next awaits, or at one around its next commit."""
        world, rng = self._world, self._rng
        if not world.hosts:
            return
        owners = [host for host in world.hosts if any(worker.owned for worker in host.workers)]
        host = rng.choice(owners if owners and rng.random() < 0.4 else world.hosts)

        def strike():
            if world.stormy and host.process.alive:
                action(host)
                world.outages.update()

        if host in owners and rng.random() < 0.6:
            steps = rng.choice([1, 1, 2, 2, 3, 4])
            host.store.on_durable.append(lambda: host.process.after_steps(steps, strike))
        else:
            host.process.after_steps(rng.randint(1, 30), strike)

    def kill(self):
        def kill(host):
            self._world.report.count("kill", host.name)
            host.kill()

        self._ambush(kill)

    def sigterm(self):
        def terminate(host):
            self._world.report.count("sigterm", host.name)
            host.terminate()

        self._ambush(terminate)

    def freeze(self):
        def freeze(host):
            host.process.frozen = host.was_frozen = True
            self.lasting("freeze", host.name, host.process.thaw)

        self._ambush(freeze)

    def no_gateway(self):
        world = self._world
        world.no_gateway_until = max(world.no_gateway_until, self.lasting("no_gateway"))
        for host in [host for host in world.hosts if "gateway" in host.services]:
            self._rng.choice([host.kill, host.terminate])()

    def no_proxy(self):
        self.lose_proxy(self.lasting("no_proxy"))

    def lose_proxy(self, until):
        """Break every socket with no close frame, and let no client connect until then."""
        world = self._world
        world.no_proxy_until = max(world.no_proxy_until, until)
        for host in world.hosts:
            for socket in list(host.sockets):
                socket.reset()

    def lost_reply(self):
        def lose(host):
            self._world.report.count("lost_reply", host.name)
            host.store.break_commands()

        self._ambush(lose)

    def lost_request(self):
        def lose(host):
            self._world.report.count("lost_request", host.name)
            host.store.break_commands(lose_requests=True)

        self._ambush(lose)

    def late_request(self):
        """It reaches Redis long after its sender gave it up and went on."""

        def hold_back(host):
            store, before = host.store, host.store.stalled_until

            def go_on():
                if store.stalled_until == until:
                    store.stalled_until = before
                store.break_commands()
                store.break_channels()
                self._world.outages.update()

            until = store.stalled_until = max(before, self.lasting("late_request", host.name))
            self._world.loop.call_later(0.02, go_on)

        self._ambush(hold_back)

    def slow_link(self):
        self._ambush(lambda host: self._stall(host, self.lasting("slow_link", host.name)))

    def cut_off(self):
        self._ambush(lambda host: self._refuse(host, self.lasting("cut_off", host.name)))

    def lost_messages(self):
        def deafen(host):
            until = self.lasting("lost_messages", host.name)
            host.store.deaf_until = max(host.store.deaf_until, until)
            host.store.break_channels()

        self._ambush(deafen)

    def repeated_messages(self):
        def repeat(host):
            until = self.lasting("repeated_messages", host.name)
            host.store.echo = lambda: (
                self._rng.random() / 2
                if host.process.time() < until and self._rng.random() < 0.4
                else None
            )

        self._ambush(repeat)

    def redis_away(self):
        self._shut_out(self.lasting("redis_away"))

    def redis_frozen(self):
        until = self.lasting("redis_frozen")
        for host in self._world.hosts:
            self._stall(host, until)

    def redis_full(self):
        def make_room():
            redis.full = self._world.loop.time() < self._full_until

        redis = self._world.redis
        redis.full = True
        self._full_until = max(self._full_until, self.lasting("redis_full", then=make_room))

    def failover(self, shard=b""):
        """The replica falls behind, and is then promoted."""
        world = self._world

        def promote():
            self.promote_replica(self.lasting("shard_failover" if shard else "failover", shard))

        if world.redis.lagging is None:
            world.redis.stop_replicating(shard)
            lag = self._rng.uniform(0.05, 1)
            self.calm_at = max(self.calm_at, world.loop.time() + lag)
            world.loop.call_later(lag, promote)

    def promote_replica(self, away_until):
        self.shards_disagree |= bool(self._world.redis.lagging)
        self.replace_redis(self._world.redis.promote_replica, away_until)

    def replace_redis(self, replace, away_until):
        """`replace` takes Redis's data back in time. Each such loss counts as a failover."""
        world = self._world
        self.lost_logs += world.logs().values()
        self.doomed |= abandoned_tables(world)  # Their cup's call-off may be lost.
        self.failovers += 1
        starts = self._starts()
        replace()
        self.lost_starts |= dict.fromkeys(starts - self._starts(), world.redis.now())
        self._shut_out(away_until, lose_requests=True)
        world.outages.update()

    def _starts(self):
        world = self._world
        return {
            start["tournament"]
            for number in range(world.plan.settings.partitions)
            for _, fields in world.redis.ask("XRANGE", keys.starts(keys.match(number)), "-", "+")
            for start in orjson.loads(fields[1])
        }

    def shard_failover(self):
        """In a Cluster, one shard loses its tail, and the others keep what followed from it."""
        prefix = self._rng.choice(self._world.partitions).prefix
        self.failover(prefix[: prefix.index("}") + 1].encode())

    def poison(self):
        mark = f"poison-{len(self.poisons)}."
        partition = self._rng.choice(self._world.partitions)
        texts = [f"{{{mark}", f'[{{"type":"{mark}"}}]', f'[{{"no type":"{mark}","ref":1}}]']
        if tournament := self._running_in(partition):
            texts += [f'[{{"type":"guess","tournament":"{tournament}","word":["{mark}"]}}]'] * 3
        text = self._rng.choice(texts)
        self.poisons[mark] = tournament if tournament and tournament in text else None
        self.doomed.add(self.poisons[mark])
        self._world.report.count("poison", f"{partition.name} {text}")
        self._append(partition, text)

    def abort(self):
        partition = self._rng.choice(self._world.partitions)
        if tournament := self._running_in(partition):
            self._world.report.count("abort", tournament)
            self.doomed.add(tournament)
            self._append(partition, orjson.dumps([{"type": "abort", "tournament": tournament}]))

    def rename(self):
        if player := self._rng.choice(self._world.players).id:
            self._world.report.count("rename", player)
            self.change_account("rename", player, f"Renamed {self._rng.random()}")

    def ban(self):
        """It is lifted when the player is next refused."""
        if player := self._rng.choice(self._world.players).id:
            self._world.report.count("ban", player)
            self.moderate(player, "ban")

    def moderate(self, player, action):
        deed = {"by": "cli", "action": action, "player": player, "reason": ""}
        self.change_account("moderate", deed)

    def change_account(self, method, *args):
        if gateways := [host for host in self._world.hosts if host.accepting]:
            host = self._rng.choice(gateways)
            change = getattr(Players(host.store), method)

            async def unless_refused():
                with suppress(Refusal):  # A failover may have lost the player.
                    await change(*args)

            host.process.call_later(0, lambda: host.gateway.tasks.spawn(unless_refused()))

    def _running_in(self, partition):
        running = self._world.redis.ask("SMEMBERS", keys.running(partition))
        return self._rng.choice(running).decode() if running else None

    def _append(self, partition, text):
        self._world.redis.ask("XADD", partition.inbox, "*", "inputs", text, "gateway", "")
        self._world.redis.ask("SPUBLISH", partition.inbox, "")
        if partition.service == "match":
            self._world.outages.heard(partition.number, "gateway")

    def _shut_out(self, until, **fate):
        self._world.redis_away_until = max(self._world.redis_away_until, until)
        for host in self._world.hosts:
            self._refuse(host, until, **fate)

    def _refuse(self, host, until, *, lose_requests=False):
        host.store.refused_until = max(host.store.refused_until, until)
        host.store.break_commands(lose_requests=lose_requests)
        host.store.break_channels()

    def _stall(self, host, until):
        loop = self._world.loop
        host.store.stalled_until = max(host.store.stalled_until, until)
        if until > loop.time() + SILENCE_SECONDS:
            loop.call_later(SILENCE_SECONDS, self._refuse, host, until)
