"""A pool of threads that a process does not wait for at its exit.

Python waits for the threads of a `ThreadPoolExecutor`, even if their disk never answers.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


class Threads(Executor):
    def __init__(self, most: int) -> None:
        self._most = most
        self._started = 0
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()

    def submit(self, work: Callable[..., T], /, *args: Any, **named: Any) -> Future[T]:
        outcome: Future[T] = Future()
        self._jobs.put((partial(work, *args, **named), outcome))
        if self._started < self._most:
            self._started += 1
            threading.Thread(target=self._serve, name="archive", daemon=True).start()
        return outcome

    def close(self) -> None:
        for _ in range(self._started):
            self._jobs.put(None)

    def _serve(self) -> None:
        for work, outcome in iter(self._jobs.get, None):
            if outcome.set_running_or_notify_cancel():
                try:
                    outcome.set_result(work())
                except Exception as error:
                    outcome.set_exception(error)
