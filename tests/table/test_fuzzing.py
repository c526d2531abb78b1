"""Whatever is typed gets an answer, and never a crash."""

import subprocess
import sys
from random import Random

import pytest

from dirtyaces_tui.table.commands import COMMANDS
from dirtyaces_tui.table.quotas import Throttle
from tests.support.ssh import PATIENCE
from tests.support.tables import best_move, do

WORDS = """
dee ann bo cy Ash player dealer spectator on off none all to from top before names ! = , . " \\ '
0 1 -1 3 999999999999999999999999 ² ٣ 1e9 9c as 10h joker of hearts 2h,3h [] : @ @2 {me} [/ 你好 ß İ
ann.hand bo.chips ann.corner.hearts ann. .hand deck discards pot phase play vault parlour duel
hand_size=2 title= =x Variants=none Variants=, x:1,y:2 "a b" "" \x1b[2J \x00 \ud800
""".split()  # noqa: SIM905
ENDS_THE_TEST = {"delete", "new", "practice"}


def random_line(random, names, fields):
    words = random.choices([*WORDS, *fields], k=random.choice([0, 1, 1, 2, 2, 3, 5]))
    return f"/{random.choice(names)} {random.choice('    ,.=').join(words)}"


@pytest.mark.parametrize(
    ("game", "lines"), [("parlour", 1500), ("duel", 300), ("dirty_aces", 300), ("dust_devils", 300)]
)
async def test_random_commands_never_crash_or_lose_a_card(room, caplog, game, lines):
    random, room.lobby.throttle = Random(game), Throttle(10**6)
    names = ("ann", "bo") if game == "duel" else ("dee", "ann", "bo")
    for _ in range(lines // 100):
        visits = await room.table(game, *names, start=random.random() < 0.9)
        table = visits[0].table
        for _ in range(random.randrange(8)):
            await best_move(visits)
        visits += [visits[0], await room.spectator("cy", visits[0])]
        commands = sorted({*COMMANDS, *table.game.program.commands} - ENDS_THE_TEST)
        commands += ["set", "move", "peek", "give", "undo", "resume", "archive off"] * 3
        kinds = table.game.program.book.kinds.values()
        fields = [f"{who}{name}" for kind in kinds for name in kind.fields for who in ("", "ann.")]
        for _ in range(100):
            visit, line = random.choice(visits), random_line(random, commands, fields)
            reply = await visit.send(line)
            assert "crashed" not in caplog.text, line
            assert reply.ok or reply.text, line
            if visit.table is None:
                await visit.send(f"/open {table.record.code}")
        state = table.game.state
        assert sorted(c.id for pile in state.piles() for c in pile.cards) == [
            *range(len(state.cards))
        ]
        assert len(table.record.occupants) == len(state.seats)
        for visit in visits:
            await visit.view()
            visit.close()


async def test_random_lines_in_the_lobby_never_crash(room, caplog):
    random, room.lobby.throttle = Random(1), Throttle(10**6)
    ann = await room.visit("ann")
    for _ in range(300):
        line = random_line(random, ["new", "new duel", "practice", "practice parlour", "join"], [])
        await ann.send(line)
        assert "crashed" not in caplog.text, line
    await do(ann, "/tables")


LONG_LINES = """
import asyncio
from tests.support.tables import *
async def main():
    room = Room(library=library_with_test_rules(), wrong_codes=999)
    dee, _ = await room.table("parlour", "dee", "ann")
    for name in ("move", "set", "peek", "join", "whisper", "as", "settings", "say"):
        for filler in ('"', "1", " ", "a ", ", ", " from ", "ssh 111"):
            await dee.send(f"/{name} a {filler * (2000 // len(filler))} é !")
    await room.close()
asyncio.run(main())
"""


def test_no_long_line_sends_a_pattern_backtracking_for_ever(pytestconfig):
    # In a process of its own, since nothing can interrupt a match.
    command = [sys.executable, "-c", LONG_LINES]
    assert subprocess.run(command, cwd=pytestconfig.rootpath, timeout=2 * PATIENCE).returncode == 0
