"""When each match partition had an outage, by the simulation's own knowledge of its faults."""

from collections import defaultdict

from wordle_shared.store import keys

OUTAGE_MS = 1000
SLACK_MS = 100
"""What was on its way when a fault struck still arrives, and so blurs its beginning."""


class Outages:
    def __init__(self, world):
        self._world = world
        self._since = {}
        self._ended = defaultdict(list)

    def update(self):
        """Call it whenever a process, a connection, Redis or a lease may have changed."""
        world = self._world
        working = [host for host in world.hosts if host.working]
        # A full Redis takes nothing from a gateway. That is an outage, whatever the workers do.
        gateway = not world.redis.full and any(host.accepting or host.sockets for host in working)
        workers = {worker.id.encode() for host in working for worker in host.workers}
        for number in range(world.plan.settings.partitions):
            owner = world.redis.ask("HGET", keys.match(number).lease, "owner")
            self._note(number, "gateway", gateway)
            self._note(number, "worker", owner in workers)

    def heard(self, number, part):
        """A request that gets through shows that part to be up, if only for a moment."""
        if (number, part) in self._since:
            self._note(number, part, True)
            self.update()

    def of(self, number):
        """Beginnings and ends in Redis's time, with none overlapping."""
        merged = []
        for start, end in sorted(self._ended[number]):
            if merged and start <= merged[-1][1]:
                merged[-1][1] = max(merged[-1][1], end)
            else:
                merged.append([start, end])
        return merged

    def _note(self, number, part, up):
        now = self._world.redis.now()
        if not up:
            self._since.setdefault((number, part), now)
        elif now - (since := self._since.pop((number, part), now)) > OUTAGE_MS + SLACK_MS:
            self._ended[number].append((since, now))
            self._world.report.trace(f"match-{number}", f"had no {part} for", now - since)
