"""The keys by which clients know this server again."""

import os
import tempfile
from pathlib import Path
from typing import Literal

import asyncssh

from dirtyaces_server.errors import StartupError

Kind = Literal["ed25519", "ecdsa"]
# A client takes the first of its own list that we have. Dropbear's guess must also be our first.
ALGORITHMS: dict[Kind, str] = {"ed25519": "ssh-ed25519", "ecdsa": "ecdsa-sha2-nistp256"}


def host_key_path(data_folder: Path, kind: Kind = "ed25519") -> Path:
    # A folder of its own can be made private without touching a folder that the host shares.
    return data_folder / "keys" / f"ssh_host_{kind}_key"


def load_host_key(data_folder: Path, kind: Kind = "ed25519") -> asyncssh.SSHKey:
    """Read the key, making it on the first start. A damaged one is never replaced."""
    path = host_key_path(data_folder, kind)
    try:
        data_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        _keep_private(path.parent, 0o700)
        if not path.exists():
            _create(path, kind)
        _keep_private(path, 0o600)
        return read_host_key(path)
    except OSError as error:
        raise StartupError(f"Cannot keep the host key at {path}: {error.strerror}.") from error


def read_host_key(path: Path) -> asyncssh.SSHKey:
    try:
        return asyncssh.read_private_key(path)
    except ValueError as error:
        raise StartupError(
            f"The host key {path} is damaged. Restore it from a backup, or delete it to get a new"
            " one, which ssh will warn returning players about."
        ) from error


def _keep_private(path: Path, mode: int) -> None:
    if path.stat().st_mode & 0o077:
        path.chmod(mode)


def _create(path: Path, kind: Kind) -> None:
    # Renamed into place, so that a power cut leaves a whole key or none.
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    with os.fdopen(descriptor, "wb") as file:
        file.write(asyncssh.generate_private_key(ALGORITHMS[kind]).export_private_key())
        file.flush()
        os.fsync(descriptor)
    Path(draft).replace(path)
