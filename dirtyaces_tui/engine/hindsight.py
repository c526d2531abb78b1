"""Looks back at a move: what it let anyone see, and which rules made it come out as it did."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from dirtyaces_tui.engine.errors import Fault, Refusal
from dirtyaces_tui.engine.exchange import exchange_hidden
from dirtyaces_tui.engine.game import Game, Outcome
from dirtyaces_tui.engine.pieces import SPECTATORS, Seat
from dirtyaces_tui.engine.program import Program
from dirtyaces_tui.engine.saving import Json, restore
from dirtyaces_tui.language.rulebook import ABSENT, Routine

_OTHER_DEALS = 12


class Hindsight:
    def __init__(self, program: Program, before: Json, seat: int | None, command: str) -> None:
        """With no command it was not a move, and only the states can be compared."""
        self._program, self._before, self._seat, self._command = program, before, seat, command

    def showed_cards(self, after: Game) -> bool:
        before = self._game()
        readers = (None, *range(len(before.state.seats)))
        return any(_in_sight(after, each) - _in_sight(before, each) for each in readers)

    def taught_anything(self, after: Game) -> bool:
        """Whether the mover now knows more, or has shown what was not theirs to show."""
        before, mover = self._game(), self._seat
        if before.state.shuffles != after.state.shuffles:
            return True
        known = _in_sight(before, mover)
        for reader in (None, *range(len(before.state.seats))):
            if _in_sight(after, reader) - _in_sight(before, reader) - known:
                return True
        actual = self._replay(before)
        if actual is None or any(map(_looks_on_purpose, actual.trail)):
            return True
        story = _story(actual, mover)
        return any(
            outcome is None or _story(outcome, mover) != story
            for outcome in self._other_deals(mover, set())
        )

    def rules_behind(self, reader: int | None) -> list[Routine]:
        """Those that would have run whatever the cards were that the reader still cannot see."""
        game = self._game()
        actual = self._replay(game)
        if actual is None:
            return []
        shown = {key for key in _in_sight(game, reader) if isinstance(key, int)}
        certain = list(actual.trail)
        for outcome in self._other_deals(reader, shown):
            # In some deals the move is not even legal. Then only its own name can be vouched for.
            certain = [each for each in certain if outcome and each in outcome.trail]
        return certain or [each for each in actual.trail if each.form][:1]

    def _game(self) -> Game:
        return Game(self._program, restore(self._program, self._before))

    def _replay(self, game: Game) -> Outcome | None:
        if self._seat is None or not self._command:
            return None
        try:
            return game.perform(game.state.seats[self._seat], self._command)
        except (Refusal, Fault):
            return None

    def _other_deals(self, reader: int | None, kept: set[int]) -> Iterator[Outcome | None]:
        random, legal = Random(0), 0
        for _ in range(_OTHER_DEALS):
            game = self._game()
            exchange_hidden(game, _seat(game, reader), random, kept)
            outcome = self._replay(game)
            if outcome is not None or reader == self._seat:
                legal += 1
                yield outcome
        if not legal:
            yield None


def _seat(game: Game, index: int | None) -> Seat | None:
    return None if index is None or index >= len(game.state.seats) else game.state.seats[index]


def _in_sight(game: Game, reader: int | None) -> set[object]:
    """The ids of the cards, and the names of the secret fields, that a reader sees."""
    run, state = game.reading_as(_seat(game, reader)), game.state
    bit = run.reader or SPECTATORS
    seen: set[object] = {
        card.id for pile in state.piles() if run.pile_readers(pile) & bit for card in pile.cards
    }
    for owner in (state.table, *state.seats, *state.things()):
        for name, field in owner.kind.fields.items():
            is_secret = field.seen_by is not ABSENT and not field.is_pile
            if is_secret and run.field_readers(field, owner) & bit:
                seen.add((owner.kind.name, owner.id, name))
    return seen


def _story(outcome: Outcome, reader: int | None) -> list[object]:
    return [told.for_seat(reader) for told in outcome.told]


def _looks_on_purpose(routine: Routine) -> bool:
    return any(node.operation in ("reveal", "peek") for node in routine.body.walk())
