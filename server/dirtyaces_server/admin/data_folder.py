"""The folder that holds a server's tables and its key: one owner at a time, and backups."""

import fcntl
import os
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_data_path

from dirtyaces_server.errors import StartupError
from dirtyaces_server.ssh.host_key import host_key_path
from dirtyaces_tui.table.store import schema

CONTROL_SOCKET = "control.sock"
_SET_ASIDE = "replaced-"


class InUse(StartupError):
    """A server has the folder."""


def default_folder() -> Path:
    return user_data_path("dirtyaces")


@contextmanager
def held(folder: Path) -> Iterator[Path]:
    """Gives the store's path. The system lets go of the lock however the process ends."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        _make_private(folder)
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise StartupError(f"Cannot use {folder} for data: {error.strerror}.") from error
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            why = f"Another server is using {folder}. Stop it, or give this one its own --data."
            raise InUse(why) from None
        yield folder / schema.FILE_NAME
    finally:
        os.close(descriptor)


def _make_private(folder: Path) -> None:
    """Closes the folder to others, unless it holds anything else, as with `--data .`.

    Our own files are private anyway.
    """
    ours = (schema.FILE_NAME, host_key_path(folder).parent.name, CONTROL_SOCKET, _SET_ASIDE)
    status = folder.stat()
    is_ours = all(each.name.startswith(ours) for each in folder.iterdir())
    if is_ours and status.st_uid == os.geteuid() and status.st_mode & 0o077:
        folder.chmod(0o700)


def existing_store(folder: Path) -> Path:
    path = folder / schema.FILE_NAME
    if not path.is_file():
        raise StartupError(f"There are no tables in {folder}. Name the folder with --data.")
    return path


def back_up(folder: Path, target: Path) -> None:
    """Copies the tables and the key to a new data folder, on which a server can be started."""
    path = existing_store(folder)
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise StartupError(f"{target} already exists. Name a new folder for the backup.")
    _copy(path, target)


def restore(backup: Path, folder: Path) -> Path | None:
    """Returns where what was there has been set aside."""
    source = existing_store(backup)
    schema.format_of(source)
    if backup.resolve() == folder.resolve():
        raise StartupError("The backup and the data folder are the same.")
    with held(folder), tempfile.TemporaryDirectory(dir=folder) as name:
        # Copied first, so that a disk which fills up leaves the tables as they were.
        ready, aside = Path(name), folder / f"{_SET_ASIDE}{time.strftime('%Y%m%d-%H%M%S')}"
        _copy(source, ready)
        present = [*folder.glob(f"{schema.FILE_NAME}*")]
        present += [host_key_path(folder).parent] if host_key_path(ready).exists() else []
        for each in filter(Path.exists, present):
            aside.mkdir(mode=0o700, exist_ok=True)
            each.rename(aside / each.name)
        for each in [*ready.iterdir()]:
            each.rename(folder / each.name)
    return aside if aside.exists() else None


def _copy(store: Path, target: Path) -> None:
    try:
        target.mkdir(mode=0o700, parents=True, exist_ok=True)
        target.chmod(0o700)
        schema.copy_file(store, target / schema.FILE_NAME)
        if (key := host_key_path(store.parent)).exists():
            host_key_path(target).parent.mkdir(mode=0o700, exist_ok=True)
            shutil.copy(key, host_key_path(target))
    except (OSError, sqlite3.Error) as error:
        raise StartupError(f"Cannot copy the tables to {target}: {error}.") from error
