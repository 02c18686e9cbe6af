"""The first workload: nothing but guesses, each answered and told to a table of eight."""

from dataclasses import replace

from bench.harness.options import DUELS_SETTINGS, Options
from bench.harness.race import FULL_CORE, Race, Result, racing
from wordle_tools.loadtest.plan import Plan

FIRST_RATE, LAST_RATE = 500, 16_000
HALVINGS = 2
NEAR_MISS = 0.9
"""Such a rung gets a second try, so that one hiccup does not end a climb."""
QUIET_RATE, GENTLE_RATE = 50, 250


async def cpu(options: Options) -> Result:
    """CPU a guess: 2,048 sockets and 4,000 guesses a second."""
    entrants = {name: (name, options) for name in options.only}
    if "product" in entrants and not options.profile:
        at_once = replace(options, settings=options.settings | {"linger_seconds": "0"})
        entrants = {"at_once": ("product", at_once)} | entrants
    runs: dict[str, list[Result]] = {label: [] for label in entrants}
    # They take turns, since a shared machine's speed drifts by a third within minutes.
    for _ in range(options.repeats):
        for label, (name, own) in entrants.items():
            runs[label].append(await _full_rate(name, label, own))
    return {label: _median_run(each) for label, each in runs.items()}


def _median_run(runs: list[Result]) -> Result:
    median = sorted(runs, key=lambda run: run["cpu_us"])[len(runs) // 2]
    return median | {"cpu_us_runs": [round(run["cpu_us"], 1) for run in runs]}


async def _full_rate(name: str, label: str, options: Options) -> Result:
    plan = options.duels()
    async with racing(name, _arriving(name, plan), DUELS_SETTINGS, options) as race:
        await race.arrive(after=1)
        await race.set_rate(plan.players / 2 / plan.pace)
        return await race.measure(label, seconds=8, repeats=1)


async def ladder(options: Options) -> Result:
    """Latency against load, up to the highest rate that each holds. --rate is the first rung."""
    results: Result = {}
    for name in options.only:
        plan = replace(options, rate=None).duels(rate=(options.sockets or 2048) * 2)
        async with racing(name, _arriving(name, plan), DUELS_SETTINGS, options) as race:
            await race.arrive()
            results[name] = result = await _climb(race, name, options.rate or FIRST_RATE)
            if name == "product":
                result["quiet"] = await _rung(race, "product quiet", QUIET_RATE)
                if highest := result["highest"]:
                    result["half"] = await _rung(race, "product half", highest["offered"] / 2, 0)
                if theirs := results.get("socketio", {}).get("highest"):
                    result["as_socketio"] = await _rung(
                        race, "product as theirs", theirs["offered"]
                    )
    return results


async def quiet(options: Options) -> Result:
    """Latency on a quiet server: 50 guesses a second. `ladder` measures it too."""
    results = {}
    for name in options.only:
        plan = options.duels(rate=QUIET_RATE, sockets=128)
        async with racing(name, replace(plan, ramp=0.5), DUELS_SETTINGS, options) as race:
            await race.arrive(after=1)
            results[name] = await race.measure(name, seconds=3)
    return results


def _arriving(name: str, plan: Plan) -> Plan:
    """A peer cannot let players in while it is past its limit, so everyone starts slowly."""
    if name != "socketio":
        return replace(plan, pace=2 * plan.pace, ramp=2 * plan.ramp)
    return replace(plan, pace=max(plan.pace, plan.players / 2 / GENTLE_RATE))


async def _rung(race: Race, label: str, rate: float, repeats: int = 1) -> Result:
    await race.set_rate(rate)
    return await race.measure(label, seconds=3, repeats=repeats)


async def _climb(race: Race, name: str, rate: float) -> Result:
    """Double the rate until it is not held, then close in on the limit."""
    rungs, held, failed, halvings = [], 0.0, 0.0, 0
    while rate <= LAST_RATE and halvings <= HALVINGS:
        rung = await _rung(race, f"{name} {rate:.0f}", rate)
        if not rung["held"] and rung["rate"] > NEAR_MISS * rate:
            rung = await _rung(race, f"{name} {rate:.0f} again", rate)
        rungs.append(rung)
        held, failed = (rate, failed) if rung["held"] else (held, rate)
        rate, halvings = ((held + failed) / 2, halvings + 1) if failed else (2 * rate, 0)
    rungs.sort(key=lambda rung: rung["offered"])
    limit = next((rung for rung in rungs if not rung["held"]), None)
    return {
        "rungs": rungs,
        "highest": next((rung for rung in reversed(rungs) if rung["held"]), None),
        "driver_was_limit": not limit or (limit["driver_was_limit"] and limit["core"] < FULL_CORE),
    }
