"""Bots. Each sees only what its seat sees, and plays the move that `prefer` scores highest."""

from __future__ import annotations

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from dirtyaces_tui.engine.game import Game
from dirtyaces_tui.engine.model.pieces import Seat
from dirtyaces_tui.engine.moves.forms import AvailableAction, Move
from dirtyaces_tui.engine.moves.search import Search
from dirtyaces_tui.engine.runtime.run import Run
from dirtyaces_tui.language import limits


class Decision(NamedTuple):
    move: Move
    score: int
    # Whether the table is waiting for this seat, or the bot merely wants to speak up.
    awaited: bool


def decide(game: Game, seat: Seat, random: Random) -> Decision | None:
    return _Thinking(game, random).decide(seat)


def next_decision(game: Game, bots: Iterable[Seat], random: Random) -> Decision | None:
    """A bot that wants to cut in goes first, and whoever runs the table waits for all others."""
    thinking, leader = _Thinking(game, random), game.program.leader
    seats = list(bots)
    playing = [seat for seat in seats if seat.kind.name != leader] if leader else seats
    # Starting anywhere, so that a seat which is always awaited cannot keep the others waiting.
    first = int(random.random() * len(playing))
    waiting: Decision | None = None
    for seat in playing[first:] + playing[:first]:
        if waiting and not game.program.invites_cutting_in:
            break
        if waiting and not thinking.may_cut_in(seat):
            continue
        decision = thinking.decide(seat)
        if decision and not decision.awaited:
            return decision
        waiting = waiting or decision
    if waiting or not leader:
        return waiting
    for seat in seats:
        if seat.kind.name == leader and (decision := thinking.decide(seat)):
            people = (each for each in game.state.seats if each not in seats)
            can_wait = decision.awaited and not decision.move.opening.question
            if not (can_wait and any(thinking.is_awaited(person) for person in people)):
                return decision
    return None


class _Thinking:
    """About one state. However many actions a file has, it is bounded."""

    def __init__(self, game: Game, random: Random) -> None:
        self._game, self._random = game, random
        self._run = Run(game.program, game.state)
        self._fuel = limits.STEPS_TO_LOOK

    def may_cut_in(self, seat: Seat) -> bool:
        return any(
            each.form.has_preferences and not each.awaited for each in self._game.openings(seat)
        )

    def is_awaited(self, seat: Seat) -> bool:
        return any(each.awaited and self._best(each) for each in self._game.openings(seat))

    def decide(self, seat: Seat) -> Decision | None:
        best: list[tuple[int, Move]] = []
        others = []
        for action in self._game.openings(seat):
            if not action.awaited:
                others.append(action)
            else:
                best += self._best(action)
        if not others and len(best) < 2:
            return Decision(best[0][1], best[0][0], True) if best else None
        awaited = bool(best)
        top = max([score for score, _ in best]) if best else 0
        for action in others:
            # Nobody is kept waiting by a bot that rewrites its sheet for want of a better idea.
            least = top if awaited and not action.form.routine.anytime else max(1, top)
            if action.form.has_preferences or least <= 0:
                best += [each for each in self._best(action) if each[0] >= least]
        if len(best) < 2:
            return Decision(best[0][1], best[0][0], awaited) if best else None
        top = max([score for score, _ in best])
        moves = [move for score, move in best if score == top]
        return Decision(self._random.choice(moves), top, awaited)

    def _best(self, action: AvailableAction) -> list[tuple[int, Move]]:
        run = self._run
        if action.is_plainly_shut(run):
            return []
        run.fuel = given = min(limits.STEPS, self._fuel)
        found = Search(run, action, self._random).scored()
        self._fuel -= given - run.fuel
        best = [(found[0].score, found[0].move)] if found else []
        if action.form.routine.skippable:
            best.append((0, Move(action, None)))
        return best
