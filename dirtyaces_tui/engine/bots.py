"""Bots. Each sees only what its seat sees, and plays the move that `prefer` scores highest."""

from __future__ import annotations

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from dirtyaces_tui.engine.forms import Move, Opening
from dirtyaces_tui.engine.game import Game
from dirtyaces_tui.engine.pieces import Seat
from dirtyaces_tui.engine.search import Search


class Decision(NamedTuple):
    move: Move
    score: int
    # Whether the table is waiting for this seat, or the bot merely wants to speak up.
    awaited: bool


def decide(game: Game, seat: Seat, random: Random) -> Decision | None:
    open_now = game.openings(seat)
    best = [each for one in open_now if one.awaited for each in _best(game, one, random)]
    awaited = bool(best)
    top = max([score for score, _ in best], default=0)
    for opening in open_now:
        if opening.awaited:
            continue
        # Nobody is kept waiting by a bot that rewrites its sheet for want of a better idea.
        least = top if awaited and not opening.form.routine.anytime else max(1, top)
        if opening.form.has_preferences or least <= 0:
            best += [each for each in _best(game, opening, random) if each[0] >= least]
    if not best:
        return None
    top = max([score for score, _ in best])
    moves = [move for score, move in best if score == top]
    return Decision(moves[0] if len(moves) == 1 else random.choice(moves), top, awaited)


def next_decision(game: Game, bots: Iterable[Seat], random: Random) -> Decision | None:
    """A bot that wants to cut in goes first, and whoever runs the table goes last."""
    leader = game.program.book.leading_role
    waiting: Decision | None = None
    for seat in sorted(bots, key=lambda seat: seat.role == leader.name) if leader else bots:
        if waiting and leader and seat.role == leader.name:
            break
        decision = decide(game, seat, random)
        if decision and not decision.awaited:
            return decision
        waiting = waiting or decision
    return waiting


def _best(game: Game, opening: Opening, random: Random) -> list[tuple[int, Move]]:
    found = Search(game.reading_as(opening.seat), opening, random).scored()
    best = [(found[0].score, found[0].move)] if found else []
    if opening.form.routine.skippable:
        best.append((0, Move(opening, None)))
    return best
