"""An ssh channel, as the place where a client's output goes."""

import asyncio

import asyncssh

from dirtyaces_server.client.streams import HIGH_WATER


class ChannelSink:
    """Unsent bytes wait in the channel or in its connection's socket, so both are counted."""

    def __init__(
        self, channel: asyncssh.SSHServerChannel[bytes], transport: asyncio.Transport
    ) -> None:
        self._channel = channel
        self._transport = transport
        channel.set_write_buffer_limits(HIGH_WATER)

    def is_closing(self) -> bool:
        return self._channel.is_closing() or self._transport.is_closing()

    def unsent(self) -> int:
        return self._channel.get_write_buffer_size() + self._transport.get_write_buffer_size()

    def write(self, data: bytes, *, error: bool) -> None:
        self._channel.write(data, asyncssh.EXTENDED_DATA_STDERR if error else None)
