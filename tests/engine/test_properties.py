"""What holds after any legal moves, in every game and under every variant that we have."""

from random import Random

import pytest

from dirtyaces_tui.engine.commands import write_command
from dirtyaces_tui.engine.errors import Fault, Refusal
from dirtyaces_tui.engine.previews import preview
from dirtyaces_tui.engine.viewing import Viewer
from dirtyaces_tui.workshop.audit import find_leak
from tests.support.games import compiled, every_target, random_move, reloaded, saved, started

MOVES_OF_A_GAME = 200
MOVES_OF_A_VARIANT = 60

pytestmark = pytest.mark.parametrize("target", every_target(), ids=lambda target: target.title)


def random_play(target, seed):
    """The game, before each move that is then made in it."""
    game, random = started(compiled(target), seed), Random(seed)
    for _ in range(MOVES_OF_A_VARIANT if target.variants else MOVES_OF_A_GAME):
        move = random_move(game, random)
        if move is None:
            return
        yield game, move
        game.apply(move)


def test_each_card_is_in_exactly_one_pile(target):
    for game, _ in random_play(target, 1):
        places = [(card, pile) for pile in game.state.piles() for card in pile.cards]
        assert sorted(card.id for card, _ in places) == list(range(len(game.state.cards)))
        assert all(card.pile is pile for card, pile in places)


def test_a_refused_or_faulting_move_changes_nothing(target, monkeypatch):
    def fail_at_the_end(run):
        settle(run)
        raise Fault(run.program.book.sources[0].place(), "Planted.")

    for game, move in random_play(target, 2):
        before, seat, settle = saved(game), move.opening.seat, game._settle
        command = write_command(game.reading_as(seat), move)
        with pytest.raises(Refusal):
            game.perform(seat, f"/no_such_action {command}")
        with monkeypatch.context() as patch, pytest.raises(Fault, match="Planted"):
            patch.setattr(game, "_settle", fail_at_the_end)
            game.perform(seat, command)
        assert saved(game) == before


def test_the_same_seed_and_commands_give_the_same_game_even_if_it_is_saved_at_every_move(target):
    twin = started(compiled(target), 3)
    for game, move in random_play(target, 3):
        assert saved(twin) == saved(game)
        seat, twin = move.opening.seat, reloaded(twin)
        twin.perform(twin.state.seats[seat.id], write_command(game.reading_as(seat), move))


def test_exchanging_cards_that_a_seat_cannot_see_changes_nothing_for_it(target):
    random = Random(4)
    for game, _ in random_play(target, 4):
        if random.random() < 0.15:
            assert find_leak(game, random.choice([*game.state.seats, None]), random) is None


def test_every_command_that_is_offered_is_accepted(target):
    for number, (game, move) in enumerate(random_play(target, 5)):
        if number % 8:
            continue
        seat = move.opening.seat
        offered = [line for entry in Viewer(game).moves(seat) for line in entry["examples"]]
        form = preview(game.reading_as(seat), move.opening, {})
        offered += [] if form.refusal else [form.command + " !" * bool(form.warnings)]
        assert all(game.read(seat, line).opening.seat is seat for line in offered)
