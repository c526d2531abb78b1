"""Listens for ssh clients, and hands each session to `serve`."""

import asyncio
import logging
import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import cast

import asyncssh

from dirtyaces_server.client.client import Client, Serve
from dirtyaces_server.errors import StartupError
from dirtyaces_server.gc_policy import Collector
from dirtyaces_server.limits import Limits
from dirtyaces_server.ssh.allow_list import AllowList
from dirtyaces_server.ssh.connection import BANNED, Banned, Connection, ListenerContext
from dirtyaces_server.ssh.host_key import load_host_key
from dirtyaces_server.ssh.options import LeanConnection, ssh_options
from dirtyaces_server.ssh.reject import Rejection
from dirtyaces_server.ssh.wire import Wire
from dirtyaces_tui.rates import network_of

logger = logging.getLogger(__name__)

SHUTTING_DOWN = "The server is shutting down."


async def listen(
    host: str,
    port: int,
    *,
    data_folder: Path,
    limits: Limits | None = None,
    allowed_keys: Path | None = None,
    banned: Banned | None = None,
    serve: Serve,
) -> "Listener":
    """Start serving, or raise StartupError. Port 0 takes any free port."""
    allow_list = AllowList(allowed_keys) if allowed_keys else None
    serving: set[asyncio.Task[None]] = set()
    house = ListenerContext(
        limits=limits or Limits(),
        allow_list=allow_list,
        banned=banned or (lambda fingerprint, address: False),
        serve=serve,
        collector=Collector(lambda: len(serving)),
        serving=serving,
    )
    listener = Listener(house, load_host_key(data_folder))
    await listener._open(host, port)
    return listener


class Listener:
    def __init__(self, house: ListenerContext, host_key: asyncssh.SSHKey) -> None:
        self.host_fingerprint = host_key.get_fingerprint()
        self._house = house
        self._options = ssh_options(host_key, lambda: self._arriving.pop())
        self._admission = Admission(house.limits)
        self._arriving: list[Connection] = []
        self._connections: set[Connection] = set()
        self._refused: set[asyncio.Transport] = set()
        self._emptied = asyncio.Event()

    @property
    def clients(self) -> list[Client]:
        sessions = (session for each in self._connections for session in each.sessions)
        return [session.client for session in sessions if session.client and not session.is_over]

    def drop_banned(self) -> int:
        """Ask `banned` again about every connection. Returns how many were dropped."""
        banned = self._house.banned
        unwanted = [each for each in self._connections if banned(each.fingerprint, each.address)]
        for connection in unwanted:
            connection.dismiss(BANNED)
        return len(unwanted)

    async def close(self) -> None:
        """Restore every terminal, say why, and wait for every `serve` to end."""
        self._server.close()
        for transport in list(self._refused):
            transport.abort()
        for connection in list(self._connections):
            connection.dismiss(SHUTTING_DOWN)
        while self._connections:
            self._emptied.clear()
            await self._emptied.wait()
        await asyncio.gather(*self._house.serving, return_exceptions=True)
        self._house.collector.stop()

    async def _open(self, host: str, port: int) -> None:
        loop = asyncio.get_running_loop()
        try:
            self._server = await loop.create_server(lambda: _Door(self._greet), host, port)
        except OSError as error:
            # asyncio's own message repeats the address. A failed look-up has a negative number.
            why = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
            raise StartupError(f"Cannot listen on {host} port {port}: {why or error}.") from error
        self.port: int = self._server.sockets[0].getsockname()[1]
        self._house.collector.start()

    def _greet(self, transport: asyncio.Transport) -> None:
        peer = transport.get_extra_info("peername")
        if peer is None or not self._server.is_serving():
            transport.abort()
            return
        address = peer[0]
        reason = BANNED if self._house.banned(None, address) else self._admission.refusal(address)
        if reason:
            logger.info("Refused %s: %s", address, reason)
            turning_away = Rejection(reason, self._refused)
            transport.set_protocol(turning_away)
            turning_away.connection_made(transport)
            return
        connection = Connection(self._house, address, transport, self._forget)
        self._admission.enter(address)
        self._connections.add(connection)
        ssh = LeanConnection(asyncio.get_running_loop(), self._options)
        transport.set_protocol(
            Wire(transport, ssh, connection, self._house.limits.bytes_per_second)
        )
        # asyncssh asks its factory for the connection's owner during the next call.
        self._arriving.append(connection)
        ssh.connection_made(transport)

    def _forget(self, connection: Connection) -> None:
        self._connections.remove(connection)
        self._admission.leave(connection.address)
        if not self._connections:
            self._emptied.set()


class _Door(asyncio.Protocol):
    """Holds a new socket only until its address is known, which decides who gets it."""

    def __init__(self, greet: Callable[[asyncio.Transport], None]) -> None:
        self._greet = greet

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        try:
            self._greet(cast(asyncio.Transport, transport))
        except Exception:
            transport.close()
            raise


class Admission:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._held: Counter[str] = Counter()

    def refusal(self, address: str) -> str | None:
        if self._held[network_of(address)] >= self._limits.connections_per_address:
            return "Too many connections from your address. Close one and try again."
        if self._held.total() >= self._limits.connections:
            return "This server is full. Try again later."
        return None

    def enter(self, address: str) -> None:
        self._held[network_of(address)] += 1

    def leave(self, address: str) -> None:
        self._held -= Counter([network_of(address)])
