"""Keeps one screen to a share of the processor, which a count of keys or bytes cannot do.

What a key costs depends on the window's size and on what it redraws, a hundredfold.
"""

import asyncio
import time
from collections.abc import Callable

from dirtyaces_server.client.streams import Input
from dirtyaces_server.limits import Limits
from dirtyaces_tui.rates import Meter

_BYTES_AT_ONCE = 64
_ESCAPE = b"\x1b"
# Dragging a window's corner makes hundreds of sizes, and only the last matters.
_SECONDS_TO_GATHER_SIZES = 0.1


class ScreenPace:
    def __init__(self, input: Input, limits: Limits) -> None:
        self._input = input
        self._microseconds = Meter(limits.screen_percent * 10_000)
        self._resizes = Meter(limits.resizes_per_second)
        self._handed_over: float | None = None
        self._is_resizing = False

    async def read(self) -> bytes:
        """The next few keys, after any wait that the screen owes.

        A screen asks for more once it has dealt with the last, so the time between is its own.
        """
        if self._handed_over is not None:
            self._microseconds.charge(int(1e6 * (time.thread_time() - self._handed_over)))
            self._handed_over = None
        if (wait := self._microseconds.charge(0)) and not self._input.is_discarded:
            await asyncio.sleep(wait)
        data = await self._input.read(_BYTES_AT_ONCE)
        # A pause inside an escape sequence would turn it into Escape and some letters.
        if (cut := data.rfind(_ESCAPE)) > 0 and len(data) == _BYTES_AT_ONCE:
            self._input.put_back(data[cut:])
            data = data[:cut]
        self._handed_over = time.thread_time()
        return data

    def resize_soon(self, resize: Callable[[], None]) -> None:
        def now() -> None:
            self._is_resizing = False
            resize()

        if not self._is_resizing:
            self._is_resizing = True
            wait = max(_SECONDS_TO_GATHER_SIZES, self._resizes.charge())
            asyncio.get_running_loop().call_later(wait, now)
