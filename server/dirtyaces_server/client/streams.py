"""A client's bytes in each direction, both bounded, whatever carries them."""

import asyncio
from collections.abc import Callable
from typing import Protocol

# A client may send this much more than has been read, and must then wait. It is the SSH window.
WINDOW = 65_536
# With this much unsent, a screen drops frames and `drain` waits.
HIGH_WATER = 32_768
_READ_SIZE = 1024


class Sender(Protocol):
    """Where a client's input comes from."""

    def pause_reading(self) -> None: ...
    def resume_reading(self) -> None: ...


class Sink(Protocol):
    """Where a client's output goes."""

    def is_closing(self) -> bool: ...

    def unsent(self) -> int:
        """How many bytes are still waiting to leave."""

    def write(self, data: bytes, *, error: bool) -> None:
        """Must not block."""


class Input:
    """What a client has sent and nobody has read yet."""

    def __init__(self, sender: Sender) -> None:
        self._sender = sender
        self._unread = bytearray()
        self._arrived = asyncio.Event()
        self._ended = False
        # Whether the client itself marked the end, as opposed to being cut off.
        self.is_complete = False
        self.is_discarded = False

    def add(self, data: bytes) -> None:
        if not self._ended:
            self._unread += data
            self._arrived.set()
            if len(self._unread) >= WINDOW:
                self._sender.pause_reading()

    def end(self, *, complete: bool) -> None:
        if not self._ended:
            self._ended, self.is_complete = True, complete
            self._arrived.set()

    def discard(self) -> None:
        self._unread.clear()
        self._ended, self.is_complete, self.is_discarded = True, False, True
        self._arrived.set()

    def has_unread(self) -> bool:
        return bool(self._unread)

    def put_back(self, data: bytes) -> None:
        self._unread[:0] = data

    async def read(self, most: int = _READ_SIZE) -> bytes:
        """Some bytes, or b"" at the end."""
        if self._unread:
            # However much is waiting, other clients get their turn.
            await asyncio.sleep(0)
        while not self._unread and not self._ended:
            self._arrived.clear()
            await self._arrived.wait()
        data = bytes(self._unread[:most])
        del self._unread[:most]
        if len(self._unread) < WINDOW // 2:
            self._sender.resume_reading()
        return data


class Output:
    """What is sent to a client. Writing never blocks, and what is kept for it is bounded."""

    def __init__(self, sink: Sink, backlog: int, overflowed: Callable[[], None]) -> None:
        self._sink = sink
        # Never so low that a client is dropped before its writer has been asked to wait.
        self._backlog = max(backlog, 4 * HIGH_WATER)
        self._overflowed = overflowed
        self._flowing = asyncio.Event()
        self._flowing.set()

    @property
    def is_backed_up(self) -> bool:
        return not self._flowing.is_set()

    def set_backed_up(self, backed_up: bool) -> None:
        if backed_up:
            self._flowing.clear()
        else:
            self._flowing.set()

    def write(self, data: bytes, *, error: bool = False) -> None:
        """One write may be of any size. It is the next that finds the backlog too long."""
        if not data or self._sink.is_closing():
            return
        if self._sink.unsent() > self._backlog:
            self._overflowed()
        else:
            self._sink.write(data, error=error)

    async def drain(self) -> None:
        await self._flowing.wait()
