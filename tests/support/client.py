"""A plain client that knows only the protocol, and keeps every frame that it gets."""

import asyncio
import itertools
import json

import aiohttp

WAIT_SECONDS = 40

on_frame = []
"""Callables given every frame that any client receives."""
on_response = []
"""Callables given the method, path, status and parsed body of every HTTP response."""


class Client:
    def __init__(self, session, url):
        self.url = url
        self.frames = []
        self.raw = []
        self.token = self.id = self.welcome = None
        self._session = session
        self._ids = itertools.count(1)
        self._changed = asyncio.Event()
        self._reader = self.socket = None

    async def open(self, **options):
        self.socket = await self._session.ws_connect(f"{self.url}/v1/ws", **options)
        self._reader = asyncio.create_task(self._read())
        return self

    async def hello(self, **fields):
        seen = len(self.frames)
        await self.send("hello", **fields)
        self.welcome = await self.until(lambda f: f["type"] in ("welcome", "error"), after=seen)
        if self.welcome["type"] == "welcome":
            self.token, self.id = self.welcome["token"], self.welcome["player"]["id"]
        return self.welcome

    async def _read(self):
        try:
            async for message in self.socket:
                if message.type is aiohttp.WSMsgType.TEXT:
                    self.raw.append(message.data)
                    self.frames.append(json.loads(message.data))
                    for check in on_frame:
                        check(self.frames[-1])
                    self._changed.set()
        finally:
            self._changed.set()

    async def send(self, kind, **fields):
        await self.socket.send_json({"type": kind, **fields})

    async def ask(self, kind, **fields):
        """The command's `ok` or `error`."""
        command_id, seen = f"c{next(self._ids)}", len(self.frames)
        await self.send(kind, id=command_id, **fields)
        return await self.until(lambda frame: frame.get("id") == command_id, after=seen)

    async def must(self, kind, **fields):
        answer = await self.ask(kind, **fields)
        assert answer["type"] == "ok", answer
        return answer

    async def until(self, wanted, after=0):
        """The first frame, from number `after` on, that satisfies `wanted`."""
        try:
            async with asyncio.timeout(WAIT_SECONDS):
                while True:
                    for frame in self.frames[after:]:
                        if wanted(frame):
                            return frame
                    after = max(after, len(self.frames))
                    if self._reader.done():
                        self._reader.result()
                        raise ConnectionError(f"closed with {self.socket.close_code}")
                    self._changed.clear()
                    await self._changed.wait()
        except TimeoutError:
            raise AssertionError(f"no such frame; the last were {self.frames[-5:]}") from None

    async def expect(self, kind, after=0, **fields):
        wanted = {"type": kind, **fields}.items()
        return await self.until(lambda frame: wanted <= frame.items(), after)

    def all(self, kind):
        return [frame for frame in self.frames if frame["type"] == kind]

    def events(self, tournament=None):
        return [
            frame
            for frame in self.frames
            if "receipt" in frame and "at" in frame and tournament in (None, frame["tournament"])
        ]

    async def closed(self):
        """Wait for the server to close, and return its code."""
        await asyncio.wait_for(self._reader, WAIT_SECONDS)
        return self.socket.close_code

    async def close(self):
        if self.socket is not None:
            await self.socket.close()
            await self._reader

    async def http(self, method, path, **options):
        """The status and the body: parsed if JSON, else bytes. It sends the token, if any."""
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        headers |= options.pop("headers", {})
        async with self._session.request(method, self.url + path, headers=headers, **options) as r:
            body = await r.json() if r.content_type == "application/json" else await r.read()
        for check in on_response:
            check(method, path, r.status, body)
        return r.status, body

    async def get(self, path):
        status, body = await self.http("GET", path)
        assert status == 200, body
        return body

    async def log(self, tournament):
        return list(
            map(json.loads, (await self.get(f"/v1/tournaments/{tournament}/log")).splitlines())
        )


class Clients:
    """Makes clients, and closes them all in the end."""

    async def __aenter__(self):
        self.session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        self._made = []
        return self

    async def __aexit__(self, *_):
        try:
            await asyncio.gather(*(client.close() for client in self._made))
        finally:
            await self.session.close()

    def stranger(self, url):
        """Not connected and with no token."""
        self._made.append(Client(self.session, url))
        return self._made[-1]

    async def connect(self, url, **hello):
        """Connected and welcomed."""
        client = await self.stranger(url).open()
        welcome = await client.hello(**hello)
        assert welcome["type"] == "welcome", welcome
        return client
