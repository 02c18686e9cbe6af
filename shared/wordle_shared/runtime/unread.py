"""Reads the messages that are on their way to a partition."""

from collections.abc import AsyncIterator
from typing import Any

from wordle_shared.runtime.inbox import messages_of
from wordle_shared.runtime.lease import START, position_field
from wordle_shared.store import Store, keys
from wordle_shared.store.deployment import read_deployment


async def unread_messages(
    store: Store, reader: keys.Partition, stream: str
) -> AsyncIterator[dict[str, Any]]:
    after = await store.call("HGET", reader.lease, position_field(stream)) or START
    while entries := await store.call("XRANGE", stream, b"(" + after, "+", "COUNT", 1000):
        after = entries[-1][0]
        for entry in entries:
            for message, _ in messages_of(stream, entry):
                yield message


async def unread_results(store: Store) -> AsyncIterator[dict[str, Any]]:
    """Yield what the match partitions have sent, and the rating service has yet to read."""
    for number in range((await read_deployment(store)).partitions):
        async for message in unread_messages(store, keys.RATING, keys.results(keys.match(number))):
            yield message
