"""Which archive belongs to an embedded Redis, so that `admin` needs none of `serve`'s flags."""

import os
from pathlib import Path

from wordle_shared.archive.archive import Archive
from wordle_shared.errors import UserError

_NOTE = "archive-url"
"""In the data folder, not in Redis: a restored copy must not take the original's archive."""


def remember_archive(data_dir: Path, archive: Archive | None) -> None:
    """None stands for the data folder's own, which moves with it."""
    if (archive and archive.url) == remembered_archive(data_dir):
        return  # No write where none is needed, so that `serve` can start on a full disk.
    note = data_dir.expanduser() / _NOTE
    try:
        if archive:
            note.write_bytes(os.fsencode(archive.url))
        else:
            note.unlink()
    except OSError as error:
        raise UserError(f"Cannot write {note}: {error.strerror}.") from None


def remembered_archive(data_dir: Path) -> str | None:
    note = data_dir.expanduser() / _NOTE
    try:
        return os.fsdecode(note.read_bytes()).strip("\r\n") or None
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UserError(f"Cannot read {note}: {error.strerror}.") from None
