"""What each seat can do just now, and who the table is waiting for."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from typing import Any, Self

from dirtyaces_tui.engine.commands import usage, write_command
from dirtyaces_tui.engine.errors import Fault
from dirtyaces_tui.engine.forms import Move, Opening
from dirtyaces_tui.engine.game import Game
from dirtyaces_tui.engine.memory import Memory
from dirtyaces_tui.engine.openings import SKIP
from dirtyaces_tui.engine.phrases import Phrase, plain, words
from dirtyaces_tui.engine.pieces import Seat
from dirtyaces_tui.engine.previews import preview
from dirtyaces_tui.engine.run import Run
from dirtyaces_tui.engine.search import Search, is_possible
from dirtyaces_tui.engine.state import Frame
from dirtyaces_tui.engine.views import ActionView, FormView
from dirtyaces_tui.language import limits

_EXAMPLES = 5
# Picks come again, but typing does not, and would only fill the memory.
_LETTERS_REMEMBERED = 40
_FAULTY = words("The rules have a fault here.")


class Menus:
    """For one state. Faults in forms are gathered, since a screen must be drawn regardless."""

    def __init__(self, game: Game, awaited: list[Seat] | None = None) -> None:
        self._game = game
        self._awaited = awaited
        self.faults: list[Fault] = []
        # However many actions and panels a file has, looking at a state is bounded.
        self._fuel = limits.STEPS_TO_LOOK
        self._last: Run | None = None
        self._memory = self._inherited_memory()

    def _inherited_memory(self) -> Memory | None:
        return self._game.memory()

    def afresh(self) -> Self:
        """For the same state, with a budget and faults of its own."""
        self.awaited()
        other = copy(self)
        other.faults, other._fuel, other._last = [], limits.STEPS_TO_LOOK, None
        return other

    def reading_as(self, seat: Seat | None) -> Run:
        if self._last:
            self._fuel -= min(limits.STEPS, max(0, self._fuel)) - self._last.fuel
        run = self._last = self._game.reading_as(seat)
        run.fuel, run.faults = min(limits.STEPS, max(0, self._fuel)), self.faults
        run.memory = self._memory
        return run

    def awaited(self) -> list[Seat]:
        if self._awaited is None:
            seats, openings = self._game.state.seats, self._game.openings
            self._awaited = [seat for seat in seats if any(map(self._is_owed, openings(seat)))]
        return self._awaited

    def actions(self, seat: Seat) -> tuple[ActionView, ...]:
        run, openings, found = self.reading_as(seat), self._game.openings(seat), []
        awaited = sum([self._is_owed(opening) for opening in openings if opening.awaited])
        for opening in openings:
            # Scoring tries every choice, and the only one awaited comes first whatever it scores.
            is_scored = awaited > 1 or not opening.awaited
            key = ("action", opening.form, seat, is_scored)
            found.append(run.recall(key, self._action, {"opening": opening, "scored": is_scored}))
        return tuple(found)

    def form(self, seat: Seat, name: str, given: Mapping[str, str]) -> FormView | None:
        """As far as it is filled in. None if it is not open."""
        opening = next((each for each in self._game.openings(seat) if each.name == name), None)
        if opening is None:
            return None
        run, key = self.reading_as(seat), ("form", opening.form, seat, *given.items())
        if sum(map(len, given.values())) > _LETTERS_REMEMBERED:
            return preview(run, opening, given)
        return run.recall(key, lambda run, _: preview(run, opening, given), {})

    def moves(self, seat: Seat) -> list[dict[str, Any]]:
        """For scripts: each action that is open, best first, with commands that it would accept."""
        scored: list[tuple[int, dict[str, Any]]] = []
        for opening in self._game.openings(seat):
            try:
                run = self.reading_as(seat)
                found = Search(run, opening).scored(vary_all=True)[:_EXAMPLES]
                examples = [write_command(self.reading_as(seat), each.move) for each in found]
            except Fault as fault:
                self.faults.append(fault)
                found, examples = [], []
            if found or opening.question:
                entry = {"action": opening.name, "awaited": opening.awaited}
                entry |= {"examples": list(dict.fromkeys(examples)), "usage": usage(opening.form)}
                if opening.question:
                    entry["question"] = plain(self._prompt(opening))
                scored.append((found[0].score if found else 0, entry))
            if opening.form.routine.skippable:
                skip = write_command(run, Move(opening, None))
                scored.append((0, {"action": SKIP, "awaited": True, "examples": [skip]}))
        scored.sort(key=lambda pair: (-pair[0], not pair[1]["awaited"]))
        return [entry | {"score": score} for score, entry in scored]

    def _is_owed(self, opening: Opening) -> bool:
        try:
            return opening.question is not None or (
                opening.awaited and is_possible(self.reading_as(opening.seat), opening)
            )
        except Fault as fault:
            self.faults.append(fault)
            return False

    def _action(self, outer: Run, frame: Frame) -> ActionView:
        """Each has a run of its own, so that one cannot spend the steps of the next."""
        opening: Opening = frame["opening"]
        run = self.reading_as(opening.seat)
        routine, refusal, score = opening.form.routine, None, 0
        try:
            search = Search(run, opening)
            if search.scored() if frame["scored"] else search.any():
                score = search.found[0].score
            elif not search.gave_up:
                refusal = search.refusal().why
        except Fault as fault:
            outer.survive(fault)
            refusal = _FAULTY
        outer.sources |= run.sources
        outer.survived += run.survived
        prompt = self._prompt(opening) if opening.question else None
        return ActionView(
            *(routine.name, routine.help, usage(opening.form), refusal, opening.awaited),
            *(routine.anytime, prompt, routine.skippable, score),
        )

    def _prompt(self, opening: Opening) -> Phrase:
        run = self.reading_as(opening.seat)
        try:
            return words(opening.form.prompt(run, opening.frame(run)))
        except Fault as fault:
            self.faults.append(fault)
            return _FAULTY
