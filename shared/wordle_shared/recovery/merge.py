"""The journal of all stores, sorted for one recovery, and the way in which that is written back."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from wordle_shared.journal.events import ACCOUNT_TYPES, LEDGER_TYPES, Event
from wordle_shared.journal.scratch import Scratch
from wordle_shared.journal.stores import Stores
from wordle_shared.journal.transaction import Transaction, transact
from wordle_shared.recovery.archived import ArchivedLogs

ITEMS_A_TRANSACTION = 64
"""Each takes some 40 arguments, and some providers allow only 3,999 in a call."""

T = TypeVar("T")


class Found(NamedTuple):
    position: int
    event: Any
    is_missing: bool
    """Whether Redis has yet to fold it."""


def filed_under(event: Event) -> tuple[str, str]:
    """Return the topic and key under which an event meets the others about the same thing."""
    if event["type"] in ACCOUNT_TYPES:
        return "accounts", str(event.get("player"))
    if event["type"] in LEDGER_TYPES:
        return "ledger", str(event.get("player"))
    if cup := event.get("cup"):
        return "cups", str(cup)
    if tournament := event.get("tournament"):
        return "tournaments", str(tournament)
    return "others", event["id"]


@dataclass(frozen=True)
class Merge:
    stores: Stores
    scratch: Scratch
    token: str
    """The recovery's token. Its writes fail once another process has taken over."""
    now: int
    archived: ArchivedLogs

    def groups(self, topic: str) -> Iterator[tuple[str, list[Found]]]:
        for key, values in self.scratch.groups(topic):
            yield key, [Found(*value) for value in values]

    def about(self, topic: str, key: str) -> list[Found]:
        return [Found(*value) for value in self.scratch.get(topic, key)]

    async def write(self, change: Callable[[Transaction], Awaitable[None]]) -> None:
        await transact(self.stores.store, change, self.token)

    async def write_each(
        self,
        items: Iterable[T],
        change: Callable[[Sequence[T], Transaction], Awaitable[None]],
        at_once: int = ITEMS_A_TRANSACTION,
    ) -> None:
        """Call `change` with a few items at a time, each time in a transaction of its own."""
        rest = iter(items)
        while some := list(islice(rest, at_once)):
            await self.write(partial(change, some))
