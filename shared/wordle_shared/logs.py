"""Reading tournaments' logs and word lists from where they are kept."""

from typing import Any

import orjson

from wordle_shared import keys
from wordle_shared.game.events import Event
from wordle_shared.store import Store


def parse(lines: list[bytes]) -> list[Event]:
    return [orjson.loads(line) for line in lines]


class Logs:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def lines(self, tournament: str, first: int = 1) -> list[bytes]:
        """The events from seq `first` on, as stored. Empty if there is no such tournament."""
        entries: list[Any] = await self._store.call("XRANGE", keys.log(tournament), first, "+")
        return [fields[1] for _, fields in entries]

    async def word_list(self, digest: str) -> bytes | None:
        """Its canonical JSON."""
        stored: bytes | None = await self._store.call("GET", keys.word_list(digest))
        return stored
