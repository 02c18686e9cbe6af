"""Server processes on a core of their own, and what each of them uses."""

import contextlib
import functools
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import psutil
from yarl import URL

from wordle_shared.errors import UserError
from wordle_shared.words import WordList, load_languages
from wordle_tools.embedded import embedded_redis
from wordle_tools.embedded.process import spawn, stop

ROOT = Path(__file__).parents[2]
WORK = ROOT / ".tools" / "bench"
"""In the checkout, since /tmp may be in memory, where a durable write costs nothing."""
DRIVER_CORE, SERVER_CORE = min(os.sched_getaffinity(0)), max(os.sched_getaffinity(0))
START_SECONDS = 60

SERVE = [sys.executable, "-m", "wordle_tools", "serve"]
CONTESTANTS = {
    "socketio": [sys.executable, "-m", "bench.peers.socket_io"],
    "product": SERVE,
    "colyseus": ["node", str(ROOT / "bench" / "peers" / "colyseus.js")],
    "floor": [sys.executable, "-m", "bench.peers.floor"],
}


@functools.cache
def word_list() -> WordList:
    return load_languages(None)["en"].words


@contextlib.contextmanager
def _on_server_core() -> Iterator[None]:
    """A new process inherits the core of the thread that starts it."""
    os.sched_setaffinity(0, {SERVER_CORE})
    try:
        yield
    finally:
        os.sched_setaffinity(0, {DRIVER_CORE})


class Servers(contextlib.ExitStack):
    """One contestant's processes, in a new folder. None outlives the driver, however that ends."""

    def __init__(self, settings: Mapping[str, object], bots: int = 0) -> None:
        super().__init__()
        WORK.mkdir(parents=True, exist_ok=True)
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(dir=WORK)))
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self._redis: dict[str, psutil.Process] = {}
        self._log = self.folder / "servers.log"
        (self.folder / "words.json").write_bytes(word_list().to_json())
        self._environment = {
            **{f"WORDLE_{name.upper()}": value for name, value in settings.items()},
            "WORDLE_DATA_DIR": self.folder,
            "PEER_WORDS": self.folder / "words.json",
            "PEER_BOTS": bots,
            "NODE_ENV": "production",
        }

    def start_redis(self) -> None:
        """For services that run apart: the Redis that plain `serve` would start."""
        before = psutil.Process().children()
        with _on_server_core():
            url = self.enter_context(embedded_redis(self.folder))
        self._environment |= {"WORDLE_REDIS_URL": url, "WORDLE_ARCHIVE_URL": self.folder / "logs"}
        self._redis["redis"] = next(p for p in psutil.Process().children() if p not in before)

    def start(self, name: str, command: Sequence[str]) -> URL:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        unset = [f"--unset={name}" for name in os.environ if name.startswith("WORDLE_")]
        chosen = [f"{k}={v}" for k, v in (self._environment | {"WORDLE_PORT": port}).items()]
        with self._log.open("ab") as log, _on_server_core():
            self.processes[name] = spawn(["env", *unset, *chosen, *command], ROOT, log)
        self.callback(stop, self.processes[name])
        return URL(f"http://127.0.0.1:{port}")

    def wait_for(self, url: URL) -> None:
        """Until /readyz is 200, or 404 from a peer, which has no such route."""
        deadline = time.monotonic() + START_SECONDS
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        while time.monotonic() < deadline and all(
            p.poll() is None for p in self.processes.values()
        ):
            try:
                if "colyseus" in self.processes:
                    socket.create_connection((url.host, url.port)).close()
                else:
                    opener.open(str(url / "readyz"), timeout=5).close()
                return
            except OSError as error:
                if getattr(error, "code", None) == 404:
                    return
            time.sleep(0.01)
        raise UserError(f"The server did not start:\n{self._log.read_text()[-2000:]}")

    def kill(self, name: str) -> None:
        self.processes.pop(name).kill()

    def parts(self) -> dict[str, psutil.Process]:
        parts = {name: psutil.Process(process.pid) for name, process in self.processes.items()}
        for process in list(parts.values()):
            # The other child is the sleeping shell that ends it with the driver.
            for child in process.children():
                if "server" in child.name():
                    parts["redis"] = child
        return parts | self._redis

    def cpu_seconds(self) -> dict[str, float]:
        """User and system time, with that of ended children, such as a rewrite of Redis's file."""
        return {name: sum(part.cpu_times()[:4]) for name, part in self.parts().items()}

    def memory_bytes(self) -> dict[str, int]:
        return {name: part.memory_info().rss for name, part in self.parts().items()}

    def complaints(self) -> list[str]:
        signs = ('"level": "error"', '"level": "warning"', "Traceback", "Error:")
        lines = self._log.read_text(errors="replace").splitlines()
        return [line for line in lines if any(sign in line for sign in signs)]
