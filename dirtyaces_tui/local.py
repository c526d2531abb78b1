"""`dirtyaces play`: one person and some bots, on this machine's own terminal."""

from __future__ import annotations

import asyncio
import getpass
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import suppress

from dirtyaces_tui.engine.public.errors import Refusal
from dirtyaces_tui.language.library import Library
from dirtyaces_tui.lines.line_mode import LineMode
from dirtyaces_tui.table.lobby import Lobby
from dirtyaces_tui.table.rule_sets import RuleSets
from dirtyaces_tui.table.store import Store
from dirtyaces_tui.table.visit import arrive
from dirtyaces_tui.ui.app import TableApp


class _StandardStreams:
    async def lines(self) -> AsyncIterator[str]:
        loop = asyncio.get_running_loop()
        queue: asyncio.Queue[str | None] = asyncio.Queue()

        def read() -> None:
            with suppress(RuntimeError), open(sys.stdin.fileno(), "rb", 0, closefd=False) as typed:
                for line in typed:
                    text = line.decode(errors="replace").rstrip("\r\n")
                    loop.call_soon_threadsafe(queue.put_nowait, text)
                loop.call_soon_threadsafe(queue.put_nowait, None)

        # A daemon, since a thread that waits for a line cannot be told to stop.
        threading.Thread(target=read, daemon=True).start()
        while (line := await queue.get()) is not None:
            yield line

    def write(self, text: str) -> None:
        print(text, end="", flush=True)

    async def drain(self) -> None:
        """Printing has already waited."""


async def play_locally(library: Library, practice: str, in_lines: bool) -> int:
    """`practice` is what would follow /practice. With none, the lobby asks."""
    lobby = Lobby(Store(None), RuleSets(library=library))
    try:
        visit = await arrive(lobby, _user_name(), "this machine", "")
        if practice and not (reply := await visit.send(f"/practice {practice}")).ok:
            raise Refusal("command", reply.text)
        if not in_lines:
            return await TableApp(visit, opens="" if practice else "/practice").serve()
        await LineMode(visit, _StandardStreams(), has_bell=sys.stdout.isatty()).run()
        return 0
    finally:
        await lobby.close()


def _user_name() -> str:
    try:
        return getpass.getuser().replace("-", " ").title()
    except (KeyError, OSError):
        return ""
