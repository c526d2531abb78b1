"""Sorting, combining and nesting lists, and putting cards on top."""

import pytest

from dirtyaces_tui.engine.moves.literals import domain_of
from tests.support.games import Table, mistakes


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("sorted([3, -1, 2])", "[-1, 2, 3]"),
        ("sorted([21, 12, 11, 22], it mod 10)", "[21, 11, 12, 22]"),
        ('sorted(["b", "C", "a"])', '["a", "b", "C"]'),
        ("sorted([ace, two, ten])", "[two, ten, ace]"),
        ("sorted([2S, AH, 3C], it.suit)", "[AH, 3C, 2S]"),
        ("sorted([])", "[]"),
        ("reversed([1, 2, 3])", "[3, 2, 1]"),
        ("combinations([1, 2], 0)", "[[]]"),
        ("combinations([1, 2], 3) + combinations([1, 2], -1)", "[]"),
        ("without([1, 2, 1], 1)", "[2, 1]"),
        ("without([1], 7)", "[1]"),
        ("without(take(deck, 2), 2H)", "[3H]"),
        ("without([[1], [2], [1]], [1])", "[[2], [1]]"),
        ("[[1]] + [2, 3]", "[[1], [2, 3]]"),
        ("abs(-4) + abs(4)", "8"),
    ],
)
def test_formula(formula, value):
    assert Table().read(f"{formula} = {value}") == "yes"


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("combinations(deck, 26)", "items in a list"),
        ("combinations(range(1, 9000), 8999)", "steps"),
        ("map(range(1, 200), count(sorted(range(1, 9000))))", "steps"),
        ("map(range(1, 900), count(reversed(range(1, 9000))))", "steps"),
    ],
)
def test_too_much_work_is_a_fault(formula, message):
    assert message in Table(f"action go\n  set pot = count({formula})").fault("ann: go").message


@pytest.mark.parametrize(
    "formula",
    [
        "first(sorted(me.hand)).value",
        "first(reversed(me.hand)).value",
        "count(without(me.hand, 2H))",
        "sum(first(combinations(me.hand, 2)).value)",
    ],
)
def test_what_is_worked_out_from_a_hand_is_secret(formula):
    table = Table(f'action go by player\n  draw 3 from deck to me.hand\n  tell "{{{formula}}}"')
    table.play("ann: go")
    assert table.told("ann")[0].isdigit()
    assert table.told("bo") == ["?"]


def test_cards_moved_to_the_top_are_drawn_next_in_their_order():
    rules = "action go by player\n  move [AS, 9C] to top of deck\n  draw 3 from deck to me.hand"
    assert Table(rules).play("ann: go").read("first(players).hand = [AS, 9C, 2H]") == "yes"


def test_a_list_of_lists_is_kept_saved_and_hidden():
    rules = """
    the table has
      grid: list of list of number 0 to 5 = [[1], [2, 3]]
      melds: list of list of card
    action go by player
      draw 2 from deck to me.hand
      set grid[2][1] = 9
      set melds += me.hand
    panel melds
      list "Melds" melds
    """
    table = Table(rules).play("ann: go").reload()
    assert table.read("grid = [[1], [5, 3]] and melds = [[2H, 3H]]") == "yes"
    assert ["2H" in str(table.look(name)) for name in ("ann", "bo")] == [True, False]
    owner = table.game.state.table
    typed = domain_of(table.game.reading_as(None), owner.kind.fields["grid"], owner)
    for value in ([[1, 2], [], [3]], [[1, 2]], []):
        assert typed.read(typed.write(value)) == value
    assert "not a list of lists" in str(mistakes("action x\n  choose y: list of list of card"))
