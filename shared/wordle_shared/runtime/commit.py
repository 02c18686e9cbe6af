"""Everything that one batch stores and tells, gathered to be applied at once or not at all."""

from collections.abc import Mapping

import orjson

from wordle_shared.keys import Partition
from wordle_shared.store import Arg


class Commit:
    def __init__(self, partition: Partition) -> None:
        self._partition = partition
        self.keys: list[str] = []
        self.writes: list[Arg] = []
        self.hints: list[tuple[str, str]] = []
        """Channel messages that state no fact, and so are sent outside the commit."""
        self._told: list[Arg] = []
        self._outputs: dict[str, list[Mapping[str, object]]] = {}
        self._replies: dict[str, list[tuple[int, object]]] = {}

    def write(self, command: str, key: str, *args: Arg) -> None:
        """A Redis command on a key with the partition's hash tag."""
        self.keys.append(key)
        self.writes += (command, len(args), *args)

    def tell(self, channel: str, message: bytes) -> None:
        self._told += (channel, message)

    def send(self, stream: str, message: Mapping[str, object]) -> None:
        """An input for another service."""
        self._outputs.setdefault(stream, []).append(message)

    def reply(self, gateway: str, ref: int, fields: object) -> None:
        self._replies.setdefault(gateway, []).append((ref, fields))

    def close(self) -> list[Arg]:
        """Finish the writes, and give the channels and messages, in turn. Replies come last."""
        for stream, messages in self._outputs.items():
            self.write("XADD", stream, "*", "inputs", orjson.dumps(messages))
            self.tell(stream, b"")
        for gateway, replies in self._replies.items():
            self.tell(self._partition.replies(gateway), orjson.dumps(replies))
        return self._told
