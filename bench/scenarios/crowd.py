"""12,000 players arrive on one core, play, and then all reconnect at once.

They arrive at 500 a second and play as in `life`, but with turns of 10 s, of which they let 3% run
out. Those who have a table 5 s after the last arrival count as seated. Latency is then measured in
windows of 4 s that follow one another. Those who were refused keep asking, so the number at the
tables goes on growing.

After that every connection is cut, and all come back at once with `resume`. This is done three
times, or once a round if there are fewer rounds. A turn is lost if it runs out on a player who
meant to guess.
"""

import asyncio
import time
from dataclasses import replace

from bench.harness import comparison
from bench.harness.checkouts import serve_command
from bench.harness.contestants import started
from bench.harness.options import Options
from bench.harness.profile import profiling
from bench.harness.scenario import Result, Target, table
from bench.harness.servers import SERVE
from bench.harness.workloads import ARRIVALS_PER_SECOND, LONG_GAMES, real_life
from wordle_tools.loadtest.crowd import Crowd, until

PLAYERS = 12_000
TURN_SECONDS = 10
SEATING_SECONDS = 5
WINDOW_SECONDS = 4
MOST_RECONNECTS = 3
RESUME_SECONDS = 90


async def measure(options: Options) -> Result:
    plan = replace(real_life(options.players or PLAYERS), skips=0.03)
    settings = LONG_GAMES | {"turn_seconds": TURN_SECONDS} | options.settings
    serve = serve_command(options.against) if options.against else SERVE
    async with started("product", plan, settings, serve) as product:
        crowd, windows = product.crowd, []
        async with profiling(product.server, "crowd-arriving", options.profile):
            crowd.arrive()
            await asyncio.sleep(plan.ramp + SEATING_SECONDS)
        result = {
            "players": plan.players,
            "seated": sum(player.seq > 0 for player in crowd.players),
            "refusals": crowd.take_tally().refusals,
        }
        async with profiling(product.server, "crowd-playing", options.profile):
            for _ in range(options.rounds):
                windows.append(await product.measure(options.seconds or WINDOW_SECONDS))
                print(comparison.describe("product", windows[-1]), flush=True)
        async with profiling(product.server, "crowd-reconnecting", options.profile):
            times = min(options.rounds, MOST_RECONNECTS)
            reconnects = [await _reconnect(crowd) for _ in range(times)]
    return result | {"product": comparison.sum_up(windows), "reconnects": reconnects}


async def _reconnect(crowd: Crowd) -> Result:
    following = [client for client in crowd.clients if client.seq]
    crowd.take_tally()
    began = time.monotonic()
    for client in crowd.clients:
        client.drop()
    await until(lambda: all(client.welcomed for client in following), RESUME_SECONDS)
    seconds = time.monotonic() - began

    # A turn that began while its player was away may still run out.
    await asyncio.sleep(TURN_SECONDS)

    # A gap shows only when a later event comes, so everyone is also compared with their table.
    latest: dict[str, int] = {}
    for client in following:
        latest[client.tournament] = max(latest.get(client.tournament, 0), client.seq)

    def count_behind() -> int:
        return sum(not one.welcomed or one.seq < latest.get(one.tournament, 0) for one in following)

    await until(lambda: not count_behind(), TURN_SECONDS)
    tally = crowd.take_tally()
    result = {
        "sockets": len(following),
        "seconds": seconds,
        "turns_lost": tally.turns_lost,
        "missed_events": tally.gaps + count_behind(),
        "errors": dict(tally.errors),
    }
    print(f"reconnect {result}", flush=True)
    return result


def targets(result: Result) -> list[Target]:
    players, reconnects = result["players"], result["reconnects"]
    everyone = result["seated"] == players
    what = f"{players:,} players arrive at {ARRIVALS_PER_SECOND} a second"
    latency = comparison.latency_target(what, result["product"], p50=15)
    seats = f"{result['seated']:,} seated, after {result['refusals']:,} refusals"
    lost = sum(one["turns_lost"] for one in reconnects)
    missed = sum(one["missed_events"] for one in reconnects)
    sockets = max(one["sockets"] for one in reconnects)
    return [
        Target(
            what,
            f"all seated; {latency.wanted}",
            f"{seats}; {latency.measured}",
            everyone and latency.met,
        ),
        Target(
            f"All of {players:,} reconnect at once",
            "no turn or event lost",
            f"{lost} turns lost and {missed} events missed in {len(reconnects)} tries, "
            f"with up to {sockets:,} sockets at tables",
            everyone and not (lost or missed),
        ),
    ]


def figures(result: Result) -> dict[str, str]:
    rows = [
        [f"{one['sockets']:,}", f"{one['seconds']:.1f} s", f"{one['turns_lost']:,}"]
        for one in result["reconnects"]
    ]
    reconnects = table(["Sockets at tables", "Until all were back", "Turns lost"], rows)
    return {
        "table": f"{comparison.cost_table(result)}\n\n{reconnects}",
        "sizing": _sizing(result),
    }


def _sizing(result: Result) -> str:
    players, run = result["players"], result["product"]
    if result["seated"] == players:
        return comparison.sizing(players, run)
    return (
        f"{players:,} players who arrived at {ARRIVALS_PER_SECOND} a second were too many for one "
        f"core. It seated {result['seated']:,} as they came and more afterwards, until "
        f"{result['reconnects'][0]['sockets']:,} players and onlookers were at tables. Meanwhile a "
        f"guess reached the opponent in {run['p50']:,.1f} ms (p99 {run['p99']:,.1f} ms)."
    )
