"""The client's side of a WebSocket, cut down to what a load needs.

A general library spends as much on a frame as the server under test does, so the generator would
give way first. This one has no task, queue or future for a frame.
"""

import asyncio
import base64
import functools
import random
import socket
import ssl
import struct
from collections.abc import Callable
from typing import cast

from yarl import URL

TEXT, BINARY, CLOSE, PING, PONG = 1, 2, 8, 9, 10
MAX_FRAME_BYTES = 4 * 1024 * 1024
MAX_HEAD_BYTES = 16 * 1024
CONNECT_SECONDS = 30
ABNORMAL = 1006

_tls = functools.cache(ssl.create_default_context)


class Wire(asyncio.Protocol):
    __slots__ = ("_code", "_opened", "_parts", "_rest", "_transport", "on_close", "on_message")

    def __init__(self, on_message: Callable[[bytes], None]) -> None:
        self.on_message = on_message
        self.on_close: Callable[[int], None] | None = None
        self._opened: asyncio.Future[None] | None = asyncio.get_running_loop().create_future()
        self._rest = self._parts = b""
        self._code = ABNORMAL

    async def open(self, url: URL, source: str | None = None) -> None:
        """Raises OSError, or TimeoutError, which is one."""
        opened = self._opened
        assert opened
        async with asyncio.timeout(CONNECT_SECONDS):
            await asyncio.get_running_loop().create_connection(
                lambda: self,
                url.raw_host or "",
                url.port or 0,
                ssl=_tls() if url.scheme == "https" else None,
                local_addr=(source, 0) if source else None,
                family=socket.AF_INET if source else socket.AF_UNSPEC,
            )
            key = base64.b64encode(random.randbytes(16)).decode()
            self._transport.write(
                f"GET {url.raw_path_qs} HTTP/1.1\r\nHost: {url.host_port_subcomponent}\r\n"
                "Upgrade: websocket\r\nConnection: Upgrade\r\n"
                f"Sec-WebSocket-Key: {key}\r\nSec-WebSocket-Version: 13\r\n\r\n".encode()
            )
            try:
                await opened
            except BaseException:
                self.abort()
                raise
        if self._transport.is_closing():
            raise ConnectionError("the server hung up")

    def send(self, payload: bytes, opcode: int = TEXT) -> None:
        size, mask = len(payload), random.randbytes(4)
        if size < 126:
            head = struct.pack("!BB", 0x80 | opcode, 0x80 | size)
        else:
            head = struct.pack("!BBH", 0x80 | opcode, 0x80 | 126, size)
        masked = int.from_bytes(payload) ^ int.from_bytes((mask * (size // 4 + 1))[:size])
        if not self._transport.is_closing():
            self._transport.write(head + mask + masked.to_bytes(size))

    def abort(self) -> None:
        self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, _error: Exception | None) -> None:
        if self._opened and not self._opened.done():
            self._opened.set_exception(ConnectionError("the server hung up"))
        if self.on_close:
            self.on_close(self._code)

    def data_received(self, data: bytes) -> None:
        if self._rest:
            data = self._rest + data
        at = self._read_head(self._opened, data) if self._opened else 0
        end = len(data)
        while not self._opened and end - at >= 2:
            kind, size, start = data[at], data[at + 1], at + 2
            if size >= 126:
                start += 2 if size == 126 else 8
                size = int.from_bytes(data[at + 2 : start])
                if size > MAX_FRAME_BYTES:
                    return self.abort()
            if start + size > end:
                break
            at = start + size
            if kind == 0x80 | TEXT or kind == 0x80 | BINARY:
                self.on_message(data[start:at])
            else:
                self._on_rare_frame(kind, data[start:at])
        self._rest = data[at:]
        return None

    def _read_head(self, opened: asyncio.Future[None], data: bytes) -> int:
        head, found, _ = data.partition(b"\r\n\r\n")
        if opened.done() or (not found and len(data) < MAX_HEAD_BYTES):
            return 0
        status = head[9:12]
        if not found or status != b"101":
            why = f"HTTP {status.decode()}" if status.isdigit() else "not HTTP"
            opened.set_exception(ConnectionError(why))
            return len(data)
        opened.set_result(None)
        self._opened = None
        return len(head) + 4

    def _on_rare_frame(self, kind: int, payload: bytes) -> None:
        opcode = kind & 0x0F
        if opcode == PING:
            self.send(payload[:125], PONG)
        elif opcode == CLOSE:
            self._code = int.from_bytes(payload[:2]) or ABNORMAL
            self.send(payload[:2], CLOSE)
            self._transport.close()
        elif opcode <= BINARY:
            # A proxy may split a message.
            self._parts += payload
            if len(self._parts) > MAX_FRAME_BYTES:
                self.abort()
            elif kind & 0x80:
                whole, self._parts = self._parts, b""
                self.on_message(whole)
