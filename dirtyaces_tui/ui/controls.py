"""What each key and click does. There are no modes: the input line always has the letters."""

from __future__ import annotations

from typing import Protocol

from dirtyaces_tui.engine.public.phrases import words
from dirtyaces_tui.table.codes import is_code_shaped
from dirtyaces_tui.table.views import Reply, Tab, links_page
from dirtyaces_tui.ui.drawing.layout import ScreenLayout
from dirtyaces_tui.ui.model.completion import complete
from dirtyaces_tui.ui.model.draft import Draft
from dirtyaces_tui.ui.model.screen_state import Message, Page, ScreenState
from dirtyaces_tui.ui.rows import ClickTarget

_STEPS = {"up": -1, "down": 1, "left": -1, "right": 1, "shift+tab": -1, "tab": 1}
_WHEEL = {"wheel_up": -3, "wheel_down": 3}
_ALWAYS = {"up", "down", "tab", "shift+tab", "enter", "escape", "pageup", "pagedown", "ctrl+home"}
_FUNCTION_KEYS = ("f1", "f2", "f3", "f4", "f5", "f6")
_ALWAYS |= {"ctrl+end", *_FUNCTION_KEYS, "ctrl+r", *_WHEEL}


class Desk(Protocol):
    """What the controls need of the screen around them."""

    line: str
    screen_layout: ScreenLayout

    def select_line(self) -> None: ...

    def carry_out(self, reply: Reply) -> None: ...


class Controls:
    def __init__(self, state: ScreenState, desk: Desk) -> None:
        self._state = state
        self._desk = desk
        self._last_sent = ""
        # While the line holds a form's text: which field's, and the speech that was set aside.
        self._editing: tuple[Draft, str] | None = None
        self._set_aside = ""

    @property
    def is_editing(self) -> bool:
        return self._editing is not None

    def wants(self, key: str) -> bool:
        """Any other key goes to the input line."""
        if key in _ALWAYS:
            return True
        is_free = not self._desk.line and not self._editing
        return is_free and (key in ("left", "right") or (key == "space" and bool(self._state.form)))

    async def press(self, key: str) -> None:
        state = self._state
        if key != "enter":
            state.message, state.confirming = None, ""
        if key in _FUNCTION_KEYS:
            await self._function_key(key)
        elif key == "ctrl+r":
            self._desk.line = self._desk.line or self._last_sent
        elif key == "enter":
            await self._enter()
        elif key == "escape":
            await self._escape()
        elif key == "tab" and self._desk.line.startswith("/") and not self._editing:
            found = await complete(state.visit, state.view, self._desk.line)
            self._desk.line = found.line(self._desk.line)
        elif (key not in _STEPS and key != "space") or state.page:
            await self._scroll(key)
        else:
            await self._step(key)
        await self.settle()

    async def click(self, target: ClickTarget) -> None:
        state, draft = self._state, self._state.draft
        kind, name, *rest = target
        if target == ("key", "ctrl+q"):
            self._desk.carry_out(await state.visit.send("/quit"))
            return
        if kind == "key":
            await self.press(name)
            return
        if kind == "send":
            await state.send(name)
            await self.settle()
            return
        if kind == "link":
            state.page = Page(links_page([name]))
            return
        item, spot = state.menu.item, draft.spot if draft else None
        is_picked = (kind == "item" and item and item.command == name) or (
            kind == "card" and spot and spot.field.value == name and not state.form
        )
        if is_picked:
            await self._act()
        else:
            state.message, state.confirming = None, ""
            if kind == "item":
                state.menu.pick(name)
            elif draft and kind == "card":
                draft.choose(name)
            elif draft:
                draft.focus(name)
                if kind == "step":
                    draft.step_value(int(rest[0]))
                elif rest:
                    draft.choose(rest[0])
            await state.refresh_draft()
        await self.settle()

    async def typed(self) -> None:
        """The line's text has changed."""
        state, line = self._state, self._desk.line
        if self._editing and line.strip() != self._editing[0].text().strip():
            self._editing[0].type(line)
            state.message = None
            await state.refresh_draft()
        elif line.startswith("/") and not self._editing:
            state.message, state.confirming = None, ""
        await self.settle()

    async def settle(self) -> None:
        """Lends the line to a form's text field, or takes it back, and keeps completion current."""
        state, desk = self._state, self._desk
        spot = state.form.spot if state.form else None
        editing = (state.form, spot.key) if state.form and spot and spot.is_typed else None
        if editing != self._editing:
            if self._editing is None:
                self._set_aside = desk.line
            self._editing = editing
            desk.line = editing[0].text() if editing else self._set_aside
            if editing:
                desk.select_line()
        is_command = desk.line.startswith("/") and not editing
        state.completion = (
            await complete(state.visit, state.view, desk.line) if is_command else None
        )

    async def _function_key(self, key: str) -> None:
        state, visit = self._state, self._state.visit
        if key == "f1" or (key == "f2" and state.view):
            tab: Tab = "keys" if key == "f1" else "sheets"
            if state.page and state.page.tab == tab:
                state.page = None
            else:
                await state.show(tab)
        elif key == "f3":
            await visit.send("/table ascii")
        elif key == "f4" and state.view:
            await state.send("/table x")
        elif key == "f5" and state.view:
            has_tabs = self._desk.screen_layout.has_tabs
            is_story = state.tab != "table" if has_tabs else state.tab == "story"
            await state.show("table" if is_story else "story")
        elif key == "f6" and state.view:
            await state.show_bookkeeping()

    async def _enter(self) -> None:
        state, line = self._state, self._desk.line.strip()
        form = state.form
        if state.visit.is_invited and not line.startswith("/quit"):
            await self._give_name(line)
        elif (
            form
            and form.spot
            and form.spot.field.shape == "number"
            and line.removeprefix("-").isdecimal()
        ):
            form.set(line)
            self._desk.line = ""
            await state.refresh_draft()
        elif line and not self._editing:
            self._desk.line, self._last_sent = "", line
            if state.view is None and not line.startswith("/") and is_code_shaped(line):
                line = f"/join {line}"
            self._desk.carry_out(await state.send(line))
        elif state.page:
            state.page = None
        else:
            await self._act()

    async def _give_name(self, name: str) -> None:
        state = self._state
        reply = await state.visit.answer_invitation(name) if name else None
        if reply and reply.ok:
            self._desk.line = ""
            await state.refresh()
        elif reply:
            state.message = Message(reply.text, "wrong")

    async def _act(self) -> None:
        state = self._state
        item, draft = state.menu.item, state.draft
        if state.confirming:
            await state.send(state.confirming)
        elif draft and draft.is_open:
            await self._send_form(draft)
        elif item is None:
            state.message = Message(words("Type to speak, or pick an action with ↑ and ↓."), "dim")
        elif state.menu.is_on_more:
            state.menu.pick(item.command)
        elif item.refusal:
            state.message = Message(item.refusal, "wrong")
        elif draft is None:
            self._desk.carry_out(await state.send(item.command))
        elif item.is_action and draft.is_quick:
            await state.send(draft.form.command)
        else:
            draft.is_open, state.message = True, None
            state.menu.pick(item.command)
            await state.refresh_draft()

    async def _send_form(self, draft: Draft) -> None:
        unfinished = [each for each in draft.spots if (each.parent or each.field).problem]
        if draft.has_typed and draft.spot not in (*unfinished, draft.spots[-1]):
            draft.step_focus(1)
            await self._state.refresh_draft()
        elif unfinished and draft.spot not in unfinished:
            draft.focus(unfinished[0].key)
            await self._state.refresh_draft()
        elif draft.form.refusal:
            self._state.message = Message(draft.form.refusal, "wrong")
        else:
            await self._state.send(draft.form.command)

    async def _escape(self) -> None:
        state = self._state
        if state.page:
            state.page = None
        elif state.scrollback.anchor:
            await state.scrollback.follow()
        elif state.form:
            await state.close_form()
        elif self._desk.line:
            self._desk.line, self._last_sent = "", self._desk.line
        elif state.view and state.view.lingering:
            await state.visit.send("/table go")

    async def _step(self, key: str) -> None:
        state, draft = self._state, self._state.draft
        if key == "space" and draft:
            draft.toggle()
        elif key in ("up", "down") and not state.form:
            state.menu.step(_STEPS[key])
        elif draft and key in ("left", "right"):
            draft.step_value(_STEPS[key])
        elif draft:
            draft.step_focus(_STEPS[key])
        await state.refresh_draft()

    async def _scroll(self, key: str) -> None:
        state, layout = self._state, self._desk.screen_layout
        story, reading = state.scrollback, layout.reading
        page = max(1, (reading.height if reading else layout.page_height) - 2)
        pages = {"pageup": -page, "pagedown": page, "up": -1, "down": 1}
        by = (pages | _WHEEL | {"ctrl+home": -(10**9), "ctrl+end": 10**9}).get(key, 0)
        if state.page:
            state.page.top = max(0, min(state.page.top, layout.page_end) + by)
        elif reading is None or not by:
            return
        elif key == "ctrl+home":
            await story.turn_to(1, reading.height, reading.draw)
        elif key == "ctrl+end":
            await story.follow()
        elif by > 0:
            await story.scroll_down(by, reading.draw)
        else:
            # On a small screen the first press only makes room, by putting the table aside.
            await story.scroll_up(0 if reading.can_grow else -by, reading.height, reading.draw)
