"""The two widgets that the screen is made of: rows of text, and the input line."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from rich.cells import cell_len
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input

from dirtyaces_tui.table.text import clean
from dirtyaces_tui.ui.drawing.ink import Row, Target
from dirtyaces_tui.ui.look import Look, strip_for


class Canvas(Widget):
    """Shows rows, and repaints only those that changed."""

    def __init__(self, id: str, clicked: Callable[[Target], Awaitable[None]]) -> None:
        super().__init__(id=id)
        self._rows: list[Row] = []
        self._look = Look()
        self._clicked = clicked

    def show(self, rows: list[Row], look: Look) -> None:
        old, self._rows = self._rows, rows
        if look != self._look or len(old) != len(rows):
            self._look = look
            self.refresh()
            return
        width = self.size.width
        changed = [Region(0, y, width, 1) for y, row in enumerate(rows) if row != old[y]]
        if changed:
            self.refresh(*changed)

    def render_lines(self, crop: Region) -> list[Strip]:
        rows, width = self._rows, self.size.width
        strips = [
            strip_for(rows[y] if y < len(rows) else (), width, self._look) for y in crop.line_range
        ]
        return (
            strips if crop.width == width else [strip.crop(crop.x, crop.right) for strip in strips]
        )

    async def on_click(self, event: events.Click) -> None:
        x = event.x
        for ink in self._rows[event.y] if 0 <= event.y < len(self._rows) else ():
            x -= cell_len(ink.text)
            if x < 0:
                if ink.target:
                    await self._clicked(ink.target)
                return

    async def on_mouse_scroll_up(self) -> None:
        await self._clicked(("key", "wheel_up"))

    async def on_mouse_scroll_down(self) -> None:
        await self._clicked(("key", "wheel_down"))


class Line(Input):
    """It always has the focus, so it passes on the keys that are not for it."""

    def __init__(self, take_key: Callable[[str], Awaitable[bool]]) -> None:
        super().__init__(select_on_focus=False, compact=True)
        self._take_key = take_key

    async def on_key(self, event: events.Key) -> None:
        if await self._take_key(event.key):
            event.stop()
            event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        """The stock widget keeps only the first line of a pasted paragraph."""
        event.stop()
        event.prevent_default()
        lead, trail = (" " * edge.isspace() for edge in (event.text[:1], event.text[-1:]))
        self.replace(lead + clean(event.text) + trail, *self.selection)
