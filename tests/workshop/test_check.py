"""`dirtyaces check` and `dirtyaces test`, given paths as people give them."""

import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.games import BASE, SMALL_GAMES
from tests.support.server import PipeClient

PROGRAM = Path(sys.executable).with_name("dirtyaces")
REST = """
action rest by player
  set me.chips += 1
example seated "one player"
  seat ann: player
example "resting earns a chip"
  given seated
  ann: /rest
  expect ann.chips = 4
"""
LAZY = """
variant lazy of tiny "Lazy"
extend action rest
  set me.chips += 1
example "resting earns two"
  given seated
  ann: rest
  expect ann.chips = 5
"""
FOLDER = {"tiny/game.rules": BASE, "tiny/rest.rules": REST, "tiny/variants/lazy.rules": LAZY}
FLAT = {"tiny.rules": BASE + REST, "lazy.rules": LAZY}
TOPICS = {"x/main.rules": BASE, "x/rest.rules": REST, "x/lazy.rules": LAZY}
GAME, VARIANT = "tiny: 2 examples passed\n", "tiny with lazy: 1 example passed\n"


@pytest.mark.parametrize(
    ("files", "arguments", "output"),
    [
        (FOLDER, "tiny", GAME + VARIANT),
        (FOLDER, ".", GAME + VARIANT),
        (FOLDER, "tiny/game.rules", GAME),
        (FOLDER, "tiny/rest.rules", GAME),
        (FOLDER, "tiny/variants/lazy.rules", VARIANT),
        (FOLDER, "tiny/variants", VARIANT),
        (FOLDER, "tiny --with lazy", VARIANT),
        (FOLDER, "tiny/game.rules --with lazy", VARIANT),
        (FLAT, "tiny.rules", GAME),
        (FLAT, "lazy.rules", VARIANT),
        (FLAT, "lazy.rules --with ../desk/lazy.rules", VARIANT),
        (FLAT, "tiny.rules ../desk/tiny.rules", GAME),
        (FLAT, "lazy.rules tiny.rules", GAME + VARIANT),
        (FLAT, "tiny.rules --with lazy.rules", VARIANT),
        (FLAT, "tiny.rules --with lazy", VARIANT),
        ({"a/b/tiny.rules": BASE + REST, "c/d/lazy.rules": LAZY}, "c/d a/b", GAME + VARIANT),
        ({"tiny/game.rules": BASE + REST, "lazy.rules": LAZY}, "lazy.rules", VARIANT),
        (TOPICS, "x/rest.rules", GAME),
        (TOPICS, "x/main.rules", GAME),
        (TOPICS, "x/lazy.rules", VARIANT),
        (FLAT | {"scraps.rules": "Not a rule."}, "tiny.rules", GAME),
        ({"tiny.rules.txt": BASE + REST, "notes.txt": "Buy milk."}, ".", GAME),
    ],
)
def test_a_path_is_understood(desk, files, arguments, output):
    result = desk(f"test {arguments}", files)
    assert (result.output, result.exit_code) == (output, 0)


def test_the_small_games_pass_their_examples(desk):
    result = desk(f"test {SMALL_GAMES}")
    assert result.exit_code == 0
    assert "tricks: 5 examples passed" in result.output


def test_a_variant_of_a_shipped_game_needs_nothing_beside_it(desk):
    result = desk("check mine.rules", {"mine.rules": 'variant mine of dust_devils "Mine"'})
    assert (result.output, result.exit_code) == ("dust_devils with mine: no mistakes\n", 0)


def test_a_shipped_variant_is_named_as_loosely_as_a_game(desk):
    assert desk("check Three-Chips").output == "dirty_aces with three_chips: no mistakes\n"


def test_a_neighbour_that_cannot_be_looked_at_is_passed_over(desk):
    Path("beyond.rules").symlink_to("a" * 300)
    assert desk("test lazy.rules", FLAT).output == VARIANT
    assert desk("test .").output == GAME + VARIANT


def test_a_new_variant_starts_from_the_game_and_not_from_another_variant(desk):
    crowd = 'variant crowd of tiny "Crowd"\nrole heckler: 1 seat'
    desk("new mine --of crowd.rules", FLAT | {"crowd.rules": crowd})
    assert desk("test mine.rules").output == "tiny with mine: 1 example passed\n"


@pytest.mark.parametrize(
    ("arguments", "saved"),
    [
        ("tiny/variants/lazy.rules", "tiny/rest.rules"),
        ("tiny/variants", "tiny/rest.rules"),
        ("tiny/game.rules", "tiny/more/idle.rules"),
        ("tiny/game.rules --with lazy", "tiny/variants/lazy.rules"),
    ],
)
def test_every_file_that_a_verdict_rests_on_is_watched(desk, arguments, saved):
    desk("check tiny", FOLDER | {"tiny/more/idle.rules": "define idle = 1\n"})
    with closing(PipeClient([PROGRAM, "check", "--watch", *arguments.split()])) as watcher:
        watcher.wait_for("no mistakes")
        with Path(saved).open("a") as file:
            file.write("define wrong = pott\n")
        assert watcher.wait_for("I do not know").startswith(saved)


def test_unrelated_games_in_one_folder_are_each_checked(desk):
    other = 'game other "Other"\nrole player: 2 seats\ndefine wrong = pott\n'
    result = desk("check .", {"tiny.rules": BASE, "other.rules": other})
    assert result.exit_code == 1
    assert "tiny: no mistakes" in result.output
    assert "other.rules:3:16: " in result.output
    assert result.output.endswith("1 mistake.\n")


def test_check_does_not_run_examples_and_test_does(desk):
    files = {"tiny.rules": BASE + REST.replace("= 4", "= 9")}
    assert desk("check tiny.rules", files).exit_code == 0
    result = desk("test tiny.rules")
    assert result.exit_code == 1
    assert result.output.endswith("1 example failed, 1 passed.\n")


def test_a_broken_game_is_not_reported_again_for_each_variant(desk):
    result = desk("check tiny", FOLDER | {"tiny/rest.rules": REST.replace("+=", "++")})
    assert result.output.count("rest.rules:") == 1


@pytest.mark.parametrize(
    ("files", "arguments", "why"),
    [
        (FLAT, "tyni.rules", "There is no file or folder tyni.rules. Did you mean `tiny.rules`?"),
        ({"notes/a.txt": ""}, "notes", "There are no .rules files in notes."),
        ({"lazy.rules": LAZY}, "lazy.rules", "lazy.rules:1:17: There is no game called `tiny`."),
        ({"a.rules": ""}, "a.rules", "a.rules:1:1: This file is empty."),
        ({"a.rules": REST}, "a.rules", "a.rules:1:1: This file does not say which game or variant"),
        ({"a.rules": 'variant a "A"'}, "a.rules", "a.rules:1:11: "),
        (FOLDER, "tiny --with lasy", "Did you mean `lazy`?"),
        ({}, "three_chip", "Did you mean `three_chips`?"),
        ({}, "canasta", "`dust_devils` or `high_water`."),
        pytest.param({}, "a" * 300, "cannot be read", id="a name too long for any file"),
    ],
)
def test_a_path_that_leads_nowhere_is_explained(desk, files, arguments, why):
    result = desk(f"check {arguments}", files)
    assert result.exit_code == 1
    assert why in result.output


@pytest.mark.parametrize("start", ["", "  do start\n", "  ann: start\n"])
def test_an_example_starts_once_with_its_settings_and_arranges_without_rules(desk, start):
    rules = f"""{BASE}
setting size: number = 1
step start
  set pot += size
rule spill when pot > 50
  set pot = 0
example "arranged"
  set size = 7
  seat ann: player
{start}  set pot += 100
  expect pot = 107
"""
    assert desk("test tiny.rules", {"tiny.rules": rules}).output == "tiny: 1 example passed\n"


def test_a_default_that_fails_through_a_formula_is_found_without_compiling_play(desk):
    rules = """
        game small "Small"
        role player: 2 seats
        define share(ways: number) = 6 / ways
        each player has
          coins: number = share(0)
    """
    checked, tested = desk("check small.rules", {"small.rules": rules}), desk("test small.rules")
    assert "nothing divides by 0" in checked.output
    assert checked.output == tested.output
