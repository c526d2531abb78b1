"""Where a typed line will go, and in whose voice, so that the input can say so beforehand."""

from __future__ import annotations

from typing import NamedTuple

from dirtyaces_tui.engine.public.phrases import Phrase
from dirtyaces_tui.engine.public.tokens import quoted
from dirtyaces_tui.table.access import SeatAccess
from dirtyaces_tui.table.slashes import command_in
from dirtyaces_tui.table.views import TableView

WHISPERS = ("whisper", "w", "tell", "msg")
_ASIDES = {**dict.fromkeys(WHISPERS, "Whisper"), "ooc": "OOC", "note": "Note"}


class Question(NamedTuple):
    """One whose only choice is text, so that a line with no slash can answer it."""

    action: str
    field: str
    prompt: Phrase

    def answered(self, text: str) -> str:
        return f"/{self.action} {self.field}={quoted(text)}"


class Audience(NamedTuple):
    """With no label, it is a command or the person's own speech."""

    label: str = ""
    is_aside: bool = False


async def open_question(visit: SeatAccess, view: TableView | None) -> Question | None:
    """An awaited action counts as one, while it is what the seat is steered to."""
    if view is None or view.paused:
        return None
    advised = view.game.advice.action if view.game.advice else ""
    for action in view.game.actions:
        is_asked = action.prompt is not None or (action.awaited and action.name == advised)
        if is_asked and action.asks_for_words and action.refusal is None:
            form = await visit.form(f"/{action.name}", {})
            choices = [each for each in form.fields if not each.forced] if form else []
            if [each.shape for each in choices] == ["text"]:
                return Question(action.name, choices[0].name, action.prompt or ())
    return None


def audience_of(visit: SeatAccess, view: TableView | None, line: str, answers: bool) -> Audience:
    if view is None:
        return Audience()
    command = command_in(line, visit) if line else None
    if command in _ASIDES:
        # "/w" may be on its way to being "/who".
        return Audience(_ASIDES[command], True) if " " in line.lstrip() else Audience()
    if command is None and answers:
        return Audience("Answer", True)
    if command is None and view.game.you is None and not view.voice:
        return Audience(_ASIDES["ooc"], True)
    return Audience(view.voice if command in (None, "say", "me") else "")
