"""The widget that shows rows of text, which is all of the screen."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable
from functools import lru_cache
from itertools import compress
from operator import ne

from rich.cells import cell_len
from rich.color_triplet import ColorTriplet
from textual import events
from textual.geometry import Region
from textual.strip import Strip

from dirtyaces_tui.ui.remote.app import Painted
from dirtyaces_tui.ui.rows import ClickTarget, Pane, Row, fitted, gap, width_of
from dirtyaces_tui.ui.terminal.cells import CellRun, Stretch, joined, runs_of
from dirtyaces_tui.ui.terminal.colour import Palette, Pen, pen_for
from dirtyaces_tui.ui.terminal.painter import Stroke, stretch_of
from dirtyaces_tui.ui.theme import Look, strip_for, style_for

# It matters only with no colour, and then a look has no backgrounds to hold against it.
_ANY_BACKDROP = ColorTriplet(0, 0, 0)
# A row's column, its line, and its width.
_Place = tuple[int, int, int]


class Canvas(Painted):
    """Shows panes that cover it, and repaints only the rows that changed."""

    def __init__(self, id: str, clicked: Callable[[ClickTarget], Awaitable[None]]) -> None:
        super().__init__(id=id)
        self._rows: dict[_Place, Row] = {}
        self._changed: set[_Place] = set()
        self._look = Look()
        self._clicked = clicked

    def show(self, panes: Iterable[Pane], look: Look) -> None:
        old, size = self._rows, self._size_shown()
        rows = self._rows = {}
        for x, top, width, own in panes:
            rows.update(zip(_places(x, top, width, len(own)), own, strict=True))
        if (look, size) != (self._look, self._size_shown()):
            self._look = look
            self.refresh()
        elif changed := [*compress(rows, map(ne, rows.values(), map(old.get, rows)))]:
            self._changed.update(changed)
            self.paint_soon()

    def strokes(self, place: Region, *, whole: bool) -> list[Stroke]:
        changed, self._changed = self._changed, set()
        (left, top, room, height), look, rows = place, self._look, self._rows
        if whole and (room, height) != self._size_shown():
            rows = {(0, y, room): self._whole_row(y) for y in range(height)}
        return [
            (left + x, top + y, _stretch_for(rows[x, y, width], width, look))
            for x, y, width in (rows if whole else sorted(changed & rows.keys()))
            if y < height
        ]

    def _size_shown(self) -> tuple[int, int]:
        x, y, width = next(reversed(self._rows), (0, -1, 0))
        return x + width, y + 1

    def _whole_row(self, line: int) -> Row:
        parts = [fitted(row, width) for (_, y, width), row in self._rows.items() if y == line]
        return sum(parts, ())

    def render_lines(self, crop: Region) -> list[Strip]:
        width = self.size.width
        strips = [strip_for(self._whole_row(y), width, self._look) for y in crop.line_range]
        return (
            strips if crop.width == width else [strip.crop(crop.x, crop.right) for strip in strips]
        )

    def target_at(self, x: int, y: int) -> ClickTarget:
        for text, _, target in self._whole_row(y):
            x -= cell_len(text)
            if x < 0:
                return target
        return ()

    async def on_click(self, event: events.Click) -> None:
        if target := self.target_at(event.x, event.y):
            await self._clicked(target)

    async def on_mouse_scroll_up(self) -> None:
        await self._clicked(("key", "wheel_up"))

    async def on_mouse_scroll_down(self) -> None:
        await self._clicked(("key", "wheel_down"))


class TypedCanvas(Canvas, can_focus=True):
    """It has the focus, and passes on every key and paste."""

    def __init__(
        self,
        clicked: Callable[[ClickTarget], Awaitable[None]],
        typed: Callable[[events.Key | events.Paste], Awaitable[None]],
    ) -> None:
        super().__init__("main", clicked)
        self._typed = typed

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return character is not None and character.isprintable()

    async def on_key(self, event: events.Key | events.Paste) -> None:
        event.stop()
        event.prevent_default()
        await self._typed(event)

    on_paste = on_key


@lru_cache(maxsize=256)
def _places(x: int, top: int, width: int, count: int) -> tuple[_Place, ...]:
    return tuple((x, y, width) for y in range(top, top + count))


# Most rows are the same on every seat's screen, and the painter gains by knowing that they are.
@lru_cache(maxsize=1024)
def _stretch_for(row: Row, width: int, look: Look) -> Stretch:
    """What `strip_for` gives, at a tenth of the cost when nothing is to be replaced or cut."""
    room = width - width_of(row)
    if look.ascii or room < 0:
        return stretch_of(strip_for(row, width, look), Palette(look.depth, _ANY_BACKDROP))
    return joined([_runs_for(text, names, look) for text, names, _ in row + gap(room)])


@lru_cache(maxsize=8192)
def _runs_for(text: str, names: str, look: Look) -> tuple[CellRun, ...]:
    return runs_of(text, _pen(names, look))


@lru_cache(maxsize=2048)
def _pen(names: str, look: Look) -> Pen:
    return pen_for(style_for(names, look), Palette(look.depth, _ANY_BACKDROP))
