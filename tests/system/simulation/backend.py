"""A host site's backend. It books rooms, and repeats each request as if it had got no answer."""

from tests.system.simulation.checks.lobby import replayed
from tests.system.simulation.checks.records import journal_of
from wordle_shared.accounts.room_results import precedence_of
from wordle_shared.protocol import messages
from wordle_shared.store import keys


class Backend:
    def __init__(self, world):
        self.rooms = {}
        """Every answer to a booking, by its idempotency key."""
        self._world = world
        self._rng = world.rng
        self._requests = 0

    def act(self):
        world, rng = self._world, self._rng
        if not world.stormy:
            return
        world.loop.call_later(0.5 + 2 * rng.random(), self.act)
        if self.rooms and rng.random() < 0.3:
            kind = rng.choice([messages.StartBooked, messages.CallOffBooked])
            self.ask(kind(tournament=rng.choice(list(self.rooms.values()))[-1]["tournament"]))
        else:
            after = rng.choice([None, 500, 2000, 5000])
            self.book(starts_at=after and world.redis.now() + after, bots=rng.random() < 0.5)

    def book(self, **terms):
        self._requests += 1
        request = f"request-{self._requests}"
        booking = messages.BookRoom(language="en", meta=request, request=request, **terms)

        def on_reply(reply):
            if "room" in reply:
                self.rooms.setdefault(request, []).append(reply)
                self._world.rooms.append(reply["room"])

        self.ask(booking, on_reply)
        self._world.loop.call_later(self._rng.choice([0, 0.4]), self.ask, booking, on_reply)

    def ask(self, message, on_reply=bool):
        if gateways := [host for host in self._world.hosts if host.accepting]:
            host = self._rng.choice(gateways)
            host.process.call_later(0, host.gateway.sender.ask, keys.LOBBY, message, on_reply)

    def call_off_untimed(self):
        """They would stay open for a day."""
        for room in replayed(self._world).booked.values():
            if room.starts_at is None and not room.started:
                self.ask(messages.CallOffBooked(tournament=room.tournament))

    def results(self):
        """Return the rooms' results.

        A room may end again while its first end, or its log, is only in a store that is away. Of
        such a room's results, only the one that counts is returned.
        """
        losses = self._world.losses
        results = [event["result"] for event in journal_of(self._world, "room_ended")]
        if not losses:
            return results
        logs, unreadable = losses.archive.logs(), losses.unreadable("room_ended")

        def may_end_again(result):
            log = result["outcome"] == "called_off" and logs.get(result["tournament"])
            was_played = log and losses.was_out_of_reach(log, result["finished_at"])
            return was_played or any(event["result"] == result for event in unreadable)

        def counts(result):
            same = [each for each in results if each["tournament"] == result["tournament"]]
            best = min(same, key=lambda each: precedence_of(each["outcome"], each["finished_at"]))
            return result is best or not any(map(may_end_again, same))

        return list(filter(counts, results))
