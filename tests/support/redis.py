"""Real Redis servers for tests: one, a cluster, or a primary and its replica under Sentinel.

All are synchronous context managers on loopback, and end with the process that started them.
WORDLE_TEST_REDIS_SERVER names another binary than the one that `serve` would find.
"""

import contextlib
import functools
import itertools
import os
import random
import socket
import time
from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from wordle_tools.embedded import find_server
from wordle_tools.embedded.process import spawn, stop

HOST = "127.0.0.1"


@functools.cache
def server_binary():
    return os.environ.get("WORDLE_TEST_REDIS_SERVER") or find_server()


@functools.cache
def _ports():
    """Each pytest worker has ports of its own, and comes back to one only after all the others."""
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    workers = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))
    ports = list(range(10_000 + worker, 32_000, workers))
    random.SystemRandom().shuffle(ports)
    return itertools.cycle(ports)


def free_port():
    """Below the range that the system hands out, so that it stays free while a server is down."""
    while True:
        port = next(_ports())
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind((HOST, port))
            return port


def wait_until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.01)
    return result


class _Running:
    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_):
        self.stop()


class RedisServer(_Running):
    """`config` is lines of redis.conf, such as "maxmemory 10mb", or words as on a command line.

    The append-only file is on, so `start` after `kill` or `stop` has the same data and port.
    """

    def __init__(self, folder, *config, sentinel=False):
        self.folder = Path(folder)
        self.port = free_port()
        self._sentinel = sentinel
        self._process = None
        if config and str(config[0]).startswith("--"):
            words = [str(word) or '""' for word in config]
            config = [line.strip() for line in f" {' '.join(words)}".split(" --")]
        defaults = [] if sentinel else ['save ""', "appendonly yes", "appendfsync always"]
        self._config = [f"bind {HOST}", *defaults, *config]
        self._started_before = False

    @property
    def url(self):
        return f"redis://{HOST}:{self.port}"

    @property
    def pid(self):
        return self._process.pid

    def start(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        config, log = self.folder.absolute() / "redis.conf", self.folder / "redis.log"
        for _ in range(5):
            if not self._started_before:
                config.write_text("\n".join([f"port {self.port}", *self._config, ""]))
            command = [server_binary(), config, *["--sentinel"] * self._sentinel]
            with log.open("wb") as output:
                self._process = spawn(command, self.folder, output)
            # The log, unlike a PING, needs no password and cannot come from another test's server.
            ready = b"+monitor master" if self._sentinel else b"Ready to accept connections"
            wait_until(
                lambda ready=ready: ready in log.read_bytes() or self._process.poll() is not None,
                "Redis starts",
            )
            if self._process.poll() is None:
                self._started_before = True
                return self
            self.stop()
            if self._started_before or "already in use" not in log.read_text():
                break
            self.port = free_port()
        raise RuntimeError(f"Redis did not start:\n{log.read_text()}")

    def kill(self):
        if self._process:
            self._process.kill()
            stop(self._process)

    def stop(self):
        if self._process:
            stop(self._process)

    def command(self, *words, **login):
        """One command on a connection of its own, with the raw reply."""
        connection = redis.Connection(
            host=HOST,
            port=self.port,
            protocol=2,
            socket_timeout=30,
            retry=Retry(NoBackoff(), 0),
            **login,
        )
        try:
            connection.send_command(*words)
            return connection.read_response()
        finally:
            connection.disconnect()

    def is_primary(self):
        return self.command("ROLE")[0] == b"master"

    def is_in_sync(self):
        return b"master_link_status:up" in self.command("INFO", "replication")


_QUICK_SYNC = ("repl-diskless-sync no",)


class RedisCluster(_Running):
    """Three primaries, each with a replica if `replicas` is set."""

    def __init__(self, folder, *config, replicas=False):
        self._bus_ports = [free_port() for _ in range(6 if replicas else 3)]
        self.servers = [
            RedisServer(
                Path(folder) / f"node-{number}",
                "cluster-enabled yes",
                f"cluster-port {port}",
                "cluster-node-timeout 3000",
                *_QUICK_SYNC,
                *config,
            )
            for number, port in enumerate(self._bus_ports)
        ]

    @property
    def url(self):
        return "redis+cluster://" + ",".join(f"{HOST}:{each.port}" for each in self.servers[:3])

    def start(self):
        for number, server in enumerate(self.servers):
            server.start()
            server.command("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
            if number < 3:
                first, last = 16384 * number // 3, 16384 * (number + 1) // 3 - 1
                server.command("CLUSTER", "ADDSLOTSRANGE", first, last)
            for other, bus_port in zip(self.servers[:number], self._bus_ports, strict=False):
                server.command("CLUSTER", "MEET", HOST, other.port, bus_port)
        wait_until(self._is_whole, "the cluster forms")
        for primary, replica in zip(self.servers, self.servers[3:], strict=False):
            replica.command("CLUSTER", "REPLICATE", primary.command("CLUSTER", "MYID"))
        wait_until(lambda: all(x.is_in_sync() for x in self.servers[3:]), "the replicas sync")
        # A primary ignores a failover by a replica that it has not heard of yet.
        wait_until(lambda: self._all_know(b"slave", len(self.servers) - 3), "all know of them")
        return self

    def stop(self):
        for server in self.servers:
            server.kill()

    def owner(self, key):
        """The primary that holds `key`."""
        slot = self._slot(key)
        for server in self.servers:
            with contextlib.suppress(redis.ConnectionError):
                for first, last, (_, port, *_), *_ in server.command("CLUSTER", "SLOTS"):
                    if first <= slot <= last and port == server.port:
                        return server
        raise LookupError(f"no running server holds {key}")

    def move_slot(self, key):
        """Move the slot of `key` to the next primary, key by key, as a resharding does."""
        with self.moving_slot(key):
            pass

    @contextlib.contextmanager
    def moving_slot(self, key):
        """Hold a move half-way. Yields a function that migrates the keys it is given."""
        slot, source = self._slot(key), self.owner(key)
        primaries = [server for server in self.servers if server.is_primary()]
        target = primaries[(primaries.index(source) + 1) % len(primaries)]
        source_id, target_id = (each.command("CLUSTER", "MYID") for each in (source, target))

        def migrate(*keys):
            source.command("MIGRATE", HOST, target.port, "", 0, 30_000, "KEYS", *keys)

        target.command("CLUSTER", "SETSLOT", slot, "IMPORTING", source_id)
        source.command("CLUSTER", "SETSLOT", slot, "MIGRATING", target_id)
        yield migrate
        while keys := source.command("CLUSTER", "GETKEYSINSLOT", slot, 10):
            migrate(*keys)
        for server in dict.fromkeys([target, source, *primaries]):
            server.command("CLUSTER", "SETSLOT", slot, "NODE", target_id)

    def _slot(self, key):
        return redis.crc.key_slot(key.encode())

    def _is_whole(self):
        return self._all_know(b"master", len(self.servers)) and all(
            b"cluster_state:ok" in server.command("CLUSTER", "INFO") for server in self.servers
        )

    def _all_know(self, role, count):
        return all(each.command("CLUSTER", "NODES").count(role) == count for each in self.servers)


class RedisSentinel(_Running):
    """A primary and a replica, watched by one sentinel."""

    def __init__(self, folder, *config):
        self._folder = Path(folder)
        self._config = (*_QUICK_SYNC, *config)
        self.servers = []
        self.sentinel = None

    @property
    def url(self):
        return f"redis+sentinel://{HOST}:{self.sentinel.port}/wordle"

    @property
    def primary(self):
        _, port = self.sentinel.command("SENTINEL", "GET-MASTER-ADDR-BY-NAME", "wordle")
        return next(server for server in self.servers if server.port == int(port))

    @property
    def replica(self):
        return self.servers[1 - self.servers.index(self.primary)]

    def start(self):
        self.servers = [RedisServer(self._folder / name, *self._config) for name in "ab"]
        primary, replica = (server.start() for server in self.servers)
        replica.command("REPLICAOF", HOST, primary.port)
        wait_until(replica.is_in_sync, "the replica syncs")
        self.sentinel = RedisServer(
            self._folder / "sentinel",
            f"sentinel monitor wordle {HOST} {primary.port} 1",
            "sentinel down-after-milliseconds wordle 2000",
            "sentinel failover-timeout wordle 5000",
            sentinel=True,
        )
        self.sentinel.start()
        # Otherwise it takes 8 s and more to make a replica of the old primary.
        self.sentinel.command("SENTINEL", "DEBUG", "INFO-PERIOD", 200, "PUBLISH-PERIOD", 200)
        return self

    def stop(self):
        for server in filter(None, [self.sentinel, *self.servers]):
            server.kill()

    def fail_over(self, *, kill=False):
        """Return once the replica is promoted. The old primary stays up, unless `kill` is set.

        A killed one is `.replica` from then on, and rejoins after `.replica.start()`.
        """
        old = self.primary
        wait_until(self._sees_replica, "the sentinel sees a replica in sync")
        if kill:
            old.kill()
        else:
            wait_until(self._order_failover, "the sentinel accepts a failover")
        wait_until(lambda: self.primary is not old, "the replica is promoted")

    def _sees_replica(self):
        for fields in self.sentinel.command("SENTINEL", "REPLICAS", "wordle"):
            replica = dict(zip(fields[::2], fields[1::2], strict=True))
            if replica[b"flags"] == b"slave" and replica[b"master-link-status"] == b"ok":
                return int(replica[b"port"]) == self.replica.port
        return False

    def _order_failover(self):
        with contextlib.suppress(redis.ResponseError):
            return self.sentinel.command("SENTINEL", "FAILOVER", "wordle")
