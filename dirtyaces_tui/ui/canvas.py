"""The two widgets that the screen is made of: rows of text, and the input line."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import lru_cache
from typing import Self, cast

from rich.cells import cell_len
from rich.color_triplet import ColorTriplet
from textual import events
from textual.geometry import Region, Size
from textual.reactive import Reactive
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input

from dirtyaces_tui.table.text import clean
from dirtyaces_tui.ui.drawing.ink import Row, Target, gap, width_of
from dirtyaces_tui.ui.look import Look, strip_for, style_for
from dirtyaces_tui.ui.remote.app import RemoteApp
from dirtyaces_tui.ui.remote.colour import Palette, Pen, pen_for
from dirtyaces_tui.ui.remote.painter import Stroke, stretch_of
from dirtyaces_tui.ui.remote.runs import Run, Stretch, joined, runs_of

# It matters only with no colour, and then a look has no backgrounds to hold against it.
_ANY_BACKDROP = ColorTriplet(0, 0, 0)


class Canvas(Widget):
    """Shows rows, and repaints only those that changed."""

    def __init__(self, id: str, clicked: Callable[[Target], Awaitable[None]]) -> None:
        super().__init__(id=id)
        self._rows: list[Row] = []
        self._changed: set[int] = set()
        self._look = Look()
        self._clicked = clicked

    def show(self, rows: list[Row], look: Look) -> None:
        old, self._rows = self._rows, rows
        if look != self._look or len(old) != len(rows):
            self._look = look
            self.refresh()
        elif changed := [y for y, row in enumerate(rows) if row != old[y]]:
            self._changed.update(changed)
            cast(RemoteApp, self.app).paint_soon(self, self._strokes)

    def _strokes(self, place: Region) -> list[Stroke]:
        changed, self._changed = sorted(self._changed), set()
        rows = self._rows[: place.height]
        return [
            (place.x, place.y + y, _stretch_for(rows[y], place.width, self._look))
            for y in changed
            if y < len(rows)
        ]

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

    # The stock widget has the whole screen laid out again for every letter.
    virtual_size = Reactive(Size(0, 0), repaint=False)

    def __init__(self, take_key: Callable[[str], Awaitable[bool]]) -> None:
        super().__init__(select_on_focus=False, compact=True)
        self._take_key = take_key
        # Otherwise it does not scroll to the end of the first text that it is given.
        self._initial_value = False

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

    def refresh(
        self, *regions: Region, repaint: bool = True, layout: bool = False, recompose: bool = False
    ) -> Self:
        if layout or recompose or not (repaint and self.is_mounted):
            return super().refresh(*regions, repaint=repaint, layout=layout, recompose=recompose)
        cast(RemoteApp, self.app).paint_soon(self, self._strokes)
        return self

    def notify_style_update(self) -> None:
        super().notify_style_update()
        super().refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        """It has one row and no border, so it needs none of Textual's frame or its cache."""
        return [self._strip(self.size.width).crop(crop.x, crop.right)] * crop.height

    def watch_virtual_size(self) -> None:
        # A layout would have done this: shorter text may leave it scrolled too far.
        self.scroll_x = min(self.scroll_x, self.max_scroll_x)

    def _strip(self, width: int) -> Strip:
        return self.render_line(0).adjust_cell_length(width, self.rich_style)

    def _strokes(self, place: Region) -> list[Stroke]:
        stretch = stretch_of(self._strip(place.width), cast(RemoteApp, self.app).palette)
        return [(place.x, place.y, stretch)]


# Most rows are the same on every seat's screen, and the painter gains by knowing that they are.
@lru_cache(maxsize=1024)
def _stretch_for(row: Row, width: int, look: Look) -> Stretch:
    """What `strip_for` gives, at a tenth of the cost when nothing is to be replaced or cut."""
    room = width - width_of(row)
    if look.ascii or room < 0:
        return stretch_of(strip_for(row, width, look), Palette(look.depth, _ANY_BACKDROP))
    return joined([_runs_for(text, names, look) for text, names, _ in row + gap(room)])


@lru_cache(maxsize=8192)
def _runs_for(text: str, names: str, look: Look) -> tuple[Run, ...]:
    return runs_of(text, _pen(names, look))


@lru_cache(maxsize=2048)
def _pen(names: str, look: Look) -> Pen:
    return pen_for(style_for(names, look), Palette(look.depth, _ANY_BACKDROP))
