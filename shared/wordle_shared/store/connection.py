"""One connection to one server, from its opening to its loss. Nothing here is ever sent twice.

This is a bare protocol over hiredis, not redis-py's asyncio connection: with no coroutine for each
reply a channel message takes half the CPU, and a gateway hears far more than it asks.
"""

import asyncio
import os
import re
import ssl
from collections import deque
from collections.abc import Callable
from typing import Any, cast

import hiredis

from wordle_shared.store import Arg, ReplyError, UnavailableError
from wordle_shared.store.address import Login, Server

#: Given the reply, a `ReplyError` or an `UnavailableError`, exactly once. It must not raise.
Handler = Callable[[Any], None]

pack = cast(Callable[[tuple[Arg, ...]], bytes], hiredis.pack_command)

MAX_WAITING_CALLS = 200_000
MAX_UNSENT_BYTES = 128 * 2**20
# Silence is counted in ticks, not read off a clock: a process that was frozen or busy loses one
# tick, and reads its socket before the next.
_TICK_SECONDS = 0.25
_SILENT_TICKS = 8
_WAIT_MS = 1000


def beside(key: Arg, purpose: str) -> str:
    """A name of the store's own, in the same slot as `key`."""
    tag = re.match(r"[^{]*\{([^}]+)\}", str(key))
    return f"wordle:store:{{{tag[1] if tag else str(key)}}}:{purpose}"


def settle(future: asyncio.Future[Any], outcome: Any) -> None:
    """End a future that its caller may have cancelled or forgotten."""
    if future.done():
        return
    if isinstance(outcome, Exception):
        future.set_exception(outcome)
        future.exception()  # Marks it as retrieved.
    else:
        future.set_result(outcome)


class Connection(asyncio.Protocol):
    """Commands queue while it opens, and then leave in one write a turn of the event loop."""

    def __init__(
        self,
        server: Server,
        login: Login,
        *,
        delay: float = 0,
        on_push: Callable[[Any], bool] | None = None,
    ) -> None:
        """`on_push` sees each reply first, and returns whether it was one that nobody asked for."""
        self.server = server
        self.ready = False
        self.scripts: set[str] = set()
        self._loop = asyncio.get_running_loop()
        #: Whether it was let in. Both futures must be awaited through `asyncio.shield`.
        self.opened: asyncio.Future[bool] = self._loop.create_future()
        self.closed: asyncio.Future[None] = self._loop.create_future()
        self.failure: Exception | None = None
        self._on_push = on_push
        self._reader = hiredis.Reader(replyError=ReplyError)
        self._transport: asyncio.Transport | None = None
        self._handlers: deque[Handler] = deque()
        self._unsent: list[bytes] = []
        self._unsent_bytes = 0
        self._flush_due = True  # Not before the greeting is answered.
        self._unreplicated: list[Handler] = []
        self._replicas = 0
        self._local_key: Arg = ""
        self._wait_sent = False
        self._silent_ticks = 0
        self._watchdog: asyncio.TimerHandle | None = None
        self._opening = self._loop.create_task(self._open(login, delay))

    @property
    def full(self) -> bool:
        return len(self._handlers) >= MAX_WAITING_CALLS or self._unsent_bytes >= MAX_UNSENT_BYTES

    def send(self, command: bytes, handler: Handler) -> None:
        if self.failure is not None:
            handler(self._unavailable())
            return
        self._unsent.append(command)
        self._unsent_bytes += len(command)
        self._handlers.append(handler)
        if not self._flush_due:
            self._flush_soon()

    def ask(self, *command: Arg) -> asyncio.Future[Any]:
        future = self._loop.create_future()
        self.send(pack(command), lambda reply: settle(future, reply))
        return future

    def expect_another(self, handler: Handler) -> None:
        """From within a handler: the next reply belongs to the same command."""
        self._handlers.appendleft(handler)

    def wait_for_replicas(self, replicas: int, key: Arg, handler: Handler) -> None:
        """Tell `handler` how many replicas have all that was sent. `key` is on this server."""
        if self.failure is not None:
            handler(self._unavailable())
            return
        self._replicas, self._local_key = replicas, key
        self._unreplicated.append(handler)
        self._flush_soon()

    def close(self, failure: Exception | None = None) -> None:
        if self.failure is not None:
            return
        self.failure = failure or ConnectionAbortedError("the connection was closed")
        self.ready = False
        self._opening.cancel()
        if self._watchdog:
            self._watchdog.cancel()
        if self._transport:
            self._transport.abort()
        settle(self.opened, False)
        settle(self.closed, None)
        handlers = [*self._handlers, *self._unreplicated]
        self._handlers.clear()
        self._unreplicated.clear()
        self._unsent.clear()
        for handler in handlers:
            handler(self._unavailable())

    @property
    def reason(self) -> str:
        """Why it closed, in a few words."""
        failure = self.failure
        if isinstance(failure, ssl.SSLError):
            return f"TLS failed: {getattr(failure, 'verify_message', None) or failure.reason}"
        if isinstance(failure, OSError) and failure.errno and failure.errno > 0:
            return os.strerror(failure.errno)
        return str(failure) or "the server closed the connection"

    def data_received(self, data: bytes) -> None:
        self._silent_ticks = 0
        self._reader.feed(data)
        read, handlers, on_push = self._reader.gets, self._handlers, self._on_push
        try:
            while self.failure is None and (reply := read()) is not False:
                if on_push is not None and on_push(reply):
                    continue
                if handlers:
                    handlers.popleft()(reply)
                else:
                    self.close(ConnectionError(f"the server said, unasked: {reply!r:.100}"))
        except hiredis.ProtocolError:
            self.close(ReplyError("what answers there is not Redis"))

    def connection_lost(self, exc: Exception | None) -> None:
        self.close(exc or ConnectionResetError())

    async def _open(self, login: Login, delay: float) -> None:
        await asyncio.sleep(delay)
        self._watch()
        host, port = self.server
        try:
            if port:
                transport, _ = await self._loop.create_connection(
                    lambda: self, host, port, ssl=login.tls
                )
            else:
                transport, _ = await self._loop.create_unix_connection(lambda: self, host)
        except Exception as error:
            self.close(error)
            return
        self._transport = transport
        greeting: list[tuple[Arg, ...]] = []
        if login.username:
            greeting.append(("AUTH", login.username, login.password or ""))
        elif login.password:
            greeting.append(("AUTH", login.password))
        if login.db:
            greeting.append(("SELECT", login.db))
        self._handlers.appendleft(self._greeted)
        self._handlers.extendleft([self._close_if_refused] * len(greeting))
        self._transport.write(b"".join(map(pack, [*greeting, ("PING",)])))

    def _close_if_refused(self, reply: Any) -> None:
        if isinstance(reply, Exception):
            self.close(reply)

    def _greeted(self, reply: Any) -> None:
        self._close_if_refused(reply)
        if self.failure is None:
            self.ready = True
            settle(self.opened, True)
            self._flush()

    def _flush_soon(self) -> None:
        if not self._flush_due:
            self._flush_due = True
            self._loop.call_soon(self._flush)

    def _flush(self) -> None:
        if self.failure is not None or self._transport is None or self._transport.is_closing():
            return
        if self._unreplicated and not self._wait_sent:
            self._send_wait()
        self._flush_due = False
        if self._unsent:
            self._transport.write(b"".join(self._unsent))
            self._unsent.clear()
            self._unsent_bytes = 0
            if self._transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
                self.close(ConnectionError("it does not read what it is sent"))
            elif self._watchdog is None:
                self._watch()

    def _send_wait(self) -> None:
        """One WAIT at a time: each holds up the connection, and their timeouts would add up."""
        covered, self._unreplicated = self._unreplicated, []
        self._wait_sent = True

        def answered(reply: Any) -> None:
            self._wait_sent = False
            for handler in covered:
                handler(reply)
            if self._unreplicated:
                self._flush_soon()

        # WAIT covers only this connection's last write, and a repeated commit writes nothing.
        marker = beside(self._local_key, "replicated")
        self.send(pack(("SET", marker, "", "PX", _WAIT_MS)), lambda _: None)
        self.send(pack(("WAIT", self._replicas, _WAIT_MS)), answered)

    def _watch(self) -> None:
        self._watchdog = self._loop.call_later(_TICK_SECONDS, self._tick)

    def _tick(self) -> None:
        self._watchdog = None
        if self.ready and not self._handlers:
            return
        self._silent_ticks += 1
        if self._silent_ticks < _SILENT_TICKS:
            self._watch()
        else:
            self.close(TimeoutError(f"no answer for {_SILENT_TICKS * _TICK_SECONDS:g} s"))

    def _unavailable(self) -> UnavailableError:
        return UnavailableError(f"Redis at {self.server}: {self.reason}")
