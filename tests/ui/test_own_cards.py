"""A game's own cards and its dice, on the screen and in line mode."""

import pytest

from dirtyaces_tui.lines.overview import look_lines
from dirtyaces_tui.table.export.blocks import ExportOptions
from tests.support.tables import do, log, page, write_rules

GAME = f"""
game fair "Fair"
role player: 1 seat
deck cards: aces
deck folk by words
  envoy "The Long-Winded Envoy of the Seven Drowned Provinces": "{"He talks. " * 90}At last."
  seer "夜市の占い師": "She knows."
  rogue "[b]Rogue[/]": "Not markup."
the table has
  stock: pile starting with cards
  street: pile starting with folk
  out: pile, seen by everyone
  thrown: list of number = [6, 4, 20]
each player has
  hand: pile, seen by it
step start
  move street + first(stock) to first(players).hand
action play by player awaited
  choose card from me.hand
  prefer 1 if card.kind is seer
  move card to out
  tell "Out goes {{card}}."
panel middle
  cards out
  dice thrown
"""


@pytest.fixture
async def ann(open_room, tmp_path):
    room = open_room(rules=[write_rules(tmp_path / "rules", fair=GAME)])
    return (await room.table("fair", "ann"))[0]


@pytest.mark.parametrize("size", [(40, 20), (80, 24), (160, 50)])
@pytest.mark.parametrize("term", ["xterm-kitty", "vt100"])
async def test_titles_show_and_the_picked_card_can_be_read(ann, open_window, size, term):
    window = await open_window(ann, size, term)
    assert "She knows." in window.text and "Jk" not in window.text
    await window.press("left")
    assert "/look envoy" in window.text and "She knows." not in window.text
    await window.press("right", "right")
    assert "[b]Rogue[/] - Not markup." in window.text
    await window.press("enter")
    assert "Out goes [b]Rogue[/]." in window.text


async def test_dice_are_drawn_in_plain_letters(ann, open_window):
    window = await open_window(ann, term="vt100")
    await window.enter("/ascii on")
    assert "[6] [4] [20]" in window.text


async def test_line_mode_reads_them_out(ann):
    await do(ann, "/play seer")
    lines = look_lines(await ann.view(), "table")
    assert "About Middle. 夜市の占い師. 6, 4, 20." in "\n".join(lines).replace("Thrown: ", "")
    assert "(Card) [b]Rogue[/] - Not markup." in lines


async def test_a_move_with_one_can_be_explained_exported_and_taken_back(ann):
    await do(ann, "/play rogue")
    assert "play" in page(await do(ann, "/why")).lower()
    html = "".join([part async for part in ann.export(ExportOptions(html=True))])
    assert '<bdi class="card own">[b]Rogue[/]</bdi>' in html
    await do(ann, "/back")
    assert (await log(ann))[-1].endswith("Their card was seen.")
