"""What each key and click does. There are no modes: the input line always has the letters."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from dirtyaces_tui.engine.public.phrases import words
from dirtyaces_tui.table.views import Reply, Tab, links_page
from dirtyaces_tui.ui.drawing.layout import ScreenLayout
from dirtyaces_tui.ui.model.completion import complete
from dirtyaces_tui.ui.model.composer import Composer
from dirtyaces_tui.ui.model.draft import Draft
from dirtyaces_tui.ui.model.input_text import MOST_CHARACTERS
from dirtyaces_tui.ui.model.pace import Pace
from dirtyaces_tui.ui.model.screen_state import Message, Page, ScreenState
from dirtyaces_tui.ui.rows import ClickTarget

_STEPS = {"up": -1, "down": 1, "left": -1, "right": 1, "shift+tab": -1, "tab": 1}
_WHEEL = {"wheel_up": -3, "wheel_down": 3}
_ALWAYS = {"up", "down", "tab", "shift+tab", "enter", "escape", "pageup", "pagedown", "ctrl+home"}
_FUNCTION_KEYS = ("f1", "f2", "f3", "f5", "f6")
_ALWAYS |= {"ctrl+end", *_FUNCTION_KEYS, "ctrl+r", "shift+enter", *_WHEEL}
_NO_ROOM = words(f"The input holds {MOST_CHARACTERS:,} characters at most, so that was left out.")


class Desk(Protocol):
    """What the controls need of the screen around them."""

    screen_layout: ScreenLayout

    def carry_out(self, reply: Reply) -> None: ...


class Controls:
    def __init__(self, state: ScreenState, desk: Desk, clock: Callable[[], float]) -> None:
        self._state = state
        self._desk = desk
        self.composer = Composer(state, clock)
        self.pace = Pace()
        self._input = self.composer.input

    @property
    def is_editing(self) -> bool:
        return self.composer.field is not None

    @property
    def aim(self) -> object:
        """Changes whenever what Enter would do does."""
        state = self._state
        if self._input.text and not self.is_editing:
            return self.composer.is_placed
        item, draft = state.menu.item, state.draft
        return (
            state.page is not None,
            state.confirming,
            item and (item.command, item.question),
            draft and (draft.is_open, draft.form.command),
        )

    def wants(self, key: str) -> bool:
        """Any other key is for `edit`."""
        if key in _ALWAYS:
            return True
        is_free = not self._input.text and not self.is_editing
        return is_free and (key in ("left", "right") or (key == "space" and bool(self._state.form)))

    def edit(self, key: str, typed: str) -> bool:
        """Puts `typed` in, or else obeys an editing key. Returns whether to follow it up."""
        self.composer.touch(self.pace.pressed_at, typed)
        if not typed:
            self._input.edit(key)
        elif not self._input.insert(typed):
            self._state.message = Message(_NO_ROOM, "wrong")
            return True
        text = self._input.text
        is_completed = text.startswith("/") or "@" in text or self._state.completion is not None
        return self.is_editing or is_completed

    async def press(self, key: str) -> None:
        state = self._state
        if key != "enter":
            state.message, state.confirming = None, ""
        if key in _FUNCTION_KEYS:
            await self._function_key(key)
        elif key == "ctrl+r":
            self.composer.touch(self.pace.pressed_at)
            self._input.recall()
            await self.follow_edit()
        elif key == "shift+enter":
            self.edit(key, "\n")
            await self.follow_edit()
        elif key in ("up", "down") and self._input.step_row(_STEPS[key]):
            self.composer.touch(self.pace.pressed_at)
        elif key == "enter":
            await self._enter()
        elif key == "escape":
            await self._escape()
        elif key == "tab" and state.completion:
            self.composer.touch(self.pace.pressed_at)
            self._input.complete(state.completion.line(self._input.before_cursor))
        elif (key not in _STEPS and key != "space") or state.page:
            await self._scroll(key)
        else:
            await self._step(key)
            self.pace.steer()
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
            if self._is_meant():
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
            self.pace.steer()
        await self.settle()

    async def follow_edit(self) -> None:
        """The input's text has changed."""
        state, line, field = self._state, self._input.text, self.composer.field
        is_full = state.message is not None and state.message.text is _NO_ROOM
        if field and line.strip() != field[0].text().strip():
            field[0].type(line)
            state.message = None
            await state.refresh_draft()
            self.pace.steer()
        elif line.startswith("/") and not (field or is_full):
            state.message, state.confirming = None, ""
        await self.settle()

    async def settle(self, *, by_hand: bool = True) -> None:
        """Keeps the input's use and its completion current."""
        state = self._state
        self.composer.follow(by_hand=by_hand)
        typed = "" if self.is_editing else self._input.before_cursor
        state.completion = await complete(state.visit, state.view, typed)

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
        elif key == "f5" and state.view:
            has_tabs = self._desk.screen_layout.has_tabs
            is_story = state.tab != "table" if has_tabs else state.tab == "story"
            await state.show("table" if is_story else "story")
        elif key == "f6" and state.view:
            wanted = "off" if state.scrollback.shows_bookkeeping else "on"
            await state.send(f"/table bookkeeping {wanted}")

    async def _enter(self) -> None:
        state, line = self._state, self._input.text.strip()
        form = state.form
        is_typed = bool(line) and not (self.is_editing or self.composer.is_placed)
        if not self.composer.is_placed and self._input.break_at_backslash():
            await self.follow_edit()
        elif not (is_typed or self._is_meant()):
            return
        elif state.visit.is_invited and not line.startswith("/quit"):
            await self._give_name(line)
        elif (
            form
            and form.spot
            and form.spot.field.shape == "number"
            and line.removeprefix("-").isdecimal()
        ):
            form.set(line)
            self._input.show("")
            await state.refresh_draft()
        elif line and not self.is_editing:
            await self._send_line()
        elif self._input.text and not self.is_editing:
            self.composer.clear()
        elif state.page:
            state.page = None
        else:
            await self._act()
            if not state.confirming:
                self.pace.go_on()

    def _is_meant(self) -> bool:
        """Whether a press is to act on something that was not just typed. If not, it says why."""
        state = self._state
        doubt = self.pace.doubt if state.view else ()
        if doubt and state.message is None:
            state.message = Message(doubt, "dim")
        return not doubt

    async def _send_line(self) -> None:
        state, composer = self._state, self.composer
        if warning := composer.take_warning():
            state.message = Message(warning, "alert")
            return
        typed, form = self._input.text, state.form
        reply = await self._send(composer.take())
        has_opened_form = state.form not in (form, None)
        if not (reply.ok or reply.confirmable or has_opened_form):
            composer.place(typed, is_returned=True)

    async def _send(self, line: str) -> Reply:
        reply = await self._state.send(line)
        if reply.request == "fill":
            self._state.message = Message(words("Mend it, and Enter sends it. Esc leaves it be."))
            self.composer.place(reply.line)
        self._desk.carry_out(reply)
        return reply

    async def _give_name(self, name: str) -> None:
        state = self._state
        reply = await state.visit.answer_invitation(name) if name else None
        if reply and reply.ok:
            self._input.show("")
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
        elif item.begins_line:
            self.composer.place(item.command)
            state.menu.forget()
            await state.refresh()
        elif draft is None:
            await self._send(item.command)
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
        elif self._input.text:
            self.composer.clear()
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
        elif draft and key == "tab" and draft.words_are_next:
            draft.open_at_words()
            state.menu.pick(draft.command)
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
