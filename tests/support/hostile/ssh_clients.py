"""Badly behaved clients of a test's own server on loopback, in a process of their own."""

import asyncio
import multiprocessing
import re
import socket
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path
from random import Random

import asyncssh

from tests.support.ssh import PATIENCE

KINDS = ("frozen", "keys", "paste", "endless_line", "resizes", "half_open")
HALF_OPEN_LOGINS = 200
LONGEST_SECONDS = 1200
MEGABYTE = 2**20
KEYS = ("a", "/", " ", "\t", "\x7f", "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[5~", "\x1b[6~")


def megabytes_held(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024


@contextmanager
def hostile_clients(port, game):
    """They are all at work on entry. On exit, the Counter holds how often each has struck."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process, counts = context.Process(target=_run, args=(port, game, theirs)), Counter()
    process.start()
    theirs.close()
    try:
        assert ours.poll(3 * PATIENCE) and ours.recv() == "begun"
        yield counts
        ours.send("stop")
        assert ours.poll(PATIENCE)
        counts.update(ours.recv())
    finally:
        process.kill()
        process.join()
        ours.close()


def _run(port, game, pipe):
    asyncio.run(_Mob(port, game).run(pipe))


class _Mob:
    def __init__(self, port, game):
        self._port, self._game = port, game
        self._counts, self._random = Counter(), Random(1)
        self._readers = []

    async def run(self, pipe):
        async with asyncio.timeout(LONGEST_SECONDS), asyncio.TaskGroup() as group:
            for kind in KINDS:
                group.create_task(getattr(self, f"_{kind}")())
            while len(self._counts) < len(KINDS):
                await asyncio.sleep(0.02)
            pipe.send("begun")
            await asyncio.to_thread(pipe.recv)
            pipe.send(self._counts)

    async def _session(self, command=None, *, login="mallory", **options):
        guest = {"client_keys": None, "password": "", "known_hosts": None, "config": None}
        connection = await asyncssh.connect("127.0.0.1", self._port, username=login, **guest)
        return await connection.create_process(command, errors="replace", **options)

    async def _screen(self):
        """At a table of its own, reading all that it is sent."""
        screen = await self._session(term_type="xterm-256color", term_size=(120, 40))
        await screen.stdout.readuntil("Practice")
        screen.stdin.write(f"/practice {self._game}\r")
        self._discard(screen)
        return screen

    def _discard(self, process):
        async def read():
            while await process.stdout.read(65536):
                pass

        self._readers.append(asyncio.create_task(read()))

    async def _repeat(self, kind, process, text, pause=0.0):
        while True:
            process.stdin.write(text())
            self._counts[kind] += 1
            await process.stdin.drain()
            await asyncio.sleep(pause)

    async def _frozen(self):
        """A screen and a script that read nothing, at a table where there is much to read."""
        talker = await self._session("json")
        talker.stdin.write(f"/new {self._game}\n")
        await talker.stdout.readuntil('"code": "')
        code = (await talker.stdout.readuntil('"'))[:-1]
        self._discard(talker)
        for command, term in (("json", None), (None, "xterm")):
            frozen = await self._session(command, login=code, term_type=term, window=2**30)
            await frozen.stdout.read(1)
            frozen.stdin.write("mallory\r")
            frozen.channel.get_connection()._transport.pause_reading()
        await self._repeat("frozen", talker, lambda: f"{'talk ' * 800}\n", pause=0.1)

    async def _keys(self):
        screen = await self._screen()
        await self._repeat("keys", screen, lambda: "".join(self._random.choices(KEYS, k=20_000)))

    async def _paste(self):
        screen = await self._screen()
        await self._repeat("paste", screen, lambda: f"\x1b[200~{'x' * MEGABYTE}\x1b[201~")

    async def _endless_line(self):
        lines = await self._session("lines")
        self._discard(lines)
        await self._repeat("endless_line", lines, lambda: "x" * MEGABYTE)

    async def _resizes(self):
        screen = await self._screen()
        while True:
            for _ in range(20):
                screen.change_terminal_size(*self._random.choices((0, 1, 80, 200, 10_000), k=2))
                self._counts["resizes"] += 1
            await asyncio.sleep(0.05)

    async def _half_open(self):
        while True:
            sockets = [socket.socket() for _ in range(HALF_OPEN_LOGINS)]
            for each in sockets:
                # From another loopback address, as they would not come from the players' own.
                each.bind(("127.0.0.2", 0))
                each.setblocking(False)
                with suppress(OSError):
                    await asyncio.get_running_loop().sock_connect(each, ("127.0.0.1", self._port))
                    each.send(b"SSH-2.0-silent\r\n")
            self._counts["half_open"] += len(sockets)
            await asyncio.sleep(10)
            for each in sockets:
                each.close()
