"""`rename`, in a variant."""

from dirtyaces_tui.engine.examples import run_example
from tests.support.games import Table, mistakes, program_of

RULES = """
lookup omen
  1: "The Devil waits."
action speak by player
  "Face your Devil."
  choose words: text
  tell "Devil's Devils, Daredevil, /Devil or Angel: {words} {omen[1]}"
panel pot
  pips "Devil" pot
example spoken "it is told"
  seat dee: dealer
  seat ann: player
  ann: speak Hello
  expect told "Devil waits"
"""
SWAP = 'rename "Devil" to "Angel"\nrename "Angel" to "Devil"\n'


def test_whole_words_change_at_once_but_never_what_was_typed():
    table = Table(RULES, SWAP).play("ann: speak My Devil!")
    assert table.told() == [
        "Angel's Devils, Daredevil, /Devil or Devil: My Devil! The Angel waits."
    ]
    assert table.game.program.book.actions["speak"].help == "Face your Angel."
    assert "Angel" in str(table.lines())
    assert Table(RULES).game.program.book.actions["speak"].help == "Face your Devil."


def test_labels_that_are_made_from_names_change_too():
    rules = """
    action devil
      choose devil_rating: number 1 to 3
      choose side "Which Devil?": suit
      set pot = devil_rating
    """
    table = Table(rules, SWAP).play("ann: devil devil_rating=2 side=hearts")
    assert [(each.name, each.label) for each in table.view("ann").actions] == [("devil", "Angel")]
    choices = table.game.program.book.actions["devil"].form.choices
    assert [each.label for each in choices] == ["Angel rating", "Which Angel?"]


def test_the_games_examples_follow_and_the_variants_own_are_as_written():
    own = 'example "typed"\n  given spoken\n  ann: speak O Devil\n  expect told "O Devil"'
    program = program_of(RULES, SWAP + own)
    assert [run_example(program, each) for each in program.book.examples] == [None, None]


def test_two_variants_cannot_rename_one_word_and_no_word_is_empty():
    assert "clash" in str(mistakes(RULES, SWAP, 'rename "Devil" to "Duty"'))
    assert "from 1 to 60" in str(mistakes(RULES, 'rename "" to "Duty"'))
