from collections import Counter

from dirtyaces_tui.engine.model.chance import shuffled
from tests.support.games import Table, saved

RULES = "action go\n  shuffle deck"


def test_the_algorithm_never_changes():
    """Saved tables depend on it."""
    assert shuffled(list(range(10)), "seed", 1) == [6, 2, 0, 1, 5, 9, 7, 3, 8, 4]
    assert Table(RULES).play("ann: go").read("take(deck, 5)") == "6♠ 3♠ A♣ 5♣ Q♦"


def test_every_order_is_about_as_likely():
    orders = Counter(tuple(shuffled([1, 2, 3], "fair", turn)) for turn in range(6000))
    assert len(orders) == 6
    assert all(900 < count < 1100 for count in orders.values())


def test_each_shuffle_and_each_seed_gives_another_order():
    table = Table("action go\n  move cards to deck\n  shuffle deck")
    orders = [table.play("ann: go").read("deck") for _ in range(2)]
    assert len({*orders, Table(RULES, seed="other").play("ann: go").read("deck")}) == 3


def test_undoing_and_repeating_a_move_gives_the_same_cards():
    table = Table(RULES)
    earlier = table.game
    first = saved(table.reload().play("ann: go").game)
    table.game = earlier
    assert saved(table.play("bo: go").game) == first


def test_the_seed_is_never_shown():
    table = Table(RULES, seed="very-secret")
    assert "very-secret" not in repr([table.look("dee"), table.view("dee"), table.game.state])
