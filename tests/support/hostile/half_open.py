"""Connections that begin to speak, and never finish."""

import asyncio
import socket
from contextlib import suppress
from itertools import cycle

AT_ONCE = 200


async def half_open(port, source, *beginnings):
    """`source` is another loopback address, as they would not come from the players' own."""
    while True:
        sockets = [socket.socket() for _ in range(AT_ONCE)]
        for each, beginning in zip(sockets, cycle(beginnings)):
            each.bind((source, 0))
            each.setblocking(False)
            with suppress(OSError):
                await asyncio.get_running_loop().sock_connect(each, ("127.0.0.1", port))
                each.send(beginning)
        yield len(sockets)
        await asyncio.sleep(10)
        for each in sockets:
            each.close()
