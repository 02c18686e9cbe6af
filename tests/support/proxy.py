"""A loopback TCP proxy that misbehaves on request. It runs in a thread of its own."""

import asyncio
import contextlib
import threading
from urllib.parse import urlsplit

HOST = "127.0.0.1"


class Proxy:
    """`with Proxy(server.url) as proxy:` gives `proxy.url`, the same URL through the proxy.

    A fault holds for old and new connections until `heal`. Each method returns once it has
    taken effect, and may be called from any thread.
    """

    def __init__(self, url):
        self._target = urlsplit(url)
        assert self._target.hostname in (HOST, "localhost"), "the proxy is for loopback only"
        self.port = None
        #: How many bytes were thrown away so far: something to wait for.
        self.dropped = 0
        #: Whether the bytes that the last `marker` named have come by.
        self.tripped = False
        self._trap = None
        self._holding = False
        self._refusing = False
        self._dropping = set()
        self._delay = 0.0
        self._links = set()
        self._damaged = set()

    @property
    def url(self):
        login, at, _ = self._target.netloc.rpartition("@")
        return self._target._replace(netloc=f"{login}{at}{HOST}:{self.port}").geturl()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        listening = asyncio.start_server(self._serve, HOST, 0)
        self._server = asyncio.run_coroutine_threadsafe(listening, self._loop).result()
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    def stop(self):
        async def finish():
            self._refusing, self._holding = True, False
            self._server.close()
            while others := asyncio.all_tasks() - {asyncio.current_task()}:
                self._abort(self._links)
                await asyncio.wait(others, timeout=0.05)

        asyncio.run_coroutine_threadsafe(finish(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def cut(self):
        """Break every open connection. New ones are let through."""
        self._apply(cut=self._links)

    def refuse(self):
        """Break every open connection, and each new one at once."""
        self._apply(cut=self._links, _refusing=True)

    def blackhole(self):
        """Swallow all bytes, both ways, and keep the connections open."""
        self._apply(_dropping={"requests", "replies"})

    def drop_replies(self, marker=None):
        """The server gets everything, and the client hears nothing.

        With a `marker`, from the first request that holds those bytes.
        """
        if marker is None:
            self._apply(_dropping={"replies"})
        else:
            self._apply(tripped=False, _trap=("requests", marker, {"_dropping": {"replies"}}))

    def hold(self, marker):
        """Keep back all requests from the first that holds `marker`. `heal` delivers them."""
        self._apply(tripped=False, _trap=("requests", marker, {"_holding": True}))

    def swallow(self, marker):
        """Lose the server's next write that holds `marker`, and leave the connection sound."""
        self._apply(tripped=False, _trap=("replies", marker, None))

    def delay(self, seconds):
        """Hold all bytes for this long, each way."""
        self._apply(_delay=seconds)

    def heal(self):
        """End all faults. Connections that lost bytes are broken, since TCP never has holes."""
        self._apply(
            cut=self._damaged,
            _refusing=False,
            _dropping=set(),
            _delay=0.0,
            _holding=False,
            _trap=None,
        )

    def _apply(self, cut=(), **faults):
        async def apply():
            vars(self).update(faults)
            self._abort(cut)

        asyncio.run_coroutine_threadsafe(apply(), self._loop).result()

    def _abort(self, links):
        for link in list(links):
            for writer in link:
                writer.transport.abort()

    async def _serve(self, client_reader, client):
        with contextlib.closing(client), contextlib.suppress(OSError):
            if self._refusing:
                return
            server_reader, server = await asyncio.open_connection(HOST, self._target.port)
            link = (client, server)
            self._links.add(link)
            if self._refusing:
                self._abort([link])
            await asyncio.gather(
                self._carry("requests", client_reader, server, link),
                self._carry("replies", server_reader, client, link),
            )
            self._links.discard(link)
            self._damaged.discard(link)

    async def _carry(self, direction, reader, writer, link):
        held = asyncio.Queue(1000)

        async def deliver():
            while item := await held.get():
                due, data = item
                while (left := due - self._loop.time()) > 0 and not writer.is_closing():
                    await asyncio.sleep(min(left, 0.05))
                while direction == "requests" and self._holding:
                    await asyncio.sleep(0.01)
                if not writer.is_closing():
                    with contextlib.suppress(OSError):
                        writer.write(data)
                        await writer.drain()

        delivering = asyncio.create_task(deliver())
        with contextlib.suppress(OSError):
            while data := await reader.read(65536):
                if self._springs_trap(direction, data):
                    self.dropped += len(data)
                elif direction in self._dropping:
                    self.dropped += len(data)
                    self._damaged.add(link)
                else:
                    await held.put((self._loop.time() + self._delay, data))
        await held.put(None)
        await delivering
        writer.close()

    def _springs_trap(self, direction, data):
        """Start the fault that waits for these bytes, if any. True if they are to be lost."""
        if not self._trap or self._trap[0] != direction or self._trap[1] not in data:
            return False
        faults = self._trap[2]
        vars(self).update(faults or {}, _trap=None, tripped=True)
        return faults is None
