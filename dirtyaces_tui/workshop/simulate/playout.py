"""One simulated run: bots in every seat, from the start until the rules say it is over."""

from __future__ import annotations

import json
from collections import deque
from functools import lru_cache
from random import Random
from typing import Any, Literal

from attrs import define, field, frozen

from dirtyaces_tui.engine.bots import next_decision
from dirtyaces_tui.engine.game import Game, Outcome
from dirtyaces_tui.engine.moves.command_parser import write_command
from dirtyaces_tui.engine.moves.forms import Move
from dirtyaces_tui.engine.program import Program
from dirtyaces_tui.engine.public.errors import Fault, OutOfWork, past_limit
from dirtyaces_tui.engine.public.phrases import plain
from dirtyaces_tui.engine.replay import Replay
from dirtyaces_tui.engine.runtime.run import Run
from dirtyaces_tui.engine.saving import save
from dirtyaces_tui.engine.setup import usual_roles
from dirtyaces_tui.engine.view.fault_report import explain_fault
from dirtyaces_tui.engine.view.viewer import Viewer
from dirtyaces_tui.english import humanised, series, titled
from dirtyaces_tui.language import limits
from dirtyaces_tui.language.diagnostics import Diagnostic
from dirtyaces_tui.language.notes.open_asks import open_asks
from dirtyaces_tui.language.notes.texts import blank_notes
from dirtyaces_tui.language.rulebook import Routine
from dirtyaces_tui.language.source import Place
from dirtyaces_tui.workshop.simulate.leaks import find_leak

MOST_MOVES = 20_000
_LINES_KEPT = 2_000
# One move in this many is audited, for one seat.
_AUDIT_EVERY = 8
# A thorough audit tries every action. With each so many of them, one more audit is not thorough.
_ACTIONS_A_STRIDE = 12

Ending = Literal["finished", "fault", "stuck", "leak"]


@frozen
class Conditions:
    settings: dict[str, Any] = field(factory=dict)
    players: int | None = None
    fast: bool = False
    keeps_story: bool = False


@define
class Playout:
    seed: int
    ending: Ending = "finished"
    problem: str = ""
    # What runs that met one and the same fault have in common.
    cause: str = ""
    moves: int = 0
    ran: set[str] = field(factory=set)
    notes: list[str] = field(factory=list)
    measures: list[tuple[str, int | bool]] = field(factory=list)
    story: deque[str] = field(factory=lambda: deque(maxlen=_LINES_KEPT))


def play_out(program: Program, seed: int, conditions: Conditions) -> Playout:
    result = Playout(seed)
    game = Game.new(program, f"simulation {seed}", conditions.settings)
    game.keeps_log = conditions.keeps_story or not conditions.fast
    game.stops_after = program.book.until
    try:
        _play(game, result, conditions)
        if result.ending == "finished":
            run = Run(program, game.state)
            values = [(label, value(run, {})) for label, value in program.measures]
            result.measures = [(str(label(run, {})), v) for label, v in values if v is not None]
    except Fault as fault:
        result.ending, result.problem = "fault", explain_fault(fault, Run(program, game.state))
        result.cause = fault.message if isinstance(fault, OutOfWork) else str(fault.place)
    return result


def _play(game: Game, result: Playout, conditions: Conditions) -> None:
    # Apart, so that a seed plays the same moves with the audit and without.
    bots, auditor = Random(result.seed), Random(-result.seed - 1)
    state = game.state
    ran: set[Routine] = set()
    blanks: dict[Place, None] = {}
    steps_when_weighed = 0
    stride = 1 + len(game.program.book.actions) // _ACTIONS_A_STRIDE
    suspects = {} if conditions.fast else _suspects(game.program)
    roles = usual_roles(game.program.book, conditions.players)
    for index, role in enumerate(roles):
        number = roles[: index + 1].count(role) if roles.count(role) > 1 else ""
        game.add_seat(role, f"{titled(role)}{number}")

    def note(outcome: Outcome) -> None:
        ran.update(outcome.trail)
        for told in outcome.told:
            blanks.update(dict.fromkeys(told.blanks))
        if conditions.keeps_story:
            result.story.extend(f"    {plain(told.whole)}" for told in outcome.told)

    def play(move: Move | None) -> bool:
        """Makes the move, or starts the game. Returns False if whom that asked was a leak."""
        replay, asked = _replay_of(game, move) if suspects else None, state.questions
        note(game.apply(move) if move else game.start())
        if replay and any(
            each.routine in suspects for each in state.questions if each not in asked
        ):
            for question in suspects.keys() & replay.asked_by_secrets():
                result.ending = "leak"
                result.problem = (
                    f"Who is `awaited` depends on a secret.\n{suspects[question].render()}"
                )
                return False
        return True

    try:
        if not play(None):
            return
        while not (state.finished or game.stopped):
            if not conditions.fast and _is_audited(result.moves, auditor):
                seat = auditor.choice([*state.seats, None])
                if part := find_leak(game, seat, auditor, auditor.randrange(stride) == 0):
                    who = seat.name if seat else "a spectator"
                    result.ending = "leak"
                    result.problem = f"What {who} is given under `{part}` depends on a secret."
                    return
            decision = next_decision(game, state.seats, bots)
            if decision is None or result.moves >= MOST_MOVES:
                result.ending, result.problem = "stuck", _why_stuck(game, decision is not None)
                return
            move = decision.move
            if conditions.keeps_story:
                command = write_command(game.reading_as(move.opening.seat), move)
                result.story.append(f"{move.opening.seat.name}: {command}")
            if not play(move):
                return
            result.moves += 1
            # Saving costs too much to do at every move, and a state grows only by taking steps.
            if game.steps_taken - steps_when_weighed > limits.STEPS:
                steps_when_weighed = game.steps_taken
                _check_size(game, move.opening.form.routine)
    finally:
        result.ran = {routine.key for routine in ran}
        result.notes = list(blank_notes(blanks))


@lru_cache(maxsize=2)
def _suspects(program: Program) -> dict[Routine, Diagnostic]:
    return open_asks(program.book)


def _replay_of(game: Game, move: Move | None) -> Replay:
    before = save(game.state)
    if move is None:
        return Replay(game.program, before, None, "", lambda again: again.start().told)
    seat = move.opening.seat
    return Replay(game.program, before, seat.id, write_command(game.reading_as(seat), move))


def _is_audited(move: int, auditor: Random) -> bool:
    return auditor.randrange(_AUDIT_EVERY * (1 + move // 200)) == 0


def _check_size(game: Game, action: Routine) -> None:
    if len(json.dumps(save(game.state))) > limits.STATE_BYTES:
        raise past_limit(action.place, "bytes in a saved game", limits.STATE_BYTES)


def _why_stuck(game: Game, is_endless: bool) -> str:
    state = game.state
    if is_endless:
        return (
            f"No `finish`, and no end by `simulate until`, in {MOST_MOVES:,} moves. "
            "If the game has an end, steer the bots to it with `prefer`."
        )
    where = f"in the phase `{state.phase}`"
    if state.questions:
        names = series(dict.fromkeys(f"`{each.routine.name}`" for each in state.questions))
        return f"Bots find no answer to {names}, {where}. A `default` would give them one."
    viewer = Viewer(game)
    possible = {move["action"]: None for seat in state.seats for move in viewer.moves(seat)}
    if not possible:
        return f"Nobody can move, {where}."
    names = series(map(humanised, possible))
    return f"Nobody is awaited, {where}. Still possible: {names}. Mark one of them `awaited`."
