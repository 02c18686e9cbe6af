"""The interface through which all code reaches Redis: commands, scripts and sharded channels.

The code that uses it runs unchanged on a real Redis and in the simulation.
"""

import asyncio
import hashlib
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from typing import Any, Protocol, Self, TypeVar

Arg = str | bytes | int
T = TypeVar("T")


class UnavailableError(Exception):
    """Redis is away, full, loading or failing over. A write may or may not have happened."""


class ReplyError(Exception):
    """Redis refused a command for a reason that waiting will not mend, or a script failed."""


def read_lua(name: str) -> str:
    """Return `lua/NAME.lua`, with each line `-- include: OTHER` replaced by `lua/OTHER.lua`."""
    source = (files(__name__) / "lua" / f"{name}.lua").read_text(encoding="utf-8")
    return re.sub(r"^-- include: (\w+)$", lambda line: read_lua(line[1]), source, flags=re.M)


@dataclass(frozen=True)
class Script:
    """Lua source. All keys and channels that one call touches share a hash tag."""

    source: str

    @classmethod
    def load(cls, name: str, **constants: int) -> Self:
        """Read `lua/NAME.lua`, whose first line is `#!lua` with its flags.

        Each constant becomes a local variable, also for the files that the script includes.
        """
        flags, body = read_lua(name).split("\n", 1)
        declared = "".join(f"local {key} = {value} " for key, value in constants.items())
        return cls(f"{flags}\n{declared}{body}")

    @cached_property
    def sha(self) -> str:
        return hashlib.sha1(self.source.encode(), usedforsecurity=False).hexdigest()


class Listener(Protocol):
    """Sharded channels (SSUBSCRIBE), kept subscribed through reconnects and slot moves."""

    def subscribe(self, channel: str, on_message: Callable[[bytes], None]) -> asyncio.Future[None]:
        """Listen to a channel. Each channel has one callback, and a new one replaces the old.

        The future is done once Redis has confirmed. It fails with `UnavailableError` if Redis
        is away. The listener then keeps trying, and calls `on_gap` when it has succeeded.
        """

    def unsubscribe(self, channel: str) -> None:
        """Stop listening at once. The callback is not called again."""

    def hears(self, channel: str) -> bool:
        """Return whether this channel is subscribed to at present."""

    @property
    def connected(self) -> bool:
        """Return whether every channel still has its connection."""

    async def close(self) -> None: ...


class Store(Protocol):
    """Calls made in one turn of the event loop travel together, and are never sent twice.

    Replies have RESP2's raw shapes: bytes, integers, None and lists. Every future ends within
    a few seconds, with the reply or `UnavailableError`; cancelling one is safe.
    """

    @property
    def waits_for_replicas(self) -> bool:
        """Return whether a `durable` script is answered only once replicas have its writes."""

    def call(self, command: str, *args: Arg) -> asyncio.Future[Any]:
        """Run a command. Its first argument, if it has any, must be its key or channel."""

    def script(
        self, script: Script, keys: Sequence[str], args: Sequence[Arg], *, durable: bool = False
    ) -> asyncio.Future[Any]:
        """Run a script on the server of `keys[0]`, loading it if need be."""

    def listeners(self, channels: Sequence[str]) -> asyncio.Future[list[int]]:
        """Return how many listeners each channel has. The channels must share a hash tag."""

    def listener(self, on_gap: Callable[[], None]) -> Listener:
        """Return a new listener.

        It calls `on_gap` when it has subscribed again after a break that may have lost messages.
        """

    async def close(self) -> None: ...


async def in_one_trip(
    reading: Awaitable[T], *calls: asyncio.Future[Any]
) -> tuple[T, *tuple[Any, ...]]:
    """Return the results of a coroutine that calls the store, and of calls that were just made.

    `asyncio.gather` would start the coroutine as a task, after the other calls have left.
    """
    return await reading, *[await call for call in calls]
