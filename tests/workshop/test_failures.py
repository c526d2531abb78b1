"""What an author is told when an example fails, or the rules have a fault in play."""

import pytest

from tests.support.games import BASE
from tests.support.snapshots import TextSnapshot

RULES = """\
define share(among: number) = pot / among
define best_card(player: player) = best(player.hand, it.value)
step pay(winner: player, among: number)
  set winner.chips += share(among)
action split by player
  choose among: number 0 to 4
  require funded: pot > 0 else "The pot is empty."
  warn greedy: among is not 1 else "All of it?"
  do pay(me, among)
  tell "{me} takes a share."
action boast by player
  tell "{best_card(me).rank} high!"
action tip
  set me.chips -= 1
step spin
  do spin
action whirl
  do spin
example "it goes wrong"
  seat dee: dealer
  seat ann: player
"""
CASES = {
    "expect_is_not_so": "set pot = 8\nann: split 2\nexpect ann.chips = 4 and share(2) < pot",
    "expect_about_cards": "draw 2 from deck to ann.hand\nexpect best_card(ann) in discards",
    "expect_about_a_let": "let wanted = 2\nexpect ann.chips = wanted",
    "expect_has_a_fault": "expect first(ann.hand).value = 2",
    "move_is_refused": "ann: split 2",
    "move_meets_a_warning": "set pot = 8\nann: split 1",
    "move_is_mistyped": "set pot = 8\nann: split two",
    "move_is_not_refused": "set pot = 8\nann: split 2\nexpect refused",
    "move_is_refused_by_another": "ann: split 2\nexpect refused by greedy",
    "division_by_zero": "set pot = 8\nann: split 0",
    "field_of_none": "ann: boast",
    "field_of_another_role": "dee: tip",
    "endless_recursion": "ann: whirl",
}


@pytest.mark.parametrize("name", CASES)
def test_failure(name, desk, snapshot):
    rules = RULES + "".join(f"  {line}\n" for line in CASES[name].splitlines())
    result = desk("test .", {"game.rules": BASE, "mine.rules": rules})
    assert result.exit_code == 1
    assert f"{rules}\n{'-' * 40}\n\n{result.output}" == snapshot(extension_class=TextSnapshot)
