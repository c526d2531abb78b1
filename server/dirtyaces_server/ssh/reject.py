"""Rejects a connection with a reason that ssh prints, and without any cryptography."""

import asyncio
import struct
from typing import cast

import asyncssh

# Closing with the client's greeting unread resets the connection, and the reason would be lost.
LINGER_SECONDS = 2
MOST_LINGERING = 64
_DISCONNECT = 1


class Rejection(asyncio.Protocol):
    def __init__(self, reason: str, lingering: set[asyncio.Transport]) -> None:
        self._reason = reason
        self._lingering = lingering

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.write(b"SSH-2.0-DirtyAces\r\n" + _disconnect_packet(self._reason))
        self._lingering.add(self._transport)
        linger = LINGER_SECONDS if len(self._lingering) <= MOST_LINGERING else 0
        self._timer = asyncio.get_running_loop().call_later(linger, self._transport.abort)
        self._unread = 16_384

    def data_received(self, data: bytes) -> None:
        self._unread -= len(data)
        if self._unread < 0:
            self._transport.abort()

    def connection_lost(self, error: Exception | None) -> None:
        self._timer.cancel()
        self._lingering.discard(self._transport)


def _disconnect_packet(reason: str) -> bytes:
    """SSH_MSG_DISCONNECT, as a packet is framed before the key exchange."""
    text = reason.encode()
    code = asyncssh.DISC_BY_APPLICATION
    payload = struct.pack(f">BII{len(text)}sI", _DISCONNECT, code, len(text), text, 0)
    padding = 4 + -(len(payload) + 9) % 8
    return struct.pack(">IB", 1 + len(payload) + padding, padding) + payload + bytes(padding)
