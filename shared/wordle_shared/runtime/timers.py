"""When each tournament or lobby next needs attention. Deadlines are in the state, not here."""

import heapq


class Timers:
    def __init__(self) -> None:
        self._due: dict[str, int] = {}
        self._heap: list[tuple[int, str]] = []

    def set(self, name: str, due: int | None) -> None:
        """A timer may fire early, so moving one later costs nothing; its owner sets it again."""
        if due is None:
            self._due.pop(name, None)
        elif name not in self._due or due < self._due[name]:
            self._due[name] = due
            heapq.heappush(self._heap, (due, name))

    def earliest(self) -> int | None:
        while self._heap:
            due, name = self._heap[0]
            if self._due.get(name) == due:
                return due
            heapq.heappop(self._heap)
        return None

    def pop_due(self, until: int) -> list[str]:
        names = []
        while (due := self.earliest()) is not None and due <= until:
            name = heapq.heappop(self._heap)[1]
            del self._due[name]
            names.append(name)
        return names
