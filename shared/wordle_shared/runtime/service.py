"""What a service gives the runtime, and what it gets."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wordle_shared.keys import Partition
from wordle_shared.messages import Message
from wordle_shared.runtime.commit import Commit


class Input(NamedTuple):
    """One thing to decide: a message from a stream, or a timer."""

    message: Message
    at: int
    """When Redis took it in. For a timer, how far the clock may be run."""
    origin: tuple[str, bytes, int] | None = None
    """Stream, entry and place in the entry; None for a timer."""
    gateway: str | None = None
    """Who waits for the reply."""


@dataclass(slots=True)
class Batch:
    inputs: list[Input]
    now: int
    drained: bool
    """Whether nothing that Redis took in before `now` is left unread."""
    heard_at: int
    """The time of the last inbox entry read, in this batch or an earlier one."""
    heard_before: int | None
    """That time before this batch; None if this batch has no inbox entry."""


class Service(ABC):
    """One partition's state and decisions. Only `recover` and `prepare` may touch Redis.

    The runtime throws the whole object away whenever it may differ from what is stored.
    """

    sources: Sequence[str] = ()
    """The streams that it reads besides its inbox."""
    outputs: Mapping[str, Sequence[Partition]]
    """The streams that it writes, and who must have read an entry before it is trimmed."""
    sources_first = False
    """Whether every source is drained before a command is decided."""

    @abstractmethod
    async def recover(self, now: int) -> None:
        """Rebuild the state."""

    def prepare(self, item: Input) -> Awaitable[None] | None:
        """Fetch the facts that deciding this input takes."""
        return None

    def agenda(self, batch: Batch, commit: Commit) -> Iterable[Input]:
        """The batch's inputs and the due timers, in order. Each is decided as it is yielded."""
        return batch.inputs

    @abstractmethod
    def decide(self, item: Input, now: int, commit: Commit) -> Message | None:
        """Decide, evolve, and note what to store. Returns the reply's fields, or raises Refusal."""

    def contain(self, item: Input, now: int, commit: Commit) -> None:
        """Called instead of `decide` for an input that made it raise."""
        return

    def conclude(self, commit: Commit) -> None:
        """Note what is stored once a batch."""
        return

    def wake_at(self) -> int | None:
        """When a batch is wanted even with no input."""
        return None
