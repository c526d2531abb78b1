"""What a newcomer is told. Each snapshot holds a file and its messages, and reads as a manual.

The cases are in mistakes.txt. Those with no `game` line are added to the game in support/games.py.
"""

import re
from pathlib import Path

import pytest

from tests.support.games import mistakes
from tests.support.snapshots import TextSnapshot

_PARTS = re.split(
    r"^== (.*)\n", Path(__file__).with_name("mistakes.txt").read_text("utf-8"), flags=re.M
)
CASES = dict(zip(_PARTS[1::2], _PARTS[2::2], strict=True))


@pytest.mark.parametrize("name", CASES, ids=lambda name: name.replace(" ", "_"))
def test_mistake(name, snapshot):
    text = CASES[name].rstrip("\n")
    error = mistakes(*f"{text}\n".split("-- variant\n"))
    assert f"{text}\n\n{'-' * 40}\n\n{error}\n" == snapshot(extension_class=TextSnapshot)
    assert all(each.fix for each in error.diagnostics)
    assert len(error.diagnostics) == (3 if name.startswith("three") else 1)
