"""What the input is being used for: speech or a command, an answer, or a field of a form.

That can change under someone's hands, and what they typed for one use must not go to another.
"""

from __future__ import annotations

import math
from collections.abc import Callable

from dirtyaces_tui.engine.public.phrases import Phrase, words
from dirtyaces_tui.table.codes import is_code_shaped
from dirtyaces_tui.table.slashes import command_in
from dirtyaces_tui.ui.model.audience import Audience, Question, audience_of
from dirtyaces_tui.ui.model.draft import Draft
from dirtyaces_tui.ui.model.input_text import InputText
from dirtyaces_tui.ui.model.pace import SEEING_SECONDS
from dirtyaces_tui.ui.model.screen_state import ScreenState

_FORM_CLOSED = words("The form closed as you typed. Enter again says this aloud.")
_QUESTION_CLOSED = words("That question is no longer open. Enter again says this aloud.")
_QUESTION_CAME = words("A question came as you began. Enter again answers it; /say speaks.")


class Composer:
    def __init__(self, state: ScreenState, clock: Callable[[], float]) -> None:
        self._state, self._clock = state, clock
        self.input = InputText()
        # While the input holds a form's text: which field's, and the line that was set aside.
        self.field: tuple[Draft, str] | None = None
        self._set_aside = ""
        # When the screen put the text there, if it has not been touched since.
        self._placed_at: float | None = None
        self._is_returned = False
        # The question that is open and since when, and the one that this line was begun for.
        self._question: Question | None = None
        self._asked_at = -math.inf
        self._answering: Question | None = None
        # Said once, in place of sending plain words.
        self._warning: Phrase = ()

    @property
    def is_placed(self) -> bool:
        return self._placed_at is not None

    @property
    def has_prose(self) -> bool:
        """From the second word, so that a key struck by mistake does not change the footer."""
        text = self.input.text
        return self._state.view is not None and " " in text and not text.startswith("/")

    @property
    def audience(self) -> Audience:
        state, text = self._state, self.input.text
        if self.field:
            return Audience()
        answers = self._question is not None and (not text or self._answering == self._question)
        return audience_of(state.visit, state.view, text, answers)

    @property
    def placeholder(self) -> str:
        state = self._state
        if self.field and state.form and state.form.spot:
            return state.form.spot.field.heading
        if state.visit.is_invited:
            return "Your name"
        if self._question:
            return "Type your answer. /say speaks"
        return "Type to speak, or / for commands" if state.view else "Type / for commands"

    def place(self, text: str, *, is_returned: bool = False) -> None:
        """Puts a line there to be finished or, if it was refused, to be mended."""
        if self.field:
            self.input.keep(text)
            return
        self.input.replace(text)
        self._placed_at, self._is_returned = self._clock(), is_returned
        if not is_returned:
            self._answering = None

    def clear(self) -> None:
        self.input.replace("")
        self._placed_at, self._warning = None, ()

    def touch(self, at: float, typed: str = "") -> None:
        """Comes before any edit. `typed` is what is about to be put in."""
        if typed and self._is_returned and self._placed_at is not None:
            is_unseen = at < self._placed_at + SEEING_SECONDS
            if is_unseen or typed.startswith("/"):
                self.clear()
        self._placed_at = None
        if not (self.input.text or self.field):
            self._answering = self._question if at >= self._asked_at else None
            if self._answering and at < self._asked_at + SEEING_SECONDS:
                self._warning = _QUESTION_CAME

    def take_warning(self) -> Phrase:
        """Why this line should be looked at before it is sent. It is given only once."""
        warning = self._warning
        if self._answering and self._answering != self._question:
            warning, self._answering = _QUESTION_CLOSED, None
        self._warning = ()
        if not warning or command_in(self.input.text, self._state.visit) is not None:
            return ()
        self._placed_at, self._is_returned = self._clock(), False
        return warning

    def take(self) -> str:
        """Empties the input, and returns the line for the table."""
        state, line = self._state, self.input.text.strip()
        self.clear()
        if command_in(line, state.visit) is not None:
            return line
        if state.view is None and is_code_shaped(line):
            return f"/join {line}"
        return self._answering.answered(line) if self._answering else line

    def follow(self, *, by_hand: bool) -> None:
        """Notes the open question, and lends the input to a form's field or takes it back."""
        state = self._state
        if state.question != self._question:
            self._question, self._asked_at = state.question, self._clock()
        spot = state.form.spot if state.form else None
        field = (state.form, spot.key) if state.form and spot and spot.is_typed else None
        if field == self.field:
            return
        if self.field is None:
            self._set_aside = self.input.text
        else:
            self.input.keep(self.input.text)
            if field is None and self.field[0].has_typed and not by_hand:
                self._warning = _FORM_CLOSED
        self.field, self._is_returned = field, False
        self.input.show(field[0].text() if field else self._set_aside, selected=bool(field))
        self._placed_at = None if field or not self._set_aside else self._clock()
