"""`next`, the function for taking turns."""

import pytest

from dirtyaces_tui.engine.public.phrases import plain
from tests.support.games import Table


@pytest.mark.parametrize(
    ("own", "formula", "gives"),
    [
        ("", "next(1, [1, 5, 9])", "5"),
        ("", "next(9, [1, 5, 9])", "1"),
        ("", "next(none, players)", "ann"),
        ("", "next(dealer, seats - dealer)", "ann"),
        ("", "next(hearts, suits where no)", "none"),
        ("define next(one: number, other: number) = one + other", "next(1, 2)", "3"),
        ("the table has\n  next: number = 5", "next(next, [1, 5, 9])", "9"),
    ],
)
def test_next_goes_round_and_gives_way_to_a_games_own(own, formula, gives):
    table = Table(f'{own}\nstep start\n  tell "{{{formula}}}"\n')

    assert plain(table.last.told[0].whole) == gives
