"""The benchmark's command line: `python -m bench SCENARIO... [flags]`."""

import argparse
import gc
import os
import resource
import sys
import time

import uvloop

from bench.harness import pages, results
from bench.harness.contestants import TITLES
from bench.harness.options import Options
from bench.harness.profile import MODES
from bench.harness.scenario import Result, find_scenarios, is_standard
from bench.harness.servers import DRIVER_CORE, SERVER_CORE
from wordle_shared.errors import UserError

SCENARIOS = find_scenarios()
PURPOSES = {name: scenario.__doc__.splitlines()[0] for name, scenario in SCENARIOS.items()} | {
    "all": "Run every standard scenario. With no flags, also save the results.",
    "pages": "Only rewrite the docs from the saved results.",
}


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:<10} {purpose}" for name, purpose in PURPOSES.items())
    parser = argparse.ArgumentParser(
        "python -m bench",
        description=f"scenarios:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("scenarios", nargs="+", choices=PURPOSES, metavar="SCENARIO")
    add("--only", nargs="+", choices=TITLES, default=(), help="the contestants to run")
    add("--rounds", type=_positive, default=Options.rounds, help="windows to take the median of")
    add("--seconds", type=_positive, help="the length of a window")
    add("--players", type=_positive, help="the size of the crowd")
    add("--rate", type=_positive, help="guesses a second, for busy and overload")
    add("--against", help="for revision and crowd: a git revision, or a folder with a .venv")
    add("--profile", nargs="?", const="functions", choices=MODES, help="record the product")
    add("--set", action="append", default=[], metavar="SETTING=VALUE", help="as in partitions=2")
    add("--save", action="store_true", help="keep the results, and rewrite the docs")
    return parser


def _run(name: str, options: Options) -> Result:
    """Run a scenario. A failure gives an empty result, which replaces any older figures."""
    print(f"\n== {name}: {PURPOSES[name]}", flush=True)
    began = time.monotonic()
    try:
        result = uvloop.run(SCENARIOS[name].measure(options))
        print(f"\n{SCENARIOS[name].figures(result)['table']}")
    except UserError as error:
        print(f"FAILED: {error}")
        result = {}
    gc.collect()
    print(f"({time.monotonic() - began:.0f} s)", flush=True)
    return result


def main() -> None:
    args = _parser().parse_args()
    options = Options(
        only=tuple(args.only),
        players=args.players,
        rate=args.rate,
        seconds=args.seconds,
        rounds=args.rounds,
        profile=args.profile,
        settings={name: value for name, _, value in (pair.partition("=") for pair in args.set)},
        against=args.against,
    )
    if args.save and options != Options():
        raise UserError("Only standard runs are saved, so --save takes no other flag.")
    if DRIVER_CORE == SERVER_CORE:
        raise UserError("This needs two cores: one for the servers and one for the driver.")
    os.sched_setaffinity(0, {DRIVER_CORE})
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    everything = "all" in args.scenarios
    saving = args.save or (everything and options == Options())
    targets, failed = [], []
    for name, scenario in SCENARIOS.items():
        if name in args.scenarios or (everything and is_standard(scenario)):
            if result := _run(name, options):
                targets += scenario.targets(result)
            else:
                failed.append(name)
            if saving:
                results.save(name, result)
    if saving or "pages" in args.scenarios:
        pages.rewrite(results.load())
    if targets:
        print(f"\n{pages.target_table(targets)}")
    if failed:
        raise UserError(f"No result from {', '.join(failed)}.")


try:
    main()
except UserError as error:
    sys.exit(f"bench: {error}")
except KeyboardInterrupt:
    sys.exit(130)
