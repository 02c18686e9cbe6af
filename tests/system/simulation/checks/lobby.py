"""Checks that the lobby's log is the truth about seats, and that players' logs agree with it."""

import orjson

from tests.system.simulation.checks.cups import abandoned_tables, check_cup_seats, cups_of
from wordle_shared.archive.lobby_log import LobbyLog
from wordle_shared.game.lobby.seating import Seating
from wordle_shared.store import keys

_KINDS = {"seated": "lobby", "sent": "tournament", "placed": "out"}


class _Direct:
    """A store that answers at once, past every fault."""

    def __init__(self, redis):
        self._redis = redis

    async def call(self, *words):
        return self._redis.ask(*words)


def replayed(world):
    state = Seating()
    for _ in LobbyLog().replay(_Direct(world.redis), state).__await__():
        raise AssertionError("the replay waited")
    return state


def check_lobby(world):
    """Holds at any moment, since one commit writes an event and all that follows from it."""
    ask, state = world.redis.ask, replayed(world)

    def expect(what, found, folded):
        if found != folded:
            world.report.fail("seats are a fold", f"{what}: {found}, but the log gives {folded}")

    cups = cups_of(world)
    check_cup_seats(world, cups, state.seats)
    tables = {table for cup in cups.values() if not cup.end for table in cup.running}
    started = {t.decode() for t in ask("SMEMBERS", keys.STARTED)} - abandoned_tables(world)
    expect("started", started, {*state.started, *tables})
    frames = [orjson.loads(stored)[1] for stored in ask("HVALS", keys.LOBBY_FRAMES)]
    shown = {frame["lobby"]: [player["id"] for player in frame["players"]] for frame in frames}
    expect("frames", shown, {x.id: x.players for x in state.lobbies.values() if x.players})
    booked = {code.decode() for code in ask("ZRANGE", keys.BOOKED, 0, -1)}
    expect("booked rooms", booked, {room.room for room in state.booked.values()})
    for room in state.lobbies.values():
        expect(
            "seated though kept out", set(room.players) & {*state.kept_out(room.tournament)}, set()
        )
    for room in state.started.values():
        # Only the last host may start a rematch while the last tournament runs.
        early = room.rematch_of in state.started and room.last_host is not None
        expect(f"{room.room} started early", early, False)
    for player in filter(None, (player.id for player in world.players)):
        stored = ask("GET", keys.seat(player))
        expect(f"{player}'s seat", _seat(stored and orjson.loads(stored)), state.seats.get(player))
        entries = map(orjson.loads, ask("LRANGE", keys.player_log(player), 0, -1))
        if changes := [entry for entry in entries if entry.keys() & {"lobby", "tournament", "cup"}]:
            expect(f"{player}'s log", _seat(changes[-1]), state.seats.get(player))


def check_results(world, logs):
    """Each request of the backend made one room, and that has one result, which is its log's."""

    def fail(why):
        world.report.fail("one result", why)

    results, failovers = world.backend.results(), world.faults.failovers
    in_doubt = world.losses.requests_in_doubt() if world.losses else ()
    requests = [result["meta"] for result in results if result["meta"] not in in_doubt]
    if len(set(requests)) < len(requests):
        fail(f"a request has two results: {results}")
    by_tournament = {result["tournament"]: result for result in results}
    for request, answers in world.backend.rooms.items():
        metas = {by_tournament.get(answer["tournament"], {}).get("meta") for answer in answers}
        if metas != {request} and not failovers:
            fail(f"{request} was answered {answers}, whose results are of {metas}")
    for tournament, result in by_tournament.items():
        world.report.outcome.totals[f"backend's rooms {result['outcome']}"] += 1
        told = [{"player": x["player"], "place": x["place"]} for x in result["standings"]]
        end = logs[tournament][-1] if tournament in logs else None
        if world.losses and not end and result["outcome"] != "called_off":
            # The log went with Redis before it was archived, and the result did not.
            lost = (x[-1] for x in world.faults.lost_logs[::-1] if x[0]["tournament"] == tournament)
            end = next((last for last in lost if last["type"] == "tournament_finished"), None)
        logged = end and ("aborted" if end.get("aborted") else "finished", end.get("standings"))
        found = None if result["outcome"] == "called_off" else (result["outcome"], told)
        if found != logged and not world.faults.shards_disagree:
            fail(f"{tournament} has the result {found}, but its log ends in {logged}")


def _seat(change):
    kind = change and "cup" not in change and _KINDS.get(change["type"])
    return (kind, change["lobby" if kind == "lobby" else "tournament"]) if kind else None
