"""The keys that may log in, from a file in OpenSSH's authorized_keys format."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import asyncssh

from dirtyaces_server.errors import StartupError

logger = logging.getLogger(__name__)


class AllowList:
    """Follows its file as it is edited. Of a key's options, only `from=` has any effect."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._version: tuple[int, int] | None = None
        self._keys = asyncssh.SSHAuthorizedKeys()
        self._by_fingerprint: dict[str, asyncssh.SSHKey] = {}
        if problems := self._read_if_changed():
            raise StartupError(problems[0])

    def allows(self, fingerprint: str, address: str) -> bool:
        for problem in self._read_if_changed():
            logger.warning("%s", problem)
        key = self._by_fingerprint.get(fingerprint)
        return key is not None and self._keys.validate(key, address, address) is not None

    def _read_if_changed(self) -> list[str]:
        """Returns what is wrong with the file. What cannot be read admits nobody."""
        try:
            status = self._path.stat()
            version = (status.st_mtime_ns, status.st_size)
            if version == self._version:
                return []
            lines = self._path.read_text("utf-8-sig", "replace").splitlines()
        except OSError as error:
            self._version, self._keys = None, asyncssh.SSHAuthorizedKeys()
            return [f"Cannot read the allowed keys in {self._path}: {error.strerror}."]
        self._version, self._keys = version, asyncssh.SSHAuthorizedKeys()
        self._by_fingerprint = {key.get_fingerprint(): key for key in _keys_among(lines)}
        problems = []
        for number, line in enumerate(lines, 1):
            if line.strip() and not line.lstrip().startswith("#"):
                try:
                    # Alone first, because among other keys asyncssh skips a bad line silently.
                    asyncssh.import_authorized_keys(line)
                    self._keys.load(line)
                except ValueError:
                    problems.append(f"{self._path}:{number}: this line is not a public key.")
        return problems


def _keys_among(lines: list[str]) -> Iterator[asyncssh.SSHKey]:
    """Every key that is written there, allowed or not, since asyncssh does not list its own."""
    for line in lines:
        for kind, encoded in pairwise(line.split()):
            with suppress(ValueError):
                yield asyncssh.import_public_key(f"{kind} {encoded}".encode())
