"""One simulated process of ours, wired and stopped as `serve` does it, and its sockets."""

import asyncio
from contextlib import AsyncExitStack, suppress
from random import Random

from tests.system.simulation.loop import Pipe, Process
from tests.system.simulation.plan import LANGUAGES
from tests.system.simulation.redis.store import SimulatedStore
from tests.system.simulation.stores import SimulatedDatabase
from wordle_gateway.gateway import Gateway
from wordle_history.main import keeping_history
from wordle_match.main import archiving
from wordle_shared.archive import Archive
from wordle_shared.archive.logs import Logs
from wordle_shared.journal.archiving import keep_archiving_journal
from wordle_shared.journal.stores import Stores
from wordle_shared.process.tasks import Tasks
from wordle_shared.protocol.refusal import CloseCode
from wordle_shared.recovery.watch import Recovery
from wordle_shared.store import UnavailableError
from wordle_shared.store.deployment import join_deployment
from wordle_tools.serve.process import QUICK_RECOVERY_SECONDS, make_worker

DRAIN_SECONDS = 0.25


class Host:
    def __init__(self, world, services, number):
        self.services = services.split()
        self.name = f"{'+'.join(self.services)}-{number}"
        self.process = Process(world.timeline, self.name, world.report.on_loop_error)
        self.store = SimulatedStore(
            world.redis,
            self.process,
            world.latency,
            waits_for_replicas=bool(world.plan.settings.wait_for_replicas),
        )
        self.workers = []
        self.gateway = self.stores = None
        self.keeps_history = False
        self.tasks = Tasks()
        self.accepting = False
        self.stopping = False
        self.was_frozen = False
        self.sockets = {}
        self._world = world
        self._rng = Random(world.rng.random())
        self._stop = asyncio.Event()
        self.process.call_later(0, lambda: asyncio.create_task(self._main()))

    @property
    def working(self):
        """Whether it runs, and can talk to Redis."""
        process, store = self.process, self.store
        talking = store.reachable and process.time() >= store.stalled_until
        return process.alive and not process.frozen and talking

    def terminate(self):
        self.stopping = True
        self.process.call_later(0, self._stop.set)

    def kill(self):
        if self.process.alive:
            self.process.alive = self.accepting = False
            self.store.break_commands()
            self.store.break_channels()
            for socket in list(self.sockets):
                socket.reset()
            self._world.on_exit(self)

    async def _main(self):
        try:
            with suppress(UnavailableError):
                async with AsyncExitStack() as stack:
                    await self._start(stack)
                    await self._stop.wait()
                self._world.on_stopped(self)
        except Exception as error:
            self.process.call_exception_handler({"message": "It exited", "exception": error})
        self.kill()

    async def _start(self, stack):
        store, settings, logs = self.store, self._world.plan.settings, Logs(self.store)
        stack.push_async_callback(store.close)
        stack.push_async_callback(self.tasks.stop)
        database = recovery = None
        if losses := self._world.losses:
            logs = Logs(store, Archive(losses.archive))
            if {"gateway", "history"} & set(self.services):
                database = SimulatedDatabase(tables=losses.database)
            self.stores = Stores(store, logs, database, self._rng)
            recovery = await self._open_deployment()
        else:
            await join_deployment(store, settings.partitions)
        self.workers = [
            make_worker(service, store, logs, settings, LANGUAGES, self._rng)
            for service in self.services
            if service not in ("gateway", "history")
        ]
        stack.push_async_callback(lambda: asyncio.gather(*(w.stop() for w in self.workers)))
        if "gateway" in self.services:
            check_redis = recovery and recovery.check_if_in_doubt
            self.gateway = await Gateway.open(
                store, logs, settings, LANGUAGES, self._rng, database, check_redis
            )
            stack.push_async_callback(self.gateway.close)
            stack.push_async_callback(self._drain)
            self.accepting = True
            self._world.outages.update()
            await self.gateway.start()
        if recovery:
            await self._wait_unless_stopped(recovery.is_filled)
            if self._stop.is_set():
                return
            if "history" in self.services:
                await stack.enter_async_context(keeping_history(self.stores, settings))
                self.keeps_history = True
            elif "match" in self.services:
                self.tasks.spawn(keep_archiving_journal(self.stores, stands_by=True))
        require_filled = recovery and recovery.require_filled
        await asyncio.gather(*(worker.start(require_filled) for worker in self.workers))
        for worker in self.workers:
            if self.stores and worker.service == "match":
                await stack.enter_async_context(archiving(worker, store, logs, settings))

    async def _open_deployment(self):
        settings = self._world.plan.settings
        recovery = Recovery(
            self.stores,
            self._rng,
            partitions=settings.partitions,
            secrets_file=self._world.losses.secrets_file,
            is_alone={"gateway", "history"} <= set(self.services),
        )
        await recovery.open()
        await join_deployment(self.store, settings.partitions)
        self.tasks.spawn(recovery.keep_watch())
        await self._wait_unless_stopped(recovery.is_filled, QUICK_RECOVERY_SECONDS)
        return recovery

    async def _wait_unless_stopped(self, event, seconds=None):
        waits = [asyncio.create_task(each.wait()) for each in (event, self._stop)]
        await asyncio.wait(waits, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        for wait in waits:
            wait.cancel()

    async def _drain(self):
        self.accepting = False
        self.gateway.stop()
        await self.gateway.sender.wait_for_replies(DRAIN_SECONDS)
        for socket in self.sockets:
            socket.close(CloseCode.GOING_AWAY)
        await asyncio.sleep(0.01)


class Socket:
    """A WebSocket: to the gateway a `Wire`, to the client `send` and `reset`."""

    def __init__(self, world, host, on_text, on_close):
        self.host = host
        self.open = True
        self._on_text, self._on_close = on_text, on_close
        self._up = Pipe(host.process, world.latency)
        self._down = Pipe(world.loop, world.latency)
        self._frames = asyncio.Queue()
        self._closing = False
        self._ending = "closed"
        host.sockets[self] = None
        self._up.send(lambda: asyncio.create_task(self._converse()))

    def send(self, text):
        self._up.send(self._frames.put_nowait, text)

    def reset(self, ending="broken"):
        """End the connection, and lose what is on its way to the client.

        `ending` is what the gateway makes of it. It is "closed" if the client sent a close frame.
        """
        if self.open:
            self.open, self._ending = False, ending
            self._up.send(self._frames.put_nowait, None)
            self._down.send(self._on_close)

    def write_later(self, packed):
        self.write(packed)

    def write(self, packed):
        if not self._closing:
            self._down.send(self._arrive, packed)

    def close(self, _code):
        self._closing = True
        self._down.send(self.reset, "closed")

    def _arrive(self, packed):
        while packed and self.open:
            start = {126: 4, 127: 10}.get(packed[1], 2)
            end = start + (int.from_bytes(packed[2:start]) if start > 2 else packed[1])
            self._on_text(packed[start:end])
            packed = packed[end:]

    async def _converse(self):
        try:
            with self.host.gateway.sessions.open(self, "192.0.2.1") as session:
                while (text := await self._frames.get()) and not self._closing:
                    await session.receive(text)
                session.viewer.ending = self._ending
        finally:
            del self.host.sockets[self]
            self.close(CloseCode.GOING_AWAY)
