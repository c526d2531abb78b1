"""Rules that run, but not as their author meant."""

import json

import pytest

from tests.support.games import BASE

SHOW = """\
step start
  for player in players
    draw 2 from deck to player.hand
action show by player awaited
  let winner = best(players, sum(it.hand.value))
  {line}
  finish
example "a show"
  seat dee: dealer
  seat ann: player
  seat bo: player
  ann: show
"""
VOTE = """\
each player has
  vote: player
define votes(who: player) = count(players where it.vote = who)
action accuse by player
  ask players to vote "Who?"
    choose suspect from players
    set me.vote = suspect
  set pot = votes(me)
example "a vote"
  seat dee: dealer
  seat ann: player
  seat bo: player
  ann: accuse
  ann: vote ann
  expect pot = 1
"""


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ('tell "{winner} wins."', 1),
        ('tell "The next is worth {first(deck).value}."', 1),
        ('tell "{best(players where it is me, sum(it.hand.value))} wins."', 1),
        ('reveal "{winner} wins."', 0),
        ('tell "{me} holds {me.hand}, worth {sum(me.hand.value)}."', 0),
    ],
)
def test_a_tell_that_shows_a_question_mark_gets_a_note_and_passes(desk, line, count):
    result = desk("test .", {"game.rules": BASE, "mine.rules": SHOW.format(line=line)})
    notes = json.loads(desk("simulate . --runs 3 --json").stdout)["notes"]

    assert result.exit_code == 0
    assert result.output.count("use `reveal`") == len(notes) == count
    assert all(
        "mine.rules:6:" in note and note in desk("simulate . --runs 2").output for note in notes
    )


def test_a_failure_names_open_questions_and_lines_that_did_not_wait(desk):
    output = desk("test .", {"game.rules": BASE, "mine.rules": VOTE}).output

    assert "Still waiting for an answer from bo: vote\n" in output
    assert "mine.rules:8:3: Note: this reads `vote` before anyone has answered." in output


def test_a_fast_simulation_claims_nothing_about_leaks(desk):
    files = {"game.rules": BASE, "mine.rules": SHOW.format(line="")}

    assert "leaks not looked for" in desk("simulate . --runs 2 --fast", files).output


def test_a_face_in_two_decks_is_met_with_their_names(desk):
    rules = """
        deck spare: standard
        the table has
          box: pile starting with spare
        example "an ace"
          seat dee: dealer
          seat ann: player
          move AH to ann.hand
    """
    output = desk("test .", {"game.rules": BASE, "mine.rules": rules}).output

    assert "`cards where it is AH` or `spare where it is AH`" in output


def test_the_rulebook_says_whom_a_panel_is_for_and_who_sits_in_an_example(desk):
    rules = 'panel held for each player\n  cards it.hand\nexample one "One"\n  seat ann: player\n'
    output = desk("rulebook .", {"game.rules": BASE, "mine.rules": rules}).output

    assert "held (for each player at table)" in output
    assert "Seats: ann (player)" in output
