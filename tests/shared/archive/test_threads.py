"""The archive's threads do not keep a process from ending."""

import subprocess
import sys

HANGS = """
import asyncio, threading
from wordle_shared.archive import Archive

class DeadDisk:
    url = "dead"
    reached = threading.Event()

    def get(self, name):
        self.reached.set()
        threading.Event().wait()

async def main():
    archive = Archive(DeadDisk())
    reading = asyncio.create_task(archive.is_marked())
    await asyncio.to_thread(DeadDisk.reached.wait)
    reading.cancel()
    archive.close()

asyncio.run(main())
"""


def test_a_process_ends_though_the_archives_disk_never_answers():
    assert subprocess.run([sys.executable, "-c", HANGS], timeout=60, check=False).returncode == 0
