"""The targets, judged from saved results."""

from collections.abc import Callable

from bench.harness.race import Result

Verdict = tuple[str, bool]


def _ratio(ours: float, theirs: float, unit: str, most: float) -> Verdict:
    return (
        f"{ours / theirs:.2f} × ({ours:,.1f} against {theirs:,.1f} {unit})",
        ours <= most * theirs,
    )


def _against_colyseus(r: Result, entrant: str = "product") -> Verdict:
    ours, theirs = r["cpu"][entrant], r["cpu"]["colyseus"]
    text, met = _ratio(ours["cpu_us"], theirs["cpu_us"], "µs", 1.5)
    rounds = zip(ours["cpu_us_runs"], theirs["cpu_us_runs"], strict=True)
    text += "; by round " + ", ".join(f"{our / their:.2f}" for our, their in rounds)
    if ours["held"]:
        return text, met
    return f"{text}; but the rate was not held" + ", nor by Colyseus" * (not theirs["held"]), False


def _against_socketio(r: Result) -> Verdict:
    theirs, same = r["ladder"]["socketio"]["highest"], r["ladder"]["product"]["as_socketio"]
    text, met = _ratio(r["cpu"]["product"]["cpu_us"], theirs["cpu_us"], "µs", 0.25)
    both = (
        f"{same['cpu_us'] / theirs['cpu_us']:.2f} × with both at {theirs['offered']:,.0f} a second"
    )
    return f"{text}; {both}", met


def _latency(r: Result, rung: str, percentile: str, most: float) -> Verdict:
    at = r["ladder"]["product"][rung]
    return f"{at[percentile]:.1f} ms at {at['offered']:,.0f} a second", at[percentile] <= most


def _memory(r: Result) -> Verdict:
    return _ratio(r["life"]["product"]["kb_a_socket"], r["life"]["floor"]["kb_a_socket"], "kB", 2)


def _tenfold(r: Result, figure: str, unit: str) -> Verdict:
    return _ratio(r["scale"]["steady"][figure], r["life"]["product"][figure], unit, 1.2)


def _tenfold_memory(r: Result) -> Verdict:
    """What the first players load once flatters the ratio, so the later ones' cost is given too."""
    few, many = r["life"]["product"], r["scale"]["steady"]
    grown = many["kb_a_socket"] * many["sockets"] - few["kb_a_socket"] * few["sockets"]
    text, met = _tenfold(r, "kb_a_socket", "kB")
    return f"{text}; {grown / (many['sockets'] - few['sockets']):.1f} kB for each one more", met


def _skips(r: Result) -> Verdict:
    late = r["scale"]["steady"]["timer_lateness"]
    return f"{late['p99']:.0f} ms, of {late['count']:,} skips", late["p99"] <= 100


def _onlookers(r: Result) -> Verdict:
    return _ratio(r["onlookers"]["after"]["p99"], r["onlookers"]["before"]["p99"], "ms", 2)


def _reconnect(r: Result) -> Verdict:
    back = r["scale"]["reconnect"]
    lost = back["gaps"] + back["behind"] + back["snapshots"]
    text = f"{back['resumed']:,} of {back['sockets']:,} sockets in {back['seconds']:.1f} s"
    late = back["errors"].get("guess_not_played", 0)
    text += f"; {lost:,} missed an event, but {late:,} turns ran out meanwhile"
    return text, back["resumed"] >= back["sockets"] and not lost


def _takeover(r: Result) -> Verdict:
    seconds, faults = r["takeover"]["seconds"], r["takeover"]["faults"]
    return f"{seconds:.2f} s" + f", {faults:,} faults" * bool(faults), seconds <= 3 and not faults


TARGETS: list[tuple[str, str, Callable[[Result], Verdict]]] = [
    ("CPU a guess, against Colyseus in memory", "≤ 1.5 ×", _against_colyseus),
    ("The same with no lingering", "≤ 1.5 ×", lambda r: _against_colyseus(r, "at_once")),
    ("CPU a guess, against python-socketio at its highest rate", "≤ 0.25 ×", _against_socketio),
    (
        "Guess to opponent at half the highest rate, p99",
        "≤ 50 ms",
        lambda r: _latency(r, "half", "p99", 50),
    ),
    ("Guess to opponent when quiet, p50", "≤ 5 ms", lambda r: _latency(r, "quiet", "p50", 5)),
    ("Memory a connected player, against the floor", "≤ 2 ×", _memory),
    ("15,000 players against 1,500: CPU a guess", "≤ 1.2 ×", lambda r: _tenfold(r, "cpu_us", "µs")),
    (
        "15,000 players against 1,500: memory a player",
        "≤ 1.2 ×",
        _tenfold_memory,
    ),
    ("15,000 players: a skip after its deadline, p99", "≤ 100 ms", _skips),
    ("2,000 onlookers on one tournament: the others' p99", "≤ 2 ×", _onlookers),
    ("15,000 players reconnect at once", "all resume, no event lost", _reconnect),
    ("Takeover with 1,000 running tournaments", "≤ 3 s", _takeover),
    (
        "Warm start, to ready",
        "≤ 2 s",
        lambda r: (f"{r['idle']['ready_seconds']:.2f} s", r["idle"]["ready_seconds"] <= 2),
    ),
    (
        "Idle CPU, with Redis",
        "< 2% of a core",
        lambda r: (f"{r['idle']['core']:.1%}", r["idle"]["core"] < 0.02),
    ),
]


def judged(results: Result) -> list[list[str]]:
    rows = []
    for what, target, judge in TARGETS:
        try:
            text, met = judge(results)
            rows.append([what, target, text, "yes" if met else "**no**"])
        except (KeyError, TypeError):
            rows.append([what, target, "not measured", ""])
    return rows
