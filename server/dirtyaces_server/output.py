"""What is sent to a client. Writing never blocks, and what is kept for it is bounded."""

import asyncio
from collections.abc import Callable

import asyncssh

# With this much unsent, a screen drops frames and `drain` waits.
HIGH_WATER = 32_768


class Output:
    def __init__(
        self,
        channel: asyncssh.SSHServerChannel[bytes],
        transport: asyncio.Transport,
        backlog: int,
        overflowed: Callable[[], None],
    ) -> None:
        self._channel = channel
        self._transport = transport
        # Never so low that a client is dropped before its writer has been asked to wait.
        self._backlog = max(backlog, 4 * HIGH_WATER)
        self._overflowed = overflowed
        self._flowing = asyncio.Event()
        self._flowing.set()
        channel.set_write_buffer_limits(HIGH_WATER)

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
        if not data or self._channel.is_closing() or self._transport.is_closing():
            return
        unsent = self._channel.get_write_buffer_size() + self._transport.get_write_buffer_size()
        if unsent > self._backlog:
            self._overflowed()
        else:
            self._channel.write(data, asyncssh.EXTENDED_DATA_STDERR if error else None)

    async def drain(self) -> None:
        await self._flowing.wait()
