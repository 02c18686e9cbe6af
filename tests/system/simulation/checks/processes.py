"""Checks on the processes: what they write, when they rest, and what they leave behind."""

import math
import re
from collections import Counter

from wordle_shared.runtime import inbox
from wordle_shared.runtime.lease import LEASE_MS, position_field
from wordle_shared.store import keys

_UNSEAT = re.compile(r'"type":"unseat","tournament":"(\w+)","player":"(\w+)"')


class RequestWatch:
    """Sees each request as Redis runs it."""

    def __init__(self, world):
        self._world = world
        self._leases = {partition.lease.encode(): partition for partition in world.partitions}
        self._inboxes = {p.inbox.encode(): p.number for p in world.partitions[2:]}
        self._stored = set()

    def __call__(self, store, request, run):
        world, redis = self._world, self._world.redis
        key = (request.keys or request.args or [b""])[0]
        world.report.trace(store.loop.name, request.command, (key, request.args))
        if request.command == "del" and b":log:" in key:
            world.losses.note_dropped(key.decode().rpartition(":")[2])
        if key not in self._leases:
            reply = run()
            if key in self._inboxes and (redis.written or request.script is inbox.PUBLISH_REPORT):
                world.outages.heard(self._inboxes[key], "gateway")
            return reply
        owner = redis.do_hget(key, b"owner")
        try:
            reply = run()
        finally:
            if any(written != key for written in redis.written):
                self._check_commit(store, request, owner)
        if redis.do_hget(key, b"owner") != owner:
            world.outages.update()
        elif self._leases[key].service == "match" and self._owns(store, owner):
            running = store.loop.alive and not store.loop.frozen
            if running and not redis.full:
                world.outages.heard(self._leases[key].number, "worker")
        return reply

    def _owns(self, store, owner):
        return any(worker.id.encode() == owner for worker in self._world.host_of[store].workers)

    def _check_commit(self, store, request, owner):
        world, lease = self._world, request.keys[0].decode()
        if not self._owns(store, owner):
            world.report.fail("fencing", f"{store.loop.name} wrote under {lease} of {owner}")
        identity = (world.faults.failovers, *request.args)
        if identity in self._stored:
            world.report.fail("commits once", f"{store.loop.name} wrote twice under {lease}")
        self._stored.add(identity)
        for pair in _UNSEAT.findall(repr(request.args)):
            world.unseated.setdefault(pair, world.redis.now())


def unrest(world):
    """What is still going on."""
    if world.timeline.now <= world.faults.calm_at:
        return ["a fault lasts"]
    ask, found = world.redis.ask, []
    if len(world.hosts) < len(world.plan.processes) or any(h.stopping for h in world.hosts):
        found.append("a process is not back")
    found += [
        f"{p.name} waits: {(p.welcomed, p.lobby, p.cup, p.awaited, p.playing, p.unanswered)}"
        for p in world.players
        if not p.at_rest
    ]
    found += [
        f"{key} is not empty"
        for key in (keys.LOBBY_FRAMES, keys.STARTED, keys.BOOKED, keys.CUPS)
        if ask("EXISTS", key)
    ]
    if world.losses and world.losses.is_recovery_due():
        found.append("a recovery is due")
    readers = [(p.inbox, p) for p in world.partitions[:2]] + [(keys.RATED, keys.LOBBY)]
    for match in world.partitions[2:]:
        readers += [(keys.results(match), keys.LOBBY), (keys.results(match), keys.RATING)]
        readers += [(keys.starts(match), match), (match.inbox, match)]
        if ask("EXISTS", keys.running(match)) or ask("EXISTS", keys.listed(match)):
            found.append(f"{match.name} runs a tournament")
    for stream, reader in readers:
        for last, _ in ask("XREVRANGE", stream, "+", "-", "COUNT", 1):
            if ask("HGET", reader.lease, position_field(stream)) != last:
                found.append(f"{reader.name} has not read {stream}")
    return found or _uneven(world)


def _uneven(world):
    owners = Counter(world.redis.ask("HGET", p.lease, "owner") for p in world.partitions[2:])
    workers = [w for host in world.hosts for w in host.workers if w.service == "match"]
    shares = [owners[worker.id.encode()] for worker in workers] or [0]
    even = sum(shares) == owners.total() and max(shares) - min(shares) <= 1
    return [] if even else [f"the match workers hold {shares} of {owners.total()} partitions"]


def check_gateways_empty(world):
    """Every socket has closed."""
    for host in world.hosts:
        if gateway := host.gateway:
            held = [*gateway.tournament_feeds.open, *gateway.player_feeds.open]
            sockets = gateway.sessions.count
            if held or sockets:
                world.report.fail("nothing left", f"{host.name}: {held}, {sockets} sockets")
    for channel in world.redis.channels:
        if b":log:" in channel or b":player-log:" in channel:
            world.report.fail("nothing left", f"{channel} has a listener")


def check_handed_over(world, host):
    """A process has ended on SIGTERM."""
    store = host.store
    troubled_at = max(store.failed_at, store.stalled_until, store.refused_until) or -math.inf
    if world.timeline.now - troubled_at > LEASE_MS / 1000 and not host.was_frozen:
        ids = [worker.id.encode() for worker in host.workers]
        for partition in world.partitions:
            owner, until = world.redis.ask("HMGET", partition.lease, "owner", "expires")
            if owner in ids and int(until) > world.redis.now():
                world.report.fail("stops cleanly", f"{host.name} kept {partition.name}")
