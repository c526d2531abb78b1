"""One person's screen: it feeds keys to the controls, and draws what comes of them."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from textual.app import ComposeResult
from textual.containers import Horizontal

from dirtyaces_tui.engine.public.phrases import plain, words
from dirtyaces_tui.english import titled
from dirtyaces_tui.table.access import SeatAccess
from dirtyaces_tui.table.views import Reply, rejoin_advice
from dirtyaces_tui.ui.canvas import Canvas
from dirtyaces_tui.ui.controls import Controls
from dirtyaces_tui.ui.drawing.cache import Holder
from dirtyaces_tui.ui.drawing.layout import ScreenLayout, draw
from dirtyaces_tui.ui.editor import Editor
from dirtyaces_tui.ui.input_line import InputLine
from dirtyaces_tui.ui.model.screen_state import Message, ScreenState
from dirtyaces_tui.ui.remote.app import PaintedScreen, RemoteApp
from dirtyaces_tui.ui.rows import ClickTarget, Pane, say
from dirtyaces_tui.ui.terminal.colour import ColourDepth
from dirtyaces_tui.ui.terminal.device import Terminal
from dirtyaces_tui.ui.theme import THEMES, Look

_AGAIN_TO_QUIT = Message(words("Press Ctrl+C again to disconnect. Your seat is kept."))
_PROMPT, _PEN = (say(sign, "bold accent") for sign in (" >", " ✎"))


class TableApp(RemoteApp):
    TITLE = "Dirty Aces TUI"
    CSS = """
    Screen { overflow: hidden; }
    #main { height: 1fr; }
    Horizontal, #footer { height: 1; }
    #sign { width: 3; }
    InputLine, InputLine:focus {
        width: 1fr; background: $background; background-tint: transparent;
    }
    InputLine > .input--placeholder { color: $foreground 55%; }
    """

    def __init__(
        self, visit: SeatAccess, terminal: Terminal | None = None, opens: str = ""
    ) -> None:
        """`opens` is a command whose form the lobby starts on."""
        super().__init__(terminal)
        self.state = ScreenState(visit)
        self.screen_layout = ScreenLayout([])
        self._shares = Holder()
        self._controls = Controls(self.state, self)
        self._main, self._sign, self._footer = (
            Canvas(id, self._click) for id in ("main", "sign", "footer")
        )
        self._line = InputLine(self._take_key, self._line_changed)
        self._busy = asyncio.Lock()
        self._opens = opens
        self._own_depth: ColourDepth | None = None
        self._drafts: dict[str, str] = {}
        self.start_in(THEMES[visit.preferences.theme], THEMES.values())

    @property
    def line(self) -> str:
        return self._line.value

    @line.setter
    def line(self, text: str) -> None:
        self._line.value, self._line.cursor_position = text, len(text)

    def select_line(self) -> None:
        self._line.select_all()

    def carry_out(self, reply: Reply) -> None:
        if reply.request == "quit":
            # The screen is about to vanish, and with it a guest's only way back.
            line = self.state.visit.rejoin_line if self.state.view else ""
            self.exit(message=plain(rejoin_advice(line)) if line else None)
        elif reply.request == "edit":
            self._edit(reply.data["source"])

    def get_default_screen(self) -> PaintedScreen:
        return PaintedScreen(id="_default")

    def compose(self) -> ComposeResult:
        yield self._main
        yield Horizontal(self._sign, self._line)
        yield self._footer

    async def on_mount(self) -> None:
        self._own_depth = self.colour_depth
        async with self._updating():
            await self.state.refresh()
            if self._opens:
                self.state.menu.pick(self._opens)
                await self.state.open_form(self._opens)
        self.run_worker(self._follow())

    def on_resize(self) -> None:
        if self._own_depth:
            self.call_later(self._draw)

    async def _line_changed(self) -> None:
        state = self.state
        state.visit.is_typing = bool(self.line)
        if self._controls.is_editing or state.completion or self.line.startswith("/"):
            async with self._updating():
                await self._controls.typed()

    async def action_quit(self) -> None:
        self.carry_out(await self.state.visit.send("/quit"))

    async def _follow(self) -> None:
        state = self.state
        while True:
            await state.visit.changed.wait()
            async with self._updating():
                if state.visit.changed.is_set():
                    if await state.refresh() and state.visit.preferences.bell:
                        self.bell()
                    await self._controls.settle()

    async def _take_key(self, key: str) -> bool:
        if key == "ctrl+l":
            self.repaint()
        elif key == "ctrl+c" or (key == "ctrl+d" and not self.line):
            await self._interrupt()
        elif self._controls.wants(key):
            async with self._updating():
                # The line's last letters may not have been looked at yet.
                if self._controls.is_editing:
                    await self._controls.typed()
                await self._controls.press(key)
        else:
            return False
        return True

    async def _interrupt(self) -> None:
        if self.state.message is _AGAIN_TO_QUIT:
            await self.action_quit()
        async with self._updating():
            self.line, self.state.message = "", _AGAIN_TO_QUIT

    async def _click(self, target: ClickTarget) -> None:
        async with self._updating():
            await self._controls.click(target)

    @asynccontextmanager
    async def _updating(self) -> AsyncIterator[None]:
        """Keys and news from the table take turns, and each ends with the screen drawn."""
        async with self._busy:
            yield
            state = self.state
            if state.is_called and state.visit.preferences.bell:
                self.bell()
            state.is_called = False
            self._draw()
            story, reading = state.scrollback, self.screen_layout.reading
            if story.is_opening and reading:
                await story.turn_to(story.missed.start, reading.height, reading.draw)
                self._draw()

    def _look(self) -> Look:
        wanted = self.state.visit.preferences
        depth = self._own_depth if wanted.colours == "auto" else ColourDepth(wanted.colours)
        if depth and depth != self.colour_depth:
            self.colour_depth = depth
        if self.theme != THEMES[wanted.theme].name:
            self.theme = THEMES[wanted.theme].name
        return Look(wanted.theme, self.colour_depth, wanted.ascii)

    def _draw(self) -> None:
        state, look, is_editing = self.state, self._look(), self._controls.is_editing
        width, height = self.size
        with self._shares:
            self.screen_layout = draw(state, width, height, look.is_rich, is_editing)
        state.scrollback.head = self.screen_layout.story_head
        state.scrollback.has_news &= self.screen_layout.reading is None
        self._main.show(self.screen_layout.panes, look)
        self._sign.show([Pane(0, 0, 3, [_PEN if is_editing else _PROMPT])], look)
        self._footer.show([Pane(0, 0, width, [self.screen_layout.footer])], look)
        if is_editing and state.form and state.form.spot:
            placeholder = titled(state.form.spot.field.name)
        elif state.visit.is_invited:
            placeholder = "Your name"
        else:
            placeholder = (
                "Type to speak, or / for commands" if state.view else "Type / for commands"
            )
        self._line.placeholder = placeholder
        self.paint_now()

    def _edit(self, source: str) -> None:
        async def closed(result: tuple[str, Reply | None] | None) -> None:
            text, reply = result or (source, None)
            self._drafts[source] = text
            if reply:
                del self._drafts[source]
                async with self._updating():
                    self.state.message = Message(reply.text)

        self.push_screen(
            Editor(self.state.visit, self._drafts.get(source, source), self._look()), closed
        )
