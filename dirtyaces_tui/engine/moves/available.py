"""Which actions and questions are open to a seat, before any form is looked at."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dirtyaces_tui.engine.model.pieces import Seat
from dirtyaces_tui.engine.model.state import State
from dirtyaces_tui.engine.moves.forms import AvailableAction
from dirtyaces_tui.engine.public.errors import Refusal
from dirtyaces_tui.english import humanised, nearest, series

if TYPE_CHECKING:
    from dirtyaces_tui.engine.program import Program


def openings(program: Program, state: State, seat: Seat) -> list[AvailableAction]:
    """Questions first. Of several with one name, the oldest is answered first."""
    if state.finished or not state.started:
        return []
    forms = program.actions_for(seat.kind.name, state.table.fields["phase"]).values()
    if not state.questions:
        return [AvailableAction(form, seat) for form in forms]
    found: dict[str, AvailableAction] = {}
    for question in state.questions:
        if question.seat is seat and question.routine.name not in found:
            found[question.routine.name] = AvailableAction(
                program.forms[question.routine], seat, question
            )
    for form in forms:
        if form.routine.anytime:
            found.setdefault(form.routine.name, AvailableAction(form, seat))
    return list(found.values())


def opening_if_any(program: Program, state: State, seat: Seat, name: str) -> AvailableAction | None:
    if state.questions or state.finished or not state.started:
        return next((each for each in openings(program, state, seat) if each.name == name), None)
    form = program.actions_for(seat.kind.name, state.table.fields["phase"]).get(name)
    return AvailableAction(form, seat) if form else None


def opening_named(program: Program, state: State, seat: Seat, name: str) -> AvailableAction:
    """Raises a Refusal that says why it is not open."""
    open_now = openings(program, state, seat)
    for opening in open_now:
        if opening.name == name:
            return opening
    action = program.book.actions.get(name)
    if name not in program.commands:
        match = nearest(name, program.commands)
        advice = f" Did you mean /{match}?" if match else ""
        raise Refusal("command", f"There is no /{name[:40]} in this game.{advice}")
    if not state.started:
        raise Refusal("phase", "The game has not started yet.")
    if state.finished:
        raise Refusal("finished", "The game is over.")
    if action is None:
        raise Refusal("question", f"/{name} answers a question that you are not being asked.")
    if action.roles and seat.role not in action.roles:
        roles = series((f"a {humanised(role)}" for role in action.roles), "or")
        raise Refusal("role", f"Only {roles} can /{name}.")
    if action.phases and state.phase not in action.phases:
        phases = series(map(humanised, action.phases), "or")
        raise Refusal("phase", f"/{name} is for {phases}, and this is {humanised(state.phase)}.")
    if own := [opening for opening in open_now if opening.question]:
        raise Refusal("question", f"First answer your question, with /{own[0].name}.")
    names = series(dict.fromkeys(question.seat.name for question in state.questions))
    raise Refusal("question", f"The table is waiting for {names} to answer.")


def skippable(program: Program, state: State, seat: Seat, name: str = "") -> AvailableAction:
    asked = [each for each in openings(program, state, seat) if each.question]
    asked = [each for each in asked if name in ("", each.name)]
    for opening in asked:
        if opening.form.routine.skippable:
            return opening
    why = "This question cannot be skipped." if asked else "You have no question to skip."
    raise Refusal("question", why)
