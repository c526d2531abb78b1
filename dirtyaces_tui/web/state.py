"""What one person's page is showing: the screen's state, as buttons and fields change it."""

from __future__ import annotations

import json
from typing import Literal, assert_never

from dirtyaces_tui.engine.public.phrases import paragraph, words
from dirtyaces_tui.english import counted
from dirtyaces_tui.language.name_index import EDITED, Declared
from dirtyaces_tui.language.source import Source
from dirtyaces_tui.table.access import SeatAccess
from dirtyaces_tui.table.codes import is_code_shaped
from dirtyaces_tui.table.slashes import command_in
from dirtyaces_tui.table.views import Reply, Tab
from dirtyaces_tui.ui.model.draft import Draft
from dirtyaces_tui.ui.model.screen_state import Message, Page, ScreenState

# What is laid over the table that is not paragraphs.
Overlay = Literal["", "menu", "invite", "files", "editor"]
FieldVerb = Literal["choose", "step", "type"]
X_CARD = "/table x"
MOVED_ON = Message(words("The table has moved on, so that was not sent. Look again."), "alert")
_MOST_MISTAKES, _MOST_NAMES = 10, 30
_HELP = (
    "Type in the box at the foot to speak. Shift+Enter, or a phone's Enter, starts a new line.",
    "What you can do is on the buttons above it. Pick one, and the filled button does it.",
    "The X-card pauses play, and nobody is told who asked.",
    "A line that begins with / is a command.",
)


class PageState(ScreenState):
    def __init__(self, visit: SeatAccess) -> None:
        super().__init__(visit)
        self.overlay: Overlay = ""
        # What the editor opened on, and what it has to say of the text since.
        self.source = ""
        self.report: list[str] = []
        # The part of a name that stands before the editor's cursor, and what it could become.
        self.names: tuple[str, list[Declared]] = ("", [])
        # The start of the line that is being typed, where that changes what is shown.
        self.typed = ""
        # The browser's own, for someone who has chosen none.
        self.zone = ""
        # One that was begun under the menu stays there, so that nothing moves as they type.
        self._inline: Draft | None = None

    @property
    def needs_name(self) -> bool:
        return self.visit.is_invited or not self.visit.name

    @property
    def code(self) -> str:
        return self.view.link.rpartition("#")[2] if self.view else ""

    @property
    def shown_draft(self) -> Draft | None:
        """A question's form is shown unasked, and so is one that is only a pick or two."""
        item, draft = self.menu.item, self.draft
        if draft is None or draft.is_open:
            return draft
        if item is None or not item.is_action:
            return None
        return draft if draft.is_quick or item.question or draft is self._inline else None

    async def give_name(self, name: str) -> None:
        if not name.strip():
            return
        if self.visit.is_invited:
            reply = await self.visit.answer_invitation(name)
        else:
            reply = await self.visit.send(f"/nick {name}")
        await self.refresh()
        self.message = None if reply.ok else Message(reply.text, "wrong")
        if reply.ok and reply.text and self.view:
            self.message = Message(reply.text)

    async def send(self, line: str) -> Reply:
        if self.view is None and command_in(line, self.visit) is None and is_code_shaped(line):
            line = f"/join {line}"
        reply = await super().send(line)
        if reply.ok or reply.page or self.form:
            self.overlay = ""
        if reply.confirmable:
            self.confirming, self.message = f"{line} !", Message(reply.text, "alert")
        elif reply.request == "invite" or reply.request == "files":
            self.overlay, self.page = reply.request, None
        elif reply.request == "edit":
            self.overlay, self.source, self.report = "editor", reply.data["source"], []
            self.names = "", []
        elif reply.request == "fill":
            self.message = Message(words("Mend it, and send it again."))
        elif reply.request == "bookkeeping":
            self.message = None
        return reply

    async def show(self, tab: Tab) -> None:
        self.overlay = ""
        if tab == "keys":
            guide = [paragraph("prose", each) for each in _HELP]
            commands = await self.visit.send("/table help" if self.view else "/help")
            self.page = Page([paragraph("title", "This page"), *guide, *commands.page], tab=tab)
        else:
            await super().show(tab)

    async def pick(self, command: str) -> str:
        """Returns a line to be sent now, for one of the table's own commands that asks nothing.

        A move is only picked, so that what it would do can be read first.
        """
        self.message, self.confirming = None, ""
        if not any(each.command == command for each in self.menu.all_items):
            self.message = MOVED_ON
            return ""
        if self.form:
            await self.close_form()
        self.menu.pick(command)
        await self.refresh_draft()
        item, draft = self.menu.item, self.draft
        if item is None or self.menu.is_on_more:
            return ""
        if item.refusal:
            self.message = Message(item.refusal, "wrong")
        elif draft is None:
            self.menu.forget()
            await self.refresh()
            return item.command
        elif self.shown_draft is None:
            draft.is_open = True
            await self.refresh_draft()
        return ""

    async def fill_in(self, command: str, key: str, verb: FieldVerb, value: str) -> None:
        """Nothing comes of it if the form or the field has gone."""
        draft = self.shown_draft
        if draft is None or draft.command != command or key not in [s.key for s in draft.spots]:
            return
        self.message, self.confirming = None, ""
        if self.menu.item and self.menu.item.command == command:
            self.menu.pick(command)
        # Only in an open draft can every field have the cursor.
        was_open, draft.is_open = draft.is_open, True
        draft.focus(key)
        match verb:
            case "choose":
                draft.choose(value)
            case "step":
                if draft.spot and draft.spot.field.shape == "number":
                    draft.step_value(-1 if value == "-1" else 1)
            case "type":
                draft.type(value)
            case _:
                assert_never(verb)
        draft.is_open, self._inline = was_open, None if was_open else draft
        await self.refresh_draft()

    async def refresh_draft(self) -> None:
        """Words outlast a pause, or a question that cuts in."""
        if self.draft and self.draft is self._inline and self.draft.has_words:
            self._unsent[self.draft.command] = self.draft
        await super().refresh_draft()

    def line_to_submit(self, command: str, seen: str) -> str:
        """`seen` is what the button stood for. Only their own edits may have changed it."""
        draft = self.shown_draft
        is_as_seen = draft is not None and (seen == draft.form.command or bool(draft.given))
        if draft is None or draft.command != command or not is_as_seen:
            self.message = MOVED_ON
        elif draft.form.refusal:
            self.message = Message(draft.form.refusal, "wrong")
        else:
            return draft.form.command
        return ""

    async def check_rule(self, text: str, cursor: int) -> None:
        """For the editor: its mistakes, and the names that could stand at its cursor."""
        mistakes = await self.visit.mistakes_in(text)
        found = [f"{each.place}: {each.message} {each.fix}" for each in mistakes]
        summary = f"{counted(len(found), 'mistake')}." if found else "No mistakes."
        self.report, self.names = [summary, *found[:_MOST_MISTAKES]], ("", [])
        index, cursor = await self.visit.names_in(text), min(cursor, len(text))
        if meant := index.meanings(source := Source(EDITED, text), cursor):
            self.report.append(f"{meant[0].heading}\n{meant[0].summary}")
            return
        start, names = index.completions(source, cursor)
        if start < cursor or text[:cursor].endswith("."):
            self.names = text[start:cursor], list(names.values())[:_MOST_NAMES]

    def kept_form(self) -> str:
        """For the browser to keep, and to give back when it connects again."""
        draft = self.shown_draft
        if draft is None or not (draft.is_open or draft.given):
            return ""
        return json.dumps([self.code, draft.command, draft.is_open, draft.given])

    async def restore_form(self, kept: object) -> None:
        match kept:
            case [self.code, str(command), bool(is_open), dict(given)]:
                if not any(each.command == command for each in self.menu.all_items):
                    return
                self.menu.pick(command)
                await self.refresh_draft()
                if self.draft and all(isinstance(each, str) for each in given.values()):
                    self.draft.given, self.draft.is_open = given, is_open
                    self.draft.has_words = any(each.is_typed for each in self.draft.spots)
                    self._inline = None if is_open else self.draft
                    await self.refresh_draft()
