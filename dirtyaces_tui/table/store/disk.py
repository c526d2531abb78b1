"""What the store asks of the disk itself: room kept back, and writes that outlast a power cut."""

from __future__ import annotations

import errno
import os
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

# What reading or writing the store can raise.
FAILURES = (OSError, sqlite3.Error)
NO_ROOM = "disk is full, or cannot be written to"
_SQLITE_NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
# The write-ahead log grows to about this, and its pages must fit in the file before it is emptied.
_RESERVE_BYTES = 4 * 2**20


def lacks_room(error: Exception) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return getattr(error, "sqlite_errorname", "") in _SQLITE_NO_ROOM


def cause_of(error: OSError | sqlite3.Error) -> str:
    """For the host. SQLite may call a full disk no more than an I/O error."""
    if lacks_room(error):
        return f"the {NO_ROOM}"
    return getattr(error, "strerror", None) or str(error)


def sync(path: Path) -> None:
    """Puts a file, or the names in a folder, on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class Reserve:
    """A file that only takes up room, and is given up to start or to erase on a full disk."""

    def __init__(self, store: Path) -> None:
        self._path = store.with_name(f"{store.name}.reserve")

    def fill(self) -> None:
        """Takes at most half of the room that there is."""
        with suppress(OSError), self._path.open("ab") as file:
            self._path.chmod(0o600)
            room = shutil.disk_usage(self._path).free + file.tell()
            # Random, since a file system that compresses would give zeros no room.
            file.write(os.urandom(max(0, min(_RESERVE_BYTES, room // 2) - file.tell())))

    def release(self) -> None:
        self._path.unlink(missing_ok=True)
