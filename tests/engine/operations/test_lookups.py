"""Lookups whose keys are words, faces, numbers or ranges, and whose columns differ in type."""

import pytest

from dirtyaces_tui.engine.runtime.run import Run
from dirtyaces_tui.engine.view.fault_report import explain_fault
from tests.support.games import Table, mistakes

TABLES = '''
lookup omen
  2H: "A letter."
  3H: """They say "{pot}"
    twice."""
  joker: "A fool."
lookup outcome by words, stress
  -2 to 0: "Ruin.", 3
  1 to 3: "Badly.", 2
  6: "Clean.", 0
lookup job by words, pay
  smith: "Iron.", 2
  cook: "{first(players where it.chips > 9).chips}", 1
define stress = outcome[1, stress]
'''


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("omen[first(deck)]", "A letter."),
        ("omen[3H]", 'They say "0" twice.'),
        ("map([-2, 0, 1, 3, 6], outcome[it, stress])", "3, 3, 2, 2 and 0"),
        ("outcome[6][words]", "Clean."),
        ("job[smith, words]", "Iron."),
        ("sum(jobs, job[it, pay]) + stress", "5"),
        ("outcomes", "-2, -1, 0, 1, 2, 3 and 6"),
        ("count(deck, it in omens)", "2"),
    ],
)
def test_a_cell_is_read_and_no_other_is_worked_out(formula, value):
    assert Table(TABLES).read(formula) == value


def test_an_extension_adds_rows_and_replaces_those_with_the_same_key():
    table = Table(TABLES, 'extend lookup outcome\n  4 to 5: "Costly.", 1\n  6: "Neat.", 0')
    assert table.read("map([5, 6], outcome[it, words])") == "Costly. and Neat."


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ('extend lookup outcome\n  3 to 4: "", 1', "`3 to 4` overlaps `1 to 3`: both hold 3."),
        ("lookup x\n  1 to 9: 1\n  4: 2", "`4` overlaps `1 to 9`"),
        ("lookup x\n  2H: 1\n  2H: 2", "`2H` already has a row."),
        ("lookup x\n  3 to 1: 1", "runs backwards"),
        ("lookup x\n  2H to 5H: 1", "from one number to another"),
        ("lookup x\n  1: 1\n  2H: 2", "are numbers, and `2H` is a face"),
        ("lookup x\n  1-3: 1", "A range is written with `to`."),
        ("lookup x\n  4 - 15: 1", "Write `4 to 15`."),
        ("lookup x\n  6+: 1", "`6 to 999`"),
        ("lookup x\n  10 or more: 1", "`10 to 999`"),
        ("lookup x\n  6-: 1", "`-999 to 6`"),
        ("lookup x\n  >= 7: 1", "not a comparison"),
        ("lookup x\n  KH, KD: 1", "A row has one key."),
        ("lookup x\n  4 or 5: 1", "A row has one key."),
        ("lookup prompt\n  2H: 1\n  else: 2", "`if ... in prompts`"),
        ('lookup x by a, b\n  1: "", 1\n  2: "", ""', "Each `b` in `x` needs a number"),
        ("define x = outcome[pot].words", "`outcome[pot, words]`"),
        ("define x = outcome", "`outcome[-2, words]`"),
        ("define x = outcome[1, word]", "Did you mean `words`?"),
        ("define x = outcome[1, if yes then words else words]", "one has to be named"),
        ('action x\n  require y: omen[first(deck)] = "" else ""', "cannot see `deck`"),
    ],
)
def test_a_mistake_is_named(rules, message):
    assert message in str(mistakes(TABLES + rules))


@pytest.mark.parametrize(
    ("formula", "key", "is_public"),
    [
        ("outcome[pot + 4, words]", "4", True),
        ("outcome[-3, words]", "-3", True),
        ("omen[last(deck)]", "AS", False),
    ],
)
def test_a_missing_key_is_named_to_whoever_may_know_it(formula, key, is_public):
    table = Table(f'{TABLES}action go\n  tell "{{{formula}}}"')
    fault, game = table.fault("ann: go"), table.game
    assert f"has no row for {key}." in explain_fault(fault, Run(game.program, game.state))
    assert (f"for {key}." in explain_fault(fault, game.reading_as(table.seat("ann")))) == is_public


def test_a_row_picked_by_a_hidden_card_is_as_secret_as_the_card():
    rules = """
action go by player
  draw 1 from deck to me.hand
  tell "{omen[first(me.hand)]}"
panel mine for each player
  text "{omen[first(it.hand)]}" if it.hand is not empty
"""
    table = Table(TABLES + rules).play("ann: go")
    assert (table.told("ann"), table.told("bo")) == (["A letter."], ["?"])
    assert ["A letter." in str(table.lines(name)) for name in ("ann", "bo")] == [True, False]
