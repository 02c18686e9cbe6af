"""Input streams. An entry holds a JSON list of messages, since a trip costs more than its load."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

import orjson

from wordle_shared.keys import Partition
from wordle_shared.runtime.service import Input
from wordle_shared.store import Script, Store

MAX_UNREAD_ENTRIES = 20_000
"""Past this a partition with no worker takes no more, so that Redis cannot fill up."""

UNREADABLE = "unreadable"

_APPEND = Script("""#!lua
if redis.call('XLEN', KEYS[1]) >= tonumber(ARGV[1]) then return 0 end
redis.call('XADD', KEYS[1], '*', 'inputs', ARGV[2], 'gateway', ARGV[3])
redis.call('SPUBLISH', KEYS[1], '')
return 1
""")


def append(
    store: Store, partition: Partition, messages: Sequence[Mapping[str, object]], gateway: str = ""
) -> asyncio.Future[int]:
    """Put commands in an inbox and ring its bell. The result is 0 if the inbox is full."""
    return store.script(
        _APPEND, [partition.inbox], [MAX_UNREAD_ENTRIES, orjson.dumps(messages), gateway]
    )


def time_of(entry_id: bytes) -> int:
    return int(entry_id[: entry_id.index(b"-")])


def inputs_of(stream: str, entry: list[Any]) -> list[Input]:
    entry_id, fields = entry
    at = time_of(entry_id)
    try:
        messages = orjson.loads(fields[1])
        gateway = fields[3].decode() if len(fields) > 2 else None
        if type(messages) is not list or any(type(message) is not dict for message in messages):
            raise ValueError("not a list of objects")
    except ValueError:
        # No service knows this type, so it is set aside like any other poison.
        messages, gateway = [{"type": UNREADABLE, "text": fields[1].decode(errors="replace")}], None
    return [
        Input(message, at, (stream, entry_id, place), gateway)
        for place, message in enumerate(messages)
    ]
