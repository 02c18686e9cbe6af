"""The tournaments that Redis is running, and the way to drop one that another past has ended."""

from wordle_shared.runtime.unread import unread_results
from wordle_shared.store import Store, keys
from wordle_shared.store.deployment import read_deployment


async def running_tournaments(store: Store) -> set[str]:
    running: set[str] = set()
    for partition in map(keys.match, range((await read_deployment(store)).partitions)):
        running.update(map(bytes.decode, await store.call("SMEMBERS", keys.running(partition))))
    return running


async def tournaments_in_doubt(store: Store) -> set[str]:
    """Return the tournaments that Redis is running, and those with results yet to be rated."""
    running = await running_tournaments(store)
    return running | {str(message.get("tournament")) async for message in unread_results(store)}


async def drop_tournament(store: Store, tournament: str, now: int) -> None:
    """Make sure that nobody plays a tournament any more. A log that has an end is kept."""
    partition = keys.match_of(tournament)
    # A start that is still on its way to the match partition must not begin the game again.
    await store.call("ZADD", keys.departed(partition), now, tournament)
    if await store.call("SISMEMBER", keys.running(partition), tournament):
        await store.call("DEL", keys.log(tournament))
        # This has the gateways read the log anew, and tell those who were following it.
        await store.call("SPUBLISH", keys.log(tournament), "dropped")
        await store.call("HDEL", keys.attendance(partition), tournament)
        await store.call(
            "ZREMRANGEBYLEX", keys.listed(partition), f"[{tournament} ", f"({tournament}!"
        )
        await store.call("SREM", keys.running(partition), tournament)
