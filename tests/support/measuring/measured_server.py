"""A server in a process of its own, whose time and memory are read, and screens that log in."""

import asyncio
import json
import signal
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import NamedTuple, Self

from dirtyaces_server.gc_policy import QUIET_SECONDS
from tests.support.measuring.prepared_tables import Prepared
from tests.support.measuring.timed_screens import Screen, settle
from tests.support.pages import enter
from tests.support.server import ServerProcess


class Server(ABC):
    process: "subprocess.Popen[bytes]"
    port: int
    # Text that a screen has been sent once it is drawn.
    drawn: bytes

    def __init__(self) -> None:
        self._screens: list[Screen] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for screen in self._screens:
            screen.close()
        self._stop()

    async def log_in(self, table: Prepared, seat: int) -> Screen:
        screen = Screen(self.port, table.code, table.keys[seat])
        self._screens.append(screen)
        await screen.shows(self.drawn)
        return screen

    def log_out(self, screen: Screen) -> None:
        self._screens.remove(screen)
        screen.close()

    async def seat_everyone(self, table: Prepared) -> list[Screen]:
        screens = [await self.log_in(table, seat) for seat in range(len(table.keys))]
        await settle(screens, self.work_done)
        return screens

    async def time_login(self, table: Prepared, seat: int) -> float:
        """From starting ssh to the last byte of the first drawing."""
        screen = await self.log_in(table, seat)
        await settle([screen], self.work_done)
        self.log_out(screen)
        await settle([], self.work_done)
        return screen.last_byte_at - screen.opened_at

    def processor_seconds(self) -> float:
        # Linux's number for the clock of another process, as clock_getcpuclockid gives it.
        return time.clock_gettime(~self.process.pid << 3 | 2)

    def work_done(self) -> float:
        """Grows while any thread is running, or is waiting for a core or for the disk."""
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/stat")
        if any(thread.read_text().rpartition(") ")[2][0] in "RD" for thread in threads):
            return time.perf_counter()
        return 0.0

    def megabytes(self) -> float:
        """Resident."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmRSS:")[2].split()[0]) * 1024 / 1e6

    @abstractmethod
    def _stop(self) -> None: ...


class Inside(NamedTuple):
    apps: int
    # The longest garbage collection since it was last asked, in seconds.
    pause: float


class Real(Server):
    # From the footer, which is drawn last and offers this only at a table.
    drawn = b"PgUp"

    def __init__(self, folder: Path, profile: Path | None = None, *flags: str) -> None:
        super().__init__()
        probe = (sys.executable, "-m", "tests.support.measuring.probe", str(profile or ""))
        # Every client comes from the one address.
        flags += ("--limit", "connections_per_address=500")
        self._server = ServerProcess(folder, *flags, prefix=probe)
        self.process, self.port = self._server.process, self._server.port

    def browser_of(self, key: Path) -> tuple[str, str]:
        """The page's address, and the cookie of a browser that is linked to this key."""
        link = self._server.json(key.stem, key=key).do("/link")["link"]
        self._server.close_clients()
        return self._server.url, enter(self._server.url, link)[0]

    def inside(self) -> Inside:
        assert self.process.stdout
        self.process.send_signal(signal.SIGUSR1)
        return Inside(**json.loads(next(line for line in self.process.stdout if line[:1] == b"{")))

    def collect_garbage(self) -> None:
        self.process.send_signal(signal.SIGUSR2)

    async def apps_left(self) -> int:
        """Nothing is collected on the server's behalf."""
        # Counting is itself work, so the server is left a whole quiet spell before each count.
        for _ in range(4):
            await asyncio.sleep(QUIET_SECONDS + 3)
            if not (apps := self.inside().apps):
                break
        return apps

    def _stop(self) -> None:
        self._server.stop()
        if "Traceback" in self._server.log or " ERROR " in self._server.log:
            raise RuntimeError(f"The server logged a fault:\n{self._server.log[-4000:]}")
