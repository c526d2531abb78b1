"""Looks back at a move: what it let anyone see, and which rules made it come out as it did."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from random import Random

from dirtyaces_tui.engine.game import Game, Outcome
from dirtyaces_tui.engine.model.pieces import Seat, Thing
from dirtyaces_tui.engine.moves import domains
from dirtyaces_tui.engine.moves.command_parser import write_command
from dirtyaces_tui.engine.moves.literals import domain_of
from dirtyaces_tui.engine.moves.search import Search
from dirtyaces_tui.engine.program import Program
from dirtyaces_tui.engine.public.errors import Fault, Refusal
from dirtyaces_tui.engine.public.views import GameView
from dirtyaces_tui.engine.redeal import exchange_hidden
from dirtyaces_tui.engine.runtime.run import Run
from dirtyaces_tui.engine.saving import Json, restore
from dirtyaces_tui.engine.view.viewer import Viewer
from dirtyaces_tui.language.rulebook import ABSENT, Field, Routine

# Both questions are put to a sample of the ways things could have lain, so a rare one is missed.
_DEALS_FOR_TAKING_BACK = 48
_DEALS_FOR_EXPLAINING = 16
_OTHER_MOVES_A_DEAL = 4
_NUMBERS_NEARBY = 10


class Replay:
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
        actual = self._replay(before, self._command)
        if actual is None or any(map(_looks_on_purpose, actual.trail)):
            return True
        seen = _as_seen(before, actual, mover)
        for deal in range(_DEALS_FOR_TAKING_BACK):
            game = self._other_deal(deal, mover, ())
            if _as_seen(game, self._replay(game, self._command), mover) != seen:
                return True
        return False

    def rules_behind(self, reader: int | None) -> list[Routine]:
        """Those that ran in every deal, and for every move, that would look the same to them."""
        game = self._game()
        actual = self._replay(game, self._command)
        if actual is None:
            return []
        shown, seen = _in_sight(game, reader), _as_seen(game, actual, reader)
        certain, is_tested = list(actual.trail), False
        for deal in range(_DEALS_FOR_EXPLAINING):
            others = [] if reader == self._seat else self._other_moves(deal, reader, shown)
            for command in dict.fromkeys([self._command, *others]):
                game = self._other_deal(deal, reader, shown)
                outcome = self._replay(game, command)
                if outcome and _as_seen(game, outcome, reader) == seen:
                    certain, is_tested = [each for each in certain if each in outcome.trail], True
        return certain if is_tested else [each for each in certain if each.form][:1]

    def _game(self) -> Game:
        return Game(self._program, restore(self._program, self._before))

    def _replay(self, game: Game, command: str) -> Outcome | None:
        if self._seat is None or not command:
            return None
        try:
            return game.perform(game.state.seats[self._seat], command)
        except (Refusal, Fault):
            return None

    def _other_deal(self, deal: int, reader: int | None, kept: Collection[object]) -> Game:
        """As it might have been for all that the reader knows, now that they have seen `kept`."""
        game, random = self._game(), Random(deal)
        known = _in_sight(game, reader).union(kept)
        cards = {key for key in known if isinstance(key, int)}
        exchange_hidden(game, _seat(game, reader), random, cards)
        for key, (owner, field) in _secret_fields(game).items():
            if key not in known:
                with suppress(Fault):
                    owner.fields[field.name] = _other_value(game, owner, field, random)
        return game

    def _other_moves(self, deal: int, reader: int | None, kept: Collection[object]) -> list[str]:
        game, random = self._other_deal(deal, reader, kept), Random(deal)
        mover, commands = _seat(game, self._seat), []
        for action in game.openings(mover) if mover else ():
            with suppress(Refusal, Fault):
                found = Search(game.reading_as(mover), action, random).scored(vary_all=True)
                chosen = random.sample(found, min(len(found), _OTHER_MOVES_A_DEAL))
                commands += [write_command(game.reading_as(mover), each.move) for each in chosen]
        return random.sample(commands, min(len(commands), 2 * _OTHER_MOVES_A_DEAL))


def _seat(game: Game, index: int | None) -> Seat | None:
    return None if index is None or index >= len(game.state.seats) else game.state.seats[index]


def _in_sight(game: Game, reader: int | None) -> set[object]:
    """The ids of the cards, and the names of the secret fields, that a reader sees."""
    run, state = game.reading_as(_seat(game, reader)), game.state
    bit = run.reader
    seen: set[object] = {
        card.id for pile in state.piles() if run.pile_readers(pile) & bit for card in pile.cards
    }
    secrets = _secret_fields(game).items()
    return seen | {key for key, (owner, field) in secrets if run.field_readers(field, owner) & bit}


def _secret_fields(game: Game) -> dict[object, tuple[Thing, Field]]:
    state = game.state
    return {
        (owner.kind.name, owner.id, name): (owner, field)
        for owner in (state.table, *state.seats, *state.things())
        for name, field in owner.kind.fields.items()
        if field.seen_by is not ABSENT and not field.is_pile
    }


def _other_value(game: Game, owner: Thing, field: Field, random: Random) -> object:
    value = owner.fields[field.name]
    domain = domain_of(Run(game.program, game.state), field, owner)
    if isinstance(domain, domains.Number) and value is not None:
        nearby = value + random.randint(-_NUMBERS_NEARBY, _NUMBERS_NEARBY)
        return max(domain.low, min(domain.high, nearby))
    if isinstance(domain, domains.One):
        return random.choice(domain.options.values or [value])
    return value


def _as_seen(game: Game, outcome: Outcome | None, reader: int | None) -> object:
    """What the reader was told, the fields that they see, and who is being asked something."""
    if outcome is None:
        return None
    state = game.state
    no_panels = GameView(reader, state.phase, state.started, state.finished, (), (), (), (), ())
    return (
        [
            (phrase, told.kind, told.voice, told.is_moment)
            for told in outcome.told
            if (phrase := told.for_seat(reader)) is not None
        ],
        Viewer(game).look(_seat(game, reader), no_panels),
        [question.seat.id for question in state.questions],
    )


def _looks_on_purpose(routine: Routine) -> bool:
    return any(node.operation in ("reveal", "peek") for node in routine.body.walk())
