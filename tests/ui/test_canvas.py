"""Rows and the input line are painted past the compositor, and must look as if they were not."""

from itertools import pairwise
from unittest.mock import patch

from textual.screen import Screen

from dirtyaces_tui.ui.remote.app import PaintedScreen
from tests.support.measuring.prepared_tables import NAMES, script
from tests.support.tables import do


def appearance(window):
    screen = window.emulator.screen
    cells = [window.emulator.cell(x, y) for y in range(screen.lines) for x in range(screen.columns)]
    return [each.bg if each.data == " " and not each.reverse else each for each in cells]


async def assert_a_repaint_changes_nothing(window):
    await window.settle()
    before = appearance(window)
    with patch.object(PaintedScreen, "_compositor_refresh", Screen._compositor_refresh):
        await window.press("ctrl+l")
    assert appearance(window) == before


async def test_moves_and_typing_look_as_a_repaint_does(open_room, open_window):
    visits = await open_room().table("dirty_aces", *NAMES)
    window = await open_window(visits[1], (120, 40))
    for move in list(script(visits[0].table, 12)):
        await do(visits[move.seat], move.command)
        await window.settle()
    await assert_a_repaint_changes_nothing(window)
    await window.type("你好, marshal")
    await assert_a_repaint_changes_nothing(window)


async def test_a_long_line_scrolls_to_its_cursor_and_back(open_room, open_window):
    window = await open_window(await open_room().visit("Ann"))
    await window.type(f"\x1b[200~first {'and ' * 40}last\x1b[201~")
    await window.shows("and last")
    await window.press("home")
    await window.shows("> first and")
    await window.press("end", "ctrl+u", "h", "i")
    await window.shows("> hi")
    await assert_a_repaint_changes_nothing(window)


async def test_a_move_seldom_shifts_the_boxes_beside_the_story(room, open_window):
    visits, places = await room.table("dirty_aces", *NAMES), []
    window = await open_window(visits[1], (120, 40))
    for move in list(script(visits[0].table, 40)):
        await do(visits[move.seat], move.command)
        await window.settle()
        places.append([y for y, row in enumerate(window.text.split("\n")) if "╭" in row][:4])
    assert len(places[-1]) == 4
    assert jumps_in(places) <= len(places) // 3


def jumps_in(places):
    return sum(one != other for one, other in pairwise(places))
