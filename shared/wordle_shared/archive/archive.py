"""Names the archive's files, and reads and writes them in threads.

`verify` can read a folder with this layout as it is.
"""

import asyncio
import gzip
import hashlib
import zlib
from collections.abc import AsyncIterator, Callable
from itertools import islice
from typing import TypeVar

from wordle_shared.archive.storage import ArchiveError, DamagedError, Storage
from wordle_shared.archive.threads import Threads
from wordle_shared.protocol.ids import partition_of

MARKER = "wordle-archive"
"""This file tells an archive that lacks a log from the empty folder of an unmounted disk."""
KEYS_FILE = "keys.json"
THREADS = 8
MAX_WAITING = 1000
TIMEOUT_SECONDS = 8

_LOG_SUFFIX = ".ndjson.gz"
SEGMENT_SUFFIX = ".entries"
"""The journal's files are gzipped JSON, under a name that `verify` does not take for a log's."""

T = TypeVar("T")


def log_name(tournament: str) -> str:
    if partition_of(tournament) is None:
        raise ValueError(f"{tournament!r} is not a tournament's id")
    return f"{tournament[:2].lower()}/{tournament}{_LOG_SUFFIX}"


def word_list_name(digest: str) -> str:
    if not digest.isalnum():
        raise ValueError(f"{digest!r} is not a hash")
    return f"word-lists/{digest}.json"


class Archive:
    """A call that fails raises `ArchiveError`, and no call takes longer than `TIMEOUT_SECONDS`."""

    def __init__(self, storage: Storage) -> None:
        self.storage = storage
        self.url = storage.url
        # The archive has its own threads, so that a disk that hangs cannot use up those in which
        # asyncio looks up Redis's host name.
        self._threads = Threads(THREADS)
        self._waiting = 0

    def close(self) -> None:
        self._threads.close()

    async def is_marked(self) -> bool:
        return await self._run(lambda: self.storage.get(MARKER) is not None)

    async def mark(self) -> None:
        await self._run(lambda: self._put(MARKER, b"1\n"))

    async def is_empty(self) -> bool:
        return await self._run(lambda: next(self.storage.names(), None) is None)

    async def lines(self, tournament: str) -> list[bytes]:
        """Return the lines of a tournament's log, or an empty list if the archive
        does not have it.
        """
        name = log_name(tournament)

        def read() -> list[bytes]:
            packed = self.storage.get(name)
            text = b"" if packed is None else _unpack(packed)
            if packed is not None and not text:
                raise DamagedError(f"{name} in the archive at {self.url} is damaged")
            return [line for line in text.splitlines() if line]

        return await self._run(read)

    async def keep_log(self, tournament: str, lines: list[bytes]) -> None:
        """Store a log. When this returns, the archive durably holds exactly these lines."""
        name, text = log_name(tournament), b"\n".join([*lines, b""])

        def keep() -> None:
            earlier = self.storage.get(name)
            if earlier is not None and _unpack(earlier) != text:
                # A failover or a restore took Redis back in time, and the tournament then ended
                # differently.
                mark = hashlib.sha256(earlier).hexdigest()[:16]
                self._put(f"superseded/{tournament}.{mark}{_LOG_SUFFIX}", earlier)
            elif earlier is not None and self.storage.holds(name):
                return
            self._put(name, gzip.compress(text, 6, mtime=0))

        await self._run(keep)

    async def holds_log(self, tournament: str) -> bool:
        return await self._run(lambda: self.storage.holds(log_name(tournament)))

    async def word_list(self, digest: str) -> bytes | None:
        return await self._run(lambda: self.storage.get(word_list_name(digest)))

    async def holds_word_list(self, digest: str) -> bool:
        return await self._run(lambda: self.storage.holds(word_list_name(digest)))

    async def keep_word_list(self, digest: str, words: bytes) -> None:
        await self._run(lambda: self._put(word_list_name(digest), words))

    async def public_keys(self) -> bytes | None:
        return await self._run(lambda: self.storage.get(KEYS_FILE))

    async def keep_public_keys(self, key_set: bytes) -> None:
        await self._run(lambda: self._put(KEYS_FILE, key_set))

    async def tournaments(self) -> AsyncIterator[str]:
        async for name in self._names():
            tournament = name.rpartition("/")[2].removesuffix(_LOG_SUFFIX)
            if partition_of(tournament) is not None and name == log_name(tournament):
                yield tournament

    async def read_file(self, name: str) -> bytes | None:
        return await self._run(lambda: self.storage.get(name))

    async def write_file(self, name: str, data: bytes) -> None:
        await self._run(lambda: self._put(name, data))

    async def list_files(self, folder: str) -> list[str]:
        return [name async for name in self._names(folder)]

    async def _names(self, folder: str = "") -> AsyncIterator[str]:
        names = self.storage.names(folder)
        while page := await self._run(lambda: list(islice(names, 1000))):
            for name in page:
                yield name

    def _put(self, name: str, data: bytes) -> None:
        """Store a file and read it back, because the caller may delete the original next."""
        self.storage.put(name, data)
        if self.storage.get(name) != data:
            raise OSError(f"{name} reads back differently from what was written")

    async def _run(self, work: Callable[[], T]) -> T:
        if self._waiting >= MAX_WAITING:
            raise ArchiveError(f"The archive at {self.url} is too far behind")
        self._waiting += 1
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        except OSError as error:
            why = str(error) or "it does not answer"
            raise ArchiveError(f"The archive at {self.url} failed: {why}") from None
        finally:
            self._waiting -= 1


def _unpack(packed: bytes) -> bytes:
    """Return the content of a gzipped file, or nothing if the file is damaged."""
    try:
        return gzip.decompress(packed)
    except (OSError, EOFError, zlib.error):
        return b""
