"""The line that is typed in: the stock widget, less the work that it does for every letter."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from itertools import starmap
from typing import Any, Self, cast

from textual import events
from textual.geometry import Offset, Region, Size
from textual.reactive import Reactive
from textual.strip import Strip
from textual.widgets import Input

from dirtyaces_tui.table.sanitize import clean
from dirtyaces_tui.ui.remote.app import Painted, RemoteApp
from dirtyaces_tui.ui.terminal.cells import joined, runs_of
from dirtyaces_tui.ui.terminal.colour import ColourDepth, Pen, pen_for
from dirtyaces_tui.ui.terminal.painter import Stroke, stretch_of


class InputLine(Input, Painted):
    """It always has the focus, so it passes on the keys that are not for it."""

    # The stock widget has the whole screen laid out again for every letter.
    virtual_size = Reactive(Size(0, 0), repaint=False)

    def __init__(
        self, take_key: Callable[[str], Awaitable[bool]], changed: Callable[[], Awaitable[None]]
    ) -> None:
        super().__init__(select_on_focus=False, compact=True, validate_on=())
        self._take_key, self._changed = take_key, changed
        self._pens: dict[ColourDepth, list[Pen]] = {}
        # Otherwise it does not scroll to the end of the first text that it is given.
        self._initial_value = False

    async def on_key(self, event: events.Key) -> None:
        if await self._take_key(event.key):
            event.stop()
            event.prevent_default()

    async def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        await self._changed()

    def on_paste(self, event: events.Paste) -> None:
        """The stock widget keeps only the first line of a pasted paragraph."""
        event.stop()
        event.prevent_default()
        lead, trail = (" " if edge.isspace() else "" for edge in (event.text[:1], event.text[-1:]))
        self.replace(lead + clean(event.text) + trail, *self.selection)

    def refresh(
        self, *regions: Region, repaint: bool = True, layout: bool = False, recompose: bool = False
    ) -> Self:
        if layout or recompose or not (repaint and self.is_mounted):
            return super().refresh(*regions, repaint=repaint, layout=layout, recompose=recompose)
        self.paint_soon()
        return self

    def notify_style_update(self) -> None:
        self._pens = {}
        super().notify_style_update()
        super().refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        """It has one row and no border, so it needs none of Textual's frame or its cache."""
        return [self._strip(self.size.width).crop(crop.x, crop.right)] * crop.height

    def scroll_to_region(self, region: Region, **options: Any) -> Offset:
        """It is asked to with every letter."""
        if self.scroll_x or region.right > self.outer_size.width:
            return super().scroll_to_region(region, **options)
        return Offset()

    def watch_virtual_size(self) -> None:
        # A layout would have done this: shorter text may leave it scrolled too far.
        if self.scroll_x:
            self.scroll_x = min(self.scroll_x, self.max_scroll_x)

    def _strip(self, width: int) -> Strip:
        return self.render_line(0).adjust_cell_length(width, self.rich_style)

    def strokes(self, place: Region, *, whole: bool) -> list[Stroke]:
        app, value = cast(RemoteApp, self.app), self.value
        text, cursor = value or self.placeholder, self.selection.end
        if not (
            text.isascii()
            and len(text) < place.width
            and self.selection.is_empty
            and self.has_focus
        ):
            return [(place.x, place.y, stretch_of(self._strip(place.width), app.palette))]
        # The usual case, without the stock widget's long way through Rich.
        if app.colour_depth not in self._pens:
            parts = map(self.get_component_rich_style, ("input--placeholder", "input--cursor"))
            styles = [self.rich_style, *(self.rich_style + part for part in parts)]
            self._pens[app.colour_depth] = [pen_for(style, app.palette) for style in styles]
        plain, faint, lit = self._pens[app.colour_depth]
        text, pen = text.ljust(place.width), plain if value else faint
        pieces = (text[:cursor], pen), (text[cursor], lit), (text[cursor + 1 :], pen)
        return [(place.x, place.y, joined(starmap(runs_of, pieces)))]
