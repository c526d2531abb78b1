"""What line mode and JSON mode share: lines in, in order, while news goes out as it comes."""

from __future__ import annotations

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from typing import Protocol

from dirtyaces_tui.engine.phrases import words
from dirtyaces_tui.table.views import Reply
from dirtyaces_tui.table.visit import Visit


class Channel(Protocol):
    def lines(self) -> AsyncIterator[object]:
        """Each is text, or else an object whose text says why the line was refused."""

    def write(self, text: str) -> None: ...

    async def drain(self) -> None: ...


class Conversation(ABC):
    def __init__(self, visit: Visit, channel: Channel) -> None:
        self.visit = visit
        self.channel = channel
        self._speaking = asyncio.Lock()

    @abstractmethod
    async def greet(self) -> None: ...

    @abstractmethod
    async def answer(self, line: str) -> Reply | None: ...

    @abstractmethod
    async def show(self, reply: Reply) -> None: ...

    @abstractmethod
    async def catch_up(self) -> None:
        """Says whatever has changed since it last did."""

    async def run(self) -> None:
        """Piped input is all run before it ends."""
        await self.greet()
        await self.catch_up()
        follower = asyncio.create_task(self._follow())
        try:
            async for line in self.channel.lines():
                async with self._speaking:
                    reply = await self.answer(line) if isinstance(line, str) else _refused(line)
                    if reply:
                        await self.show(reply)
                    if reply and reply.request == "quit":
                        return
                    if self.visit.changed.is_set():
                        self.visit.changed.clear()
                        await self.catch_up()
                await self.channel.drain()
            await self.visit.note_all_read()
        finally:
            follower.cancel()
            await asyncio.wait([follower])

    async def _follow(self) -> None:
        while True:
            await self.visit.changed.wait()
            async with self._speaking:
                if self.visit.changed.is_set():
                    self.visit.changed.clear()
                    await self.catch_up()
            await self.channel.drain()


def _refused(line: object) -> Reply:
    return Reply(False, words(str(line)))
