"""A Textual app that is safe to hand to a stranger, and cheap to run beside many others."""

from __future__ import annotations

import asyncio
import logging
import os
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO, TextIO, cast

from rich.color_triplet import ColorTriplet
from rich.console import RenderableType
from rich.text import Text
from textual import events, on
from textual._compositor import ChopsUpdate, LayoutUpdate
from textual.app import App
from textual.dom import DOMNode
from textual.driver import Driver
from textual.geometry import Region
from textual.message import Message
from textual.screen import Screen
from textual.strip import Strip
from textual.theme import Theme
from textual.widget import Widget
from textual.worker import WorkerFailed

from dirtyaces_tui.crashes import describe_crash, log_crash
from dirtyaces_tui.ui.remote import workarounds
from dirtyaces_tui.ui.remote.driver import CaughtUp, RemoteDriver
from dirtyaces_tui.ui.terminal.colour import ColourDepth, Palette, colour_depth_of
from dirtyaces_tui.ui.terminal.device import Terminal
from dirtyaces_tui.ui.terminal.painter import Painter, Stroke, stretch_of

logger = logging.getLogger(__name__)

CRASH_NOTICE = "Sorry: your screen hit a fault in this program and has closed. Connect again."
_VARIABLES_BY_THEME: dict[str, dict[str, str]] = {}


class RemoteApp(App[None]):
    """Runs on `terminal`, or with None on the local terminal or under `run_test`."""

    ENABLE_COMMAND_PALETTE = False
    # Selecting needs mouse movement, which is off. The terminal's own selection still works.
    ALLOW_SELECT = False

    def __init__(self, terminal: Terminal | None = None) -> None:
        workarounds.install()
        super().__init__()
        workarounds.ignore_process_environment(self)
        self.terminal = terminal
        self.animation_level = "none"
        self._disable_tooltips = True
        self._painter = Painter()
        self._waiting: dict[Painted, bool] = {}
        self._colour_depth = terminal.colour_depth if terminal else None
        self.no_color = self._colour_depth is ColourDepth.NONE

    def start_in(self, theme: Theme, themes: Iterable[Theme]) -> None:
        """To set `theme` in the usual way would have every widget styled twice."""
        for each in themes:
            self.register_theme(each)
        self.set_reactive(App.theme, theme.name)
        self.stylesheet.set_variables(self.get_css_variables())

    def get_css_variables(self) -> dict[str, str]:
        if self.theme not in _VARIABLES_BY_THEME:
            _VARIABLES_BY_THEME[self.theme] = super().get_css_variables()
        self.theme_variables = _VARIABLES_BY_THEME[self.theme]
        return self.theme_variables

    async def serve(self) -> int:
        """Run until the app quits or the terminal closes, and return the exit status."""
        try:
            await self.run_async()
        except Exception as error:
            self._handle_exception(error)
        finally:
            self._painter.forget()
            if self.terminal:
                self.terminal.restore()
        if self.terminal and self._exception:
            self.terminal.write(f"{CRASH_NOTICE}\r\n".encode())
        return 1 if self._exception else self.return_code or 0

    async def run_async(self, **options: Any) -> None:
        if self._colour_depth is None:
            # On the local terminal, the environment is the player's own.
            self.colour_depth = colour_depth_of(os.environ.get("TERM", ""), os.environ)
        await super().run_async(**options)

    def jumps_queue(self, message: Message) -> bool:
        """Is shown each key and click as it arrives, and says whether it has acted on it."""
        return False

    def is_one_line(self, line: str) -> bool:
        """Whether a line end after it is Enter, even with more text hard behind."""
        return False

    async def on_event(self, event: events.Event) -> None:
        # The local terminal has Textual's own driver, which does not ask.
        if self.terminal or event.is_forwarded or not self.jumps_queue(event):
            await super().on_event(event)

    @property
    def colour_depth(self) -> ColourDepth:
        """Can be set at any time. With NONE, the CSS pseudo-class `:nocolor` applies."""
        return self._colour_depth or ColourDepth.TRUECOLOR

    @colour_depth.setter
    def colour_depth(self, depth: ColourDepth) -> None:
        self._colour_depth = ColourDepth(depth)
        self.no_color = self._colour_depth is ColourDepth.NONE
        if self.is_running:
            self.call_later(self.refresh_css, animate=False)
            self.call_later(self.refresh)

    @property
    def palette(self) -> Palette:
        return Palette(self.colour_depth, ColorTriplet(*self.screen.background_colors[1].rgb))

    @property
    def is_uncovered(self) -> bool:
        return not (self._notifications or self.is_headless)

    def paint_soon(self, widget: Painted, *, whole: bool = False) -> None:
        if not self._waiting:
            # Soon rather than now, so that what several widgets draw goes in one packet.
            asyncio.get_running_loop().call_soon(self.paint_now)
        self._waiting[widget] = whole or self._waiting.get(widget, False)

    @on(events.Resize)
    def repaint(self) -> None:
        """Send the whole screen again, because the terminal may no longer show what was sent."""
        self._painter.forget()
        self.refresh()

    @on(CaughtUp)
    def _make_up_for_dropped_frames(self) -> None:
        self.refresh()

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        if self.is_headless or not isinstance(renderable, LayoutUpdate | ChopsUpdate):
            super()._display(screen, renderable)
            return
        if self._can_paint():
            palette = self.palette
            self._paint([(x, y, stretch_of(each, palette)) for x, y, each in _strips(renderable)])
        self.post_display_hook()

    def paint_now(self) -> None:
        waiting, self._waiting = self._waiting, {}
        if not (waiting and self._running and self._screen_stack):
            return
        screen, strokes = self.screen, list[Stroke]()
        is_direct = self._can_paint() and self.is_uncovered and not screen._layout_required
        # An error that reached the event loop would be logged with its message.
        try:
            for widget, whole in waiting.items():
                if is_direct and (place := screen._compositor.visible_widgets.get(widget)):
                    strokes += widget.strokes(place[0], whole=whole)
                elif not (whole and self._is_backed_up()):
                    Widget.refresh(widget)
            if strokes:
                self._paint(strokes)
        except Exception as error:
            self._handle_exception(error)

    def _is_backed_up(self) -> bool:
        return self.terminal is not None and self.terminal.is_backed_up

    def _can_paint(self) -> bool:
        return self._running and not (self._batch_count or self._is_backed_up())

    def _paint(self, strokes: list[Stroke]) -> None:
        if self._driver:
            size = self.screen.outer_size
            cursor = size.clamp_offset(self.cursor_position)
            self._driver.write(self._painter.paint(strokes, size, cursor))
            self._driver.flush()

    def _build_driver(
        self, headless: bool, inline: bool, mouse: bool, size: tuple[int, int] | None
    ) -> Driver:
        if self.terminal is None or headless:
            return super()._build_driver(headless, inline, mouse, size)
        return RemoteDriver(self, self.terminal, self.jumps_queue, self.is_one_line)

    async def _process_messages(self, *arguments: Any, **options: Any) -> None:
        workarounds.start_tasks_lazily()
        await super()._process_messages(*arguments, **options)

    def _register_child(
        self, parent: DOMNode, child: Widget, before: int | None, after: int | None
    ) -> None:
        # A blinking cursor is the one thing that Textual's own widgets send when idle.
        if blink := child._reactives.get("cursor_blink"):
            child.set_reactive(blink, False)
        super()._register_child(parent, child, before, after)

    def _handle_exception(self, error: Exception) -> None:
        # Textual would print every frame's locals, hidden hands among them.
        self._return_code = 1
        if self._exception is None:
            self._exception = error
            self._exception_event.set()
            cause = error.error if isinstance(error, WorkerFailed) else error
            if self.terminal:
                log_crash(logger, "A screen", cause)
            else:
                self._exit_renderables.append(Text(describe_crash(cause, with_messages=True)))
        self._close_messages_no_wait()

    def _print_error_renderables(self) -> None:
        # A parting message, as in `exit(message=...)`, is for the player and not for the host.
        if self.terminal is None:
            super()._print_error_renderables()
            return
        with self.console.capture() as capture:
            for renderable in self._exit_renderables:
                self.console.print(renderable, markup=False, soft_wrap=True)
        self._exit_renderables.clear()
        self.terminal.write(Text.from_ansi(capture.get()).plain.replace("\n", "\r\n").encode())

    def clear_selection(self) -> None:
        """Nothing: there never is one, and an input asks with every letter."""

    def _set_pointer_shape(self, shape: str) -> None:
        """Nothing: some terminals print the sequence that asks for one."""

    def open_url(self, url: str, *, new_tab: bool = True) -> None:
        """Nothing: the browser would open on the server."""

    def action_screenshot(self, filename: str | None = None, path: str | None = None) -> None:
        """Nothing: the picture would be saved on the server."""

    def _deliver_binary(self, binary: BinaryIO | TextIO, **options: Any) -> None:
        """Nothing: the file would be saved on the server."""
        binary.close()


def _strips(update: LayoutUpdate | ChopsUpdate) -> Iterator[tuple[int, int, Strip]]:
    """Each strip of a frame, with its column and row."""
    if isinstance(update, LayoutUpdate):
        for y, row in enumerate(update.strips, update.region.y):
            x = update.region.x
            for strip in row:
                yield x, y, strip
                x += strip.cell_length
        return
    for y, left, right in update.spans:
        for end, (x, chop) in zip(update.chop_ends[y], update.chops[y].items(), strict=False):
            if chop is not None and x < right and end > left:
                yield x, y, chop


class Painted(Widget):
    """It can paint itself, which costs far less than the compositor and its timer.

    No other widget may overlap it. It is drawn in the usual way while a notification might.
    """

    def strokes(self, place: Region, *, whole: bool) -> Iterable[Stroke]:
        """All of it, or only what has changed since it was last asked."""
        raise NotImplementedError

    def paint_soon(self) -> None:
        cast(RemoteApp, self.app).paint_soon(self)


class PaintedScreen(Screen[None]):
    """For one that is covered by `Painted` widgets, and so has no need of the compositor."""

    def _compositor_refresh(self) -> None:
        app = cast(RemoteApp, self.app)
        if self is not app.screen or not app.is_uncovered:
            super()._compositor_refresh()
            return
        self._dirty_widgets.clear()
        self._compositor._dirty_regions.clear()
        for widget in self._compositor.visible_widgets:
            if isinstance(widget, Painted):
                app.paint_soon(widget, whole=True)
