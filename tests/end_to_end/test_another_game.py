"""A game that is not shipped, with turns, no Dealer and a winner, needs only its file."""

import re
import shutil
from pathlib import Path

from tests.support.server import launch_server  # noqa: F401

TRICKS = Path(__file__).resolve().parents[1] / "games" / "tricks.rules"


def test_a_trick_taking_game_is_played_to_its_end_with_enter(tmp_path, launch_server):  # noqa: F811
    (tmp_path / "rules").mkdir()
    shutil.copy(TRICKS, tmp_path / "rules")
    ann = launch_server("--rules", tmp_path / "rules", "--bot-pace", "0").terminal("Ann")
    ann.wait_for("Welcome")
    ann.type("/new tricks\n/bot\n/bot\n/bot\n/start\n")
    played = set()
    for _ in range(13):

        def offered(text):
            found = re.search(r"▸ Play +(?:◂ )?(\w+[♥♦♣♠])", text)
            return found and found[1] not in played and found[1]

        played.add(offered(ann.wait_for(offered)))
        ann.press("enter")
    assert "Won by" in ann.wait_for("The game is over")
    assert len(played) == 13
