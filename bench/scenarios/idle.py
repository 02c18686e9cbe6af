"""Plain `serve` with nobody there."""

import asyncio
import time
from statistics import median

from bench.harness.options import Options
from bench.harness.profile import profiling
from bench.harness.race import Result
from bench.harness.servers import SERVE, Servers
from wordle_tools.embedded.process import stop


async def idle(options: Options) -> Result:
    """Time to ready on a warm start, and idle CPU with Redis."""
    with Servers(options.settings) as servers:
        servers.wait_for(servers.start("product", SERVE))
        starts = []
        for _ in range(options.repeats):
            stop(servers.processes["product"])
            began = time.monotonic()
            servers.wait_for(servers.start("product", SERVE))
            starts.append(time.monotonic() - began)
        await asyncio.sleep(2)
        async with profiling(servers, "idle", options.profile):
            seconds, before = options.seconds or 10, servers.cpu_seconds()
            await asyncio.sleep(seconds)
            cores = {n: (used - before[n]) / seconds for n, used in servers.cpu_seconds().items()}
        megabytes = sum(servers.memory_bytes().values()) / 1e6
    split = " + ".join(f"{name} {core:.1%}" for name, core in cores.items())
    print(f"ready in {median(starts):.2f} s  idle {sum(cores.values()):.1%} of a core ({split})")
    return {
        "ready_seconds": median(starts),
        "core": sum(cores.values()),
        "core_by_process": cores,
        "megabytes": megabytes,
    }
