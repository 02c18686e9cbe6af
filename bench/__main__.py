"""python -m bench SCENARIO [flags]"""

import argparse
import inspect
import os
import resource
import sys
import time

import uvloop

from bench.harness.options import Options
from bench.harness.profile import MODES
from bench.harness.servers import CONTESTANTS, DRIVER_CORE, SERVER_CORE
from bench.scenarios import duels
from wordle_shared.errors import UserError

SCENARIOS = {one.__name__: one for one in (duels.cpu, duels.ladder, duels.quiet)}


def _contestants(text: str) -> tuple[str, ...]:
    if unknown := set(text.split(",")) - set(CONTESTANTS):
        raise argparse.ArgumentTypeError(f"no such contestant: {', '.join(sorted(unknown))}")
    return tuple(name for name in CONTESTANTS if name in text.split(","))


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:<10} {inspect.getdoc(run)}" for name, run in SCENARIOS.items())
    parser = argparse.ArgumentParser(
        "python -m bench",
        description=f"scenarios:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("scenarios", nargs="+", choices=[*SCENARIOS], metavar="SCENARIO")
    add("--only", type=_contestants, default=tuple(CONTESTANTS), help=",".join(CONTESTANTS))
    add("--rate", type=_positive, help="guesses a second to offer")
    add("--sockets", type=_positive, help="players")
    add("--seconds", type=_positive, help="the length of one measurement")
    add("--repeats", type=_positive, default=3, help="measurements to take the median of")
    add("--profile", nargs="?", const="functions", choices=MODES, help="record the product")
    add("--set", action="append", default=[], metavar="SETTING=VALUE", help="as in partitions=2")
    return parser


def main() -> None:
    args = _parser().parse_args()
    settings = {name: value for name, _, value in (pair.partition("=") for pair in args.set)}
    options = Options(
        args.only, args.rate, args.sockets, args.seconds, args.repeats, args.profile, settings
    )
    if DRIVER_CORE == SERVER_CORE:
        raise UserError("This needs two cores: one for the servers and one for the driver.")
    os.sched_setaffinity(0, {DRIVER_CORE})
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    for name in args.scenarios:
        print(f"\n== {name}: {inspect.getdoc(SCENARIOS[name])}", flush=True)
        started = time.monotonic()
        uvloop.run(SCENARIOS[name](options))
        print(f"({time.monotonic() - started:.0f} s)", flush=True)


try:
    main()
except UserError as error:
    sys.exit(f"bench: {error}")
except KeyboardInterrupt:
    sys.exit(130)
