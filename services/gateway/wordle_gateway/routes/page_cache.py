"""Keeps the pages that many people ask for, for as long as nothing on them can have changed."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Mapping

import orjson
from aiohttp import web

from wordle_gateway.clock import Clock
from wordle_gateway.routes.requests import respond_with_json
from wordle_shared.accounts.players import field_of_each
from wordle_shared.runtime.lease import position_field
from wordle_shared.store import Store, in_one_trip, keys

MAX_PAGES = 100

Read = Callable[[], Awaitable[Mapping[str, object]]]
Command = tuple[str, *tuple[str | int, ...]]

NEWEST_RESULT: Command = ("XREVRANGE", keys.RATED, "+", "-", "COUNT", 1)
DATABASE_POSITION: Command = ("HGET", keys.JOURNAL_COPIED, "database")


class PageCache:
    """Keeps the pages of one list.

    Every request asks Redis whether the list has changed, so whoever changes it does not have to
    tell the gateways.
    """

    def __init__(self, store: Store, clock: Clock, source: Command) -> None:
        """`source` is a Redis command whose reply changes whenever the list's rows do."""
        self._store = store
        self._clock = clock
        self._source = source
        self._next_version: asyncio.Task[object] | None = None
        self._version: object = None
        self._pages: dict[Hashable, asyncio.Task[bytes]] = {}

    async def respond(self, key: Hashable, read: Read) -> web.Response:
        """Answer with the kept page, or read it once for all who are waiting for it."""
        self._next_version = self._next_version or asyncio.create_task(self._read_version())
        version = await asyncio.shield(self._next_version)
        if version != self._version or len(self._pages) > MAX_PAGES:
            self._version, self._pages = version, {}
        pages = self._pages

        async def read_as_json() -> bytes:
            try:
                return orjson.dumps(await read())
            except BaseException:
                del pages[key]
                raise

        if key not in pages:
            pages[key] = asyncio.create_task(read_as_json())
        return respond_with_json(await asyncio.shield(pages[key]))

    async def _read_version(self) -> object:
        """Return a value that changes with the source, and with each rename, ban and erasure.

        It also changes each second, to cover what no stream records, such as a new `WORDLE_RANKED`.
        """
        # A request that comes from now on starts a new read, so that no request is answered from a
        # read that began before it.
        self._next_version = None
        store = self._store
        newest = await in_one_trip(
            # This read fails while Redis is being filled, because a page could then lack some rows.
            field_of_each(store, [keys.DEPLOYMENT], "last_recovery"),
            store.call(*self._source),
            store.call("XREVRANGE", keys.ACCOUNTS, "+", "-", "COUNT", 1),
            store.call("HGET", keys.RATING.lease, position_field(keys.ACCOUNTS)),
        )
        return newest, self._clock.now() // 1000
