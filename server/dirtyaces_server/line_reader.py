"""Hands over a client's lines one at a time, no faster than it reads the replies."""

import asyncio
from collections.abc import Iterator
from typing import Self

from dirtyaces_server.input import Input
from dirtyaces_server.line_input import Line, PipedLines
from dirtyaces_server.output import Output
from dirtyaces_tui.ui.remote.meter import Meter


class LineReader:
    """Not a generator, so that leaving a loop or cancelling a wait loses no line."""

    def __init__(self, splitter: PipedLines, input: Input, output: Output, per_second: int) -> None:
        self._splitter = splitter
        self._input = input
        self._output = output
        self._meter = Meter(per_second)
        self._ready: Iterator[Line] = iter(())
        self._at_end = False

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Line:
        await asyncio.sleep(self._meter.charge())
        while True:
            # Input waits while replies are unread, so a long pipe never overflows the backlog.
            await self._output.drain()
            if self._input.is_discarded:
                raise StopAsyncIteration
            if (line := next(self._ready, None)) is not None:
                return line
            if self._at_end or self._splitter.is_finished:
                raise StopAsyncIteration
            if data := await self._input.read():
                self._ready = self._splitter.feed(data)
                continue
            self._at_end = True
            # Half a line from a broken connection might be a different command from the whole.
            if self._input.is_complete:
                self._ready = self._splitter.finish()
