"""`new`, `rulebook`, `--watch` and `play`, used as the workshop page says."""

import shutil
import sys
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from dirtyaces_tui.cli import main
from tests.support.games import SMALL_GAMES
from tests.support.server import PipeClient

PROGRAM = Path(sys.executable).with_name("dirtyaces")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def dirtyaces(command):
    return CliRunner().invoke(main, command, catch_exceptions=False)


@pytest.mark.parametrize("game", ["dirty_aces", "dust_devils"])
def test_a_new_variant_passes_its_own_example(game):
    assert dirtyaces(f"new lucky --of {game}").exit_code == 0

    assert dirtyaces("test lucky.rules").output == f"{game} with lucky: 1 example passed\n"


def test_a_variant_can_be_started_for_a_game_given_by_path():
    shutil.copy(SMALL_GAMES / "goofspiel.rules", ".")

    assert dirtyaces("new lucky --of goofspiel.rules").exit_code == 0

    assert dirtyaces("test lucky.rules").output == "goofspiel with lucky: 1 example passed\n"


def test_new_leaves_an_existing_file_alone():
    Path("lucky.rules").write_text("An evening's work")

    result = dirtyaces("new lucky --of dirty_aces")

    assert result.exit_code == 1
    assert "lucky.rules is already there" in result.output
    assert Path("lucky.rules").read_text() == "An evening's work"


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("new 7up --of dirty_aces", "starting with a letter"),
        ("new lucky --of dirty_acse", "Did you mean `dirty_aces`?"),
        ("new nowhere/lucky --of dirty_aces", "cannot be written"),
    ],
)
def test_new_says_why_it_writes_nothing(command, complaint):
    result = dirtyaces(command)

    assert result.exit_code == 1
    assert complaint in result.output
    assert not list(Path().iterdir())


def test_the_rulebook_gives_the_rules_and_then_the_names_to_build_on():
    in_force, names = dirtyaces("rulebook dirty_aces").output.split("Names to build on")

    assert "/play CARD" in in_force
    assert "hand_size = 5" in in_force
    for name in ("player_discard", "start_session", "conflict_in_hearts"):
        assert name in names


def test_the_rulebook_follows_the_variants():
    dirtyaces("new lucky --of dirty_aces")

    text = dirtyaces("rulebook lucky.rules --with three_chips").output

    assert "/use_lucky" in text
    assert "starting_chips = 3" in text


@pytest.mark.parametrize(
    ("command", "verdict"), [("check", "no mistakes"), ("test", "1 example passed")]
)
def test_watching_reports_again_after_each_save(command, verdict):
    dirtyaces("new lucky --of dirty_aces")
    file = Path("lucky.rules")
    sound = file.read_text()

    with closing(PipeClient([PROGRAM, command, "--watch", file])) as watcher:
        assert watcher.wait_for("dirty_aces with") == f"dirty_aces with lucky: {verdict}"
        file.write_text(sound.replace("< lucky_uses", "< lucky_usse"))
        assert "`lucky_uses`" in watcher.wait_for("Did you mean")
        # As many editors save: by putting a new file in its place.
        Path("draft").write_text(sound)
        Path("draft").replace(file)
        assert watcher.wait_for("dirty_aces with") == f"dirty_aces with lucky: {verdict}"


def test_a_variant_is_played_in_lines_from_its_path():
    dirtyaces("new lucky --of dirty_aces")

    with closing(PipeClient([PROGRAM, "play", "--lines", "lucky.rules"])) as player:
        player.write("/use_lucky")
        assert player.wait_for("(Game)").endswith("calls on lucky!")
        player.write("/use_lucky")
        player.wait_for("You have none left.")
        player.write("/quit")
        assert player.process.wait(60) == 0


def test_a_game_is_played_in_lines_from_its_path():
    with closing(PipeClient([PROGRAM, "play", "--lines", SMALL_GAMES / "goofspiel.rules"])) as me:
        me.write("/answer Aces high")

        assert me.wait_for("plays for Aces").endswith("plays for Aces high.")


def test_play_shows_the_mistakes_of_a_broken_file():
    Path("bad.rules").write_text('variant bad of dirty_aces "Bad"\nremove action gotcah\n')

    result = dirtyaces("play --lines bad.rules")

    assert result.exit_code == 1
    assert "bad.rules:2:15" in result.output
