"""The baseline: asyncssh and nothing else. A key from anyone sends 1 KB to everyone."""

import asyncio

import asyncssh

READY = b"ready"
# This key is only sent back to whoever typed it.
ECHOED = b"e"
_KILOBYTE = READY.ljust(1024, b".")
_channels: set[asyncssh.SSHServerChannel[bytes]] = set()


class _Session(asyncssh.SSHServerSession[bytes]):
    def connection_made(self, channel: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = channel

    def shell_requested(self) -> bool:
        return True

    def session_started(self) -> None:
        _channels.add(self._channel)
        self._channel.write(_KILOBYTE)

    def data_received(self, data: bytes, datatype: int | None) -> None:
        if data == ECHOED:
            self._channel.write(data)
            return
        for channel in _channels:
            channel.write(_KILOBYTE)

    def connection_lost(self, error: Exception | None) -> None:
        _channels.discard(self._channel)


class _Server(asyncssh.SSHServer):
    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        return True

    def session_requested(self) -> _Session:
        return _Session()


async def _serve() -> None:
    listener = await asyncssh.listen(
        "127.0.0.1",
        0,
        server_factory=_Server,
        server_host_keys=[asyncssh.generate_private_key("ssh-ed25519")],
        encoding=None,
        line_editor=False,
        gss_host=None,
    )
    print(listener.get_port(), flush=True)
    await listener.wait_closed()


if __name__ == "__main__":
    asyncio.run(_serve())
