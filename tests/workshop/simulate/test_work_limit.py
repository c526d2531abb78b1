"""What an author is told when a move is too much work."""

from tests.support.games import BASE, Table

SEARCH = """
define ways(cards: list of card) = 1 + sum(cards, ways(cards - it) + count(cards.value))
step start
  shuffle deck
action think by player awaited
  set pot = ways(take(deck, 10 + first(deck).value))
"""


def test_a_search_is_one_fault_and_is_not_called_a_loop(desk):
    output = desk("simulate tiny.rules --runs 4 --fast", {"tiny.rules": BASE + SEARCH}).output
    assert output.count("Fault in") == 1
    assert "Fault in 4 runs" in output
    assert "Try fewer cases" in output
    assert "itself" not in output


def test_a_step_that_queues_itself_is():
    table = Table("step spin\n  then spin\naction go\n  do spin")
    assert "keeps setting itself off" in table.fault("ann: go").fix
