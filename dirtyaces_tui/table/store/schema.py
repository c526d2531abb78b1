"""The store's file: its format, and how one is opened without risk to it."""

from __future__ import annotations

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from dirtyaces_tui.table.store import disk
from dirtyaces_tui.table.store.migrations import MIGRATIONS
from dirtyaces_tui.table.store.records import StoreError

FILE_NAME = "tables.sqlite"
_APPLICATION_ID = 0x44414345
_RESTORE = "To put a backup in its place: dirtyaces-server restore FOLDER"


def open_file(path: Path) -> sqlite3.Connection:
    """A file that is damaged, foreign or too new is refused before anything is written."""
    try:
        try:
            return _opened(path)
        except disk.FAILURES as error:
            if not disk.lacks_room(error):
                raise
            disk.Reserve(path).release()
            return _opened(path)
    except disk.FAILURES as error:
        raise StoreError(f"{path} cannot be opened: {disk.cause_of(error)}.") from error


def _opened(path: Path) -> sqlite3.Connection:
    if not path.exists():
        if Path(f"{path}-wal").exists():
            raise StoreError(f"{path} is missing, though its log is there. {_RESTORE}")
        _create(path)
    version = format_of(path)
    if version < len(MIGRATIONS):
        copy_file(path, path.with_name(f"{path.name}.format-{version}"))
    path.chmod(0o600)
    connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    try:
        connection.execute("PRAGMA journal_mode = WAL")
        prepared(connection, version)
        # The first read makes the -wal and -shm files.
        connection.execute("SELECT count(*) FROM bans").fetchall()
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def prepared(connection: sqlite3.Connection, version: int = 0) -> sqlite3.Connection:
    # In WAL mode anything less can lose the last commits in a power cut.
    connection.execute("PRAGMA synchronous = FULL")
    # On macOS a plain fsync leaves them in the drive's cache.
    connection.execute("PRAGMA fullfsync = ON")
    connection.execute("PRAGMA foreign_keys = ON")
    # Not FAST, which leaves whole freed pages as they were.
    connection.execute("PRAGMA secure_delete = ON")
    if version == 1:
        # Its free pages still hold what was deleted and retracted.
        connection.execute("VACUUM")
    for number, migrate in enumerate(MIGRATIONS[version:], version + 1):
        with connection:
            connection.execute("BEGIN")
            migrate(connection)
            connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {number}")
    return connection


def read_only(path: Path) -> sqlite3.Connection:
    """Takes no more room than the store has, so that it works on a full disk."""
    # Not `readonly_shm`, with which SQLite cannot read a log that a crash left as a bare header.
    address = f"{path.resolve().as_uri()}?mode=ro"
    if not Path(f"{path}-wal").exists():
        address += "&immutable=1"
    return sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)


def format_of(path: Path) -> int:
    damaged = f"{path} is damaged, and was left as it is. {_RESTORE}"
    try:
        with closing(read_only(path)) as connection:
            (application,) = connection.execute("PRAGMA application_id").fetchone()
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > len(MIGRATIONS) and application == _APPLICATION_ID:
                raise StoreError(
                    f"{path} is in format {version}, from a newer version of this program, which "
                    f"reads up to format {len(MIGRATIONS)}. It was left as it is. Upgrade."
                )
            is_sound = connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
    except sqlite3.OperationalError as error:
        raise StoreError(f"{path} cannot be read: {disk.cause_of(error)}.") from error
    except sqlite3.DatabaseError as error:
        raise StoreError(damaged) from error
    if application != _APPLICATION_ID or not is_sound:
        raise StoreError(damaged)
    return int(version)


def copy_file(path: Path, target: Path) -> None:
    """A whole and consistent copy, even while a server is writing. It holds only live rows."""
    partial = _private_file(target)
    try:
        with closing(read_only(path)) as source:
            source.execute("VACUUM INTO ?", (str(partial.resolve()),))
        disk.sync(partial)
        partial.replace(target)
        disk.sync(target.parent)
    finally:
        partial.unlink(missing_ok=True)


def _create(path: Path) -> None:
    """Under another name first, so that an empty file can only mean damage."""
    partial = _private_file(path)
    prepared(sqlite3.connect(partial, isolation_level=None)).close()
    partial.replace(path)


def _private_file(final: Path) -> Path:
    partial = final.with_name(f"{final.name}.partial")
    partial.unlink(missing_ok=True)
    os.close(os.open(partial, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    return partial
