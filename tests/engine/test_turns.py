"""`action play by turn`."""

from tests.support.games import Table

TURNS = """
the table has
  turn: player = first(players)
action go by turn awaited
  choose turn: number 1 to 2
  set me.chips += turn
action pass by turn, dealer
  set turn = next(turn, players)
action stop
  set turn = none
"""


def test_only_the_seat_in_the_field_acts_and_the_others_hear_whose_turn_it_is():
    table = Table(TURNS)
    refusal = table.refusal("bo: go 1")
    assert (refusal.reason, str(refusal)) == ("turn", "It is ann's turn.")
    table.play("ann: go 1", "dee: pass").reload()
    assert str(table.refusal("ann: pass")) == "It is bo's turn."
    assert table.look("ann")["awaited"] == Table(TURNS).play("ann: pass").look()["awaited"]
    assert table.read("players where can(it, go)") == "bo"
    assert str(table.play("bo: stop").refusal("bo: go 1")) == "It is not your turn."


def test_a_secret_turn_is_not_named():
    table = Table(TURNS.replace("first(players)", "first(players), seen by dealer"))
    assert str(table.refusal("bo: pass")) == "It is not your turn."
    assert table.play("ann: pass").read("turn") == "bo"


def test_an_extension_keeps_the_turn_and_a_role_wins_over_a_field():
    table = Table(TURNS, "extend action go by player\n  set pot = 1")
    assert table.play("bo: go 1").read("pot") == "1"
    table = Table(TURNS, "extend action go\n  set pot = 1")
    assert table.refusal("bo: go 1").reason == "turn"
    table = Table("the table has\n  player: player\naction go by player\n  set pot = 1")
    assert table.play("bo: go").read("pot") == "1"
