"""Stands between a socket and asyncssh, which by itself would read and buffer without limit."""

import asyncio

import asyncssh

from dirtyaces_server.client.streams import HIGH_WATER
from dirtyaces_server.ssh.connection import Connection
from dirtyaces_tui.rates import Meter

# Small, so that a flood of tiny packets is handled a few milliseconds at a time.
READ_SIZE = 4096


class Wire(asyncio.BufferedProtocol):
    """Meters every byte that comes in, be it a key, a resize or an attempt to log in."""

    def __init__(
        self,
        transport: asyncio.Transport,
        ssh: asyncssh.SSHServerConnection,
        connection: Connection,
        bytes_per_second: int,
    ) -> None:
        self._transport = transport
        self._ssh = ssh
        self._connection = connection
        self._meter = Meter(bytes_per_second)
        self._buffer = memoryview(bytearray(READ_SIZE))
        self._resting: asyncio.TimerHandle | None = None
        self._jammed = False
        transport.set_write_buffer_limits(HIGH_WATER)

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, count: int) -> None:
        self._ssh.data_received(bytes(self._buffer[:count]))
        self._connection.check_hoarding()
        if wait := self._meter.charge(count):
            self._resting = asyncio.get_running_loop().call_later(wait, self._end_rest)
            self._pace_reading()

    def pause_writing(self) -> None:
        # A client with a huge SSH window never fills a channel's buffer, only this one.
        self._set_jammed(True)

    def resume_writing(self) -> None:
        self._set_jammed(False)

    def connection_lost(self, error: Exception | None) -> None:
        if self._resting:
            self._resting.cancel()
        self._ssh.connection_lost(error)

    def _end_rest(self) -> None:
        self._resting = None
        self._pace_reading()

    def _set_jammed(self, jammed: bool) -> None:
        self._jammed = jammed
        self._pace_reading()
        self._connection.set_jammed(jammed)

    def _pace_reading(self) -> None:
        # Requests from a client that is not reading would only pile up replies.
        if self._resting or self._jammed:
            self._transport.pause_reading()
        else:
            self._transport.resume_reading()
