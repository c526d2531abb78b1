"""How the host's commands reach a running server: a socket inside its private data folder."""

import asyncio
import json
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, chdir, suppress
from pathlib import Path

from dirtyaces_server.errors import StartupError
from dirtyaces_server.hosting import Host
from dirtyaces_tui.engine.errors import Refusal
from dirtyaces_tui.table.schema import StoreError

# Always named from inside the folder, since a socket's whole path may be only about 100 bytes.
_SOCKET = "control.sock"
_PATIENCE_SECONDS = 30


@asynccontextmanager
async def answering(folder: Path, host: Host) -> AsyncIterator[None]:
    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            reply = {"text": await host.answer(json.loads(await reader.readline()))}
        except (Refusal, StoreError, ValueError) as error:
            reply = {"error": str(error)}
        with suppress(OSError):
            writer.write(json.dumps(reply).encode())
            await writer.drain()
        writer.close()

    path, listening = folder / _SOCKET, socket.socket(socket.AF_UNIX)
    path.unlink(missing_ok=True)
    with chdir(folder):
        listening.bind(_SOCKET)
    path.chmod(0o600)
    server = await asyncio.start_unix_server(answer, sock=listening)
    try:
        yield
    finally:
        server.close()
        path.unlink(missing_ok=True)


def ask_running_server(folder: Path, request: list[str]) -> str:
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(_PATIENCE_SECONDS)
            with chdir(folder):
                connection.connect(_SOCKET)
            connection.sendall(json.dumps(request).encode() + b"\n")
            reply = json.load(connection.makefile("rb"))
    except (OSError, ValueError) as error:
        raise StartupError(f"The server that is using {folder} does not answer: {error}") from error
    if "error" in reply:
        raise Refusal("command", reply["error"])
    return str(reply["text"])
